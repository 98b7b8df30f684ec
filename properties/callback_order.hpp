#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <tuple>

#include <ghostsim/properties/checker.hpp>

namespace ghostsim::properties {

/// Scripts may destroy or teleport the entity from inside a callback, so order is judged by what
/// each node has announced and still owes within its current handler, and not by adjacency.
class CallbackOrder {
public:
    static constexpr std::string_view property = "callback-order";
    static constexpr EventSet events{Event::callback,    Event::reals_leave,  Event::real_gain,
                                     Event::real_lose,   Event::rest,         Event::deadline,
                                     Event::base_arrive, Event::request_send, Event::request_reply};

    void on(const Fact& fact, const Census& census, const Report& report);

    template <class Self>
    static auto fields(Self& self) {
        return std::tie(self.pages_, self.unproven_);
    }

private:
    /// What one node is in the middle of doing to one entity.
    struct Transition {
        NodeId node = no_node;
        /// Callbacks that have run, and announce a `real.gain` or `real.lose`.
        bool is_entering = false;
        bool is_leaving = false;
        bool is_destroying = false;
        bool has_left_reals = false;
        /// The callback that the last `real.gain` or `real.lose` calls for, if it has yet to run.
        std::string_view owed;
        /// Owed after onEnteredCell, unless a script takes the real away first.
        std::string_view teleport_result;
        sim::Untracked<Time> owed_since;
        sim::Untracked<std::uint64_t> handler;

        [[nodiscard]] bool is_idle() const;
    };

    struct Page {
        Few<Transition, 1> transitions;
        bool base_has_cell = false;
        /// The unanswered outside requests that were sent before its last move, and since.
        Few<std::uint64_t, 1> old_requests;
        Few<std::uint64_t, 1> new_requests;
    };

    /// A callback that should have run around the `real.gain` or `real.lose` at `moment`.
    struct Omission {
        Subject subject;
        std::string_view callback;
        Time moment{};
    };

    void on_request(const Fact& fact, const Report& report);
    void on_base_callback(const Fact& fact, const Report& report);
    void on_cell_fact(const Fact& fact, const Census& census, const Report& report);
    static void on_cell_callback(Transition& transition, const Fact& fact, const Census& census,
                                 const Report& report);
    void on_gain(Transition& transition, const Fact& fact, const Census& census,
                 const Report& report);
    void on_lose(Transition& transition, const Fact& fact, const Census& census,
                 const Report& report);
    void check_nothing_owed(const Transition& transition, const Subject& subject,
                            const Census& census, const Report& report);
    void omitted(const Omission& omission, const Census& census, const Report& report);
    static void report_omission(const Omission& omission, const Report& report);

    Ledger<EntityId, Page> pages_;
    /// The first omission, while the log has yet to show that it has callbacks at all.
    sim::Untracked<std::optional<Omission>> unproven_;
};

}  // namespace ghostsim::properties
