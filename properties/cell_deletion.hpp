#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <tuple>

#include <ghostsim/model/world_spec.hpp>
#include <ghostsim/properties/checker.hpp>
#include <ghostsim/properties/inbound.hpp>

namespace ghostsim::properties {

/// Works out from the facts whether a cell may go. Deletions are rare, so each one searches the
/// census, which spares every other fact from keeping counts.
class CellDeletion {
public:
    static constexpr std::string_view property = "cell-deletion";
    static constexpr EventSet events{Event::send,         Event::receive,     Event::real_gain,
                                     Event::ghost_store,  Event::ghost_play,  Event::ghost_discard,
                                     Event::cell_add,     Event::cell_retire, Event::cell_remove,
                                     Event::cell_ack,     Event::cell_delete, Event::deferred_add,
                                     Event::deferred_run, Event::rest,        Event::deadline,
                                     Event::node_crash,   Event::death_notice};

    explicit CellDeletion(Placement placement = Placement::automatic) : placement_(placement) {}

    void on(const Fact& fact, const Census& census, const Report& report);

    template <class Self>
    static auto fields(Self& self) {
        return std::tie(self.placement_, self.apps_, self.inbound_);
    }

private:
    enum class Stage : std::uint8_t { in_use, retired, removed, deleted };

    /// DEL-4's two multisets in one: a positive count is pending, and a negative one early.
    struct Acks {
        NodeId peer = no_node;
        std::int64_t awaited = 0;
    };

    struct Cell {
        SpaceId space = no_space;
        Stage stage = Stage::in_use;
        sim::Untracked<Time> since;
        Few<Acks, 2> acks;

        void enter(Stage next, Time now);
        void await(NodeId peer, std::int64_t count);
    };

    struct App {
        Few<Cell, 2> cells;
        std::int64_t deferred = 0;
    };

    struct Resident {
        EntityId entity = no_entity;
        std::string_view role;
    };

    void on_app_fact(const Fact& fact, const Census& census, const Report& report);
    void check_entry(const Fact& fact, const Report& report) const;
    void check_deletion(const Fact& fact, const Cell& cell, const Census& census,
                        const Report& report) const;
    void check_at_rest(Time now, const Census& census, const Report& report) const;
    void check_overdue(NodeId node, const Cell& cell, Time now, const Census& census,
                       const Report& report) const;
    [[nodiscard]] std::optional<Resident> resident_of(NodeId node, SpaceId space,
                                                      const Census& census) const;
    static NodeId first_awaited(const Cell& cell);

    Placement placement_;
    Ledger<NodeId, App> apps_;
    Inbound inbound_;
};

}  // namespace ghostsim::properties
