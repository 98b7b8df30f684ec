#pragma once

#include <cstdint>
#include <string_view>
#include <tuple>

#include <ghostsim/properties/checker.hpp>

namespace ghostsim::properties {

/// Stored messages are legal at rest (BUF-11), so they count as a leak only once every entity has
/// been destroyed. A lost entity is left to entity-survival.
class GhostConvergence {
public:
    static constexpr std::string_view property = "ghost-convergence";
    static constexpr EventSet events{Event::real_lose,   Event::haunt_add,  Event::haunt_remove,
                                     Event::ghost_store, Event::ghost_play, Event::ghost_discard,
                                     Event::rest,        Event::deadline,   Event::drained,
                                     Event::real_gain,   Event::node_crash};

    void on(const Fact& fact, const Census& census, const Report& report);

    template <class Self>
    static auto fields(Self& self) {
        return std::tie(self.pages_, self.logs_haunts_);
    }

private:
    struct Haunt {
        NodeId node = no_node;
        sim::Untracked<Time> since;
    };

    /// The messages that one node has stored from one sender.
    struct Buffer {
        sim::Link link;
        std::int64_t size = 0;
    };

    struct Page {
        Few<Haunt, 4> haunts;
        Few<Buffer, 2> buffers;
    };

    void on_haunt_remove(const Fact& fact);
    void on_unstore(const Fact& fact);
    void check_at_rest(Time now, const Census& census, const Report& report) const;
    void check_haunts(EntityId id, const Whereabouts& entity, Time now, const Report& report) const;
    void check_drained(Time now, const Census& census, const Report& report) const;

    Ledger<EntityId, Page> pages_;
    bool logs_haunts_ = false;
};

}  // namespace ghostsim::properties
