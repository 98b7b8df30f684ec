#pragma once

#include <cstdint>
#include <string_view>
#include <tuple>

#include <ghostsim/properties/checker.hpp>

namespace ghostsim::properties {

/// Ids rise in the order of sending, so a call is late if a higher id of its stream has run.
/// Nothing is promised between streams, nor for calls by mailbox.
class CallOrder {
public:
    static constexpr std::string_view property = "call-order";
    static constexpr EventSet events{Event::call_send, Event::call_run, Event::base_leave};

    void on(const Fact& fact, const Census& census, const Report& report);

    template <class Self>
    static auto fields(Self& self) {
        return std::tie(self.pages_);
    }

private:
    /// The last-sent call that has run, of those that must run in order.
    struct Stream {
        /// The route's number, or where each sender has a stream of its own, the sender's.
        std::size_t key = 0;
        std::uint64_t id = 0;
        sim::Untracked<std::string_view> name;
        sim::Untracked<Time> ran;
    };

    /// A `call.run` does not say who sent the call.
    struct Origin {
        std::uint64_t id = 0;
        NodeId sender = no_node;
    };

    struct Page {
        Few<Stream, 2> routes;
        Few<Stream, 1> apps_to_base;
        Few<Stream, 1> apps_to_cell;
        Few<Origin, 1> origins;
        /// A call to its new address may overtake one that the old BaseApp forwards.
        bool has_base_moved = false;
    };

    Stream* stream_of(const Fact& run);

    Ledger<EntityId, Page> pages_;
};

}  // namespace ghostsim::properties
