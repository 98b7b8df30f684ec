#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string_view>
#include <tuple>

#include <ghostsim/properties/checker.hpp>

namespace ghostsim::properties {

/// Keeps the calls that have yet to run. Ids rise, so a call that is not among them and has an id
/// no higher than the last one sent has run before.
class CallOnce {
public:
    static constexpr std::string_view property = "call-once";
    static constexpr EventSet events{
        Event::call_send,    Event::call_run,      Event::real_gain,   Event::real_lose,
        Event::route_expire, Event::discard,       Event::callback,    Event::call_refuse,
        Event::client_login, Event::client_logout, Event::view_create, Event::view_reset,
        Event::base_destroy, Event::db_load,       Event::rest,        Event::deadline,
        Event::node_crash,   Event::death_notice,  Event::base_reset,  Event::base_arrive,
        Event::send,         Event::forward};

    void on(const Fact& fact, const Census& census, const Report& report);

    template <class Self>
    static auto fields(Self& self) {
        return std::tie(self.pages_);
    }

private:
    static constexpr std::size_t remembered_max = 64;

    /// What must hold for a call to be owed.
    enum class Promise : std::uint8_t {
        base_lives,
        creation_succeeds,
        real_lives,
        /// The real lives, and nothing is dropped for want of an expired route (FWD-3).
        route_lasts,
        client_stays,
        client_and_real_stay,
    };

    struct Call {
        std::uint64_t id = 0;
        Promise promise = Promise::base_lives;
        /// It starts at the real, ends there or passes through it.
        bool needs_real = false;
        /// The CellApp whose death would lose it on its way to the Base, if any.
        NodeId origin = no_node;
        sim::Untracked<std::string_view> name;
        sim::Untracked<NodeId> sender;
        sim::Untracked<Time> sent;
        /// It was dropped where a route had expired.
        bool is_stranded = false;
    };

    /// A call that is not owed but may still run, or one that ran without a `call.send`.
    struct Remembered {
        std::uint64_t id = 0;
        bool has_run = false;
    };

    struct Page {
        Few<Call, 2> owed;
        Few<Remembered, 1> remembered;
        std::uint64_t last_sent_id = 0;
        /// Calls up to this id may have been dropped to keep `remembered` short.
        std::uint64_t forgotten_id = 0;
        /// The processes that the calls owed by mailbox may be passing through.
        Few<NodeId, 3> carriers;
        /// Where a forwarding entry has expired, or died, since the real was last there.
        Few<NodeId, 1> without_route;
        bool is_base_destroyed = false;
        bool is_logged_in = false;
        bool has_cell_player = false;

        void remember(Remembered call);
        void add_carriers(std::initializer_list<NodeId> nodes);
        void release(Promise promise);
        template <class Test>
        void release_if(const Test& is_released);
    };

    /// Nothing for a call that may be lost.
    [[nodiscard]] std::optional<Promise> promise_of(const Fact& send, const Census& census) const;
    void on_send(const Fact& fact, const Census& census);
    void on_run(const Fact& fact, const Report& report);
    void on_hop(const Fact& send);
    void on_client(const Fact& fact);
    void on_gain(const Fact& fact);
    void on_death(const Fact& fact, const Census& census);
    void on_discard(const Fact& fact, const Census& census);
    void check_at_rest(Time now, const Census& census, const Report& report) const;

    Ledger<EntityId, Page> pages_;
};

}  // namespace ghostsim::properties
