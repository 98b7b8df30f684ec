#pragma once

#include <cstdint>
#include <optional>
#include <tuple>

#include <ghostsim/model/fact.hpp>
#include <ghostsim/properties/books.hpp>
#include <ghostsim/properties/definitions.hpp>
#include <ghostsim/properties/event_set.hpp>
#include <ghostsim/sim/untracked.hpp>

namespace ghostsim::properties {

enum class Life : std::uint8_t {
    unborn,
    real,
    moving,
    /// The real ended for a cause that is neither a move nor destruction.
    vanished,
    destroyed,
};

struct Ghost {
    NodeId node = no_node;
    SpaceId space = no_space;
    std::int64_t version = no_version;
    std::uint64_t state = 0;
};

/// Where an entity's Base is. A log with one BaseApp never says.
struct BaseStanding {
    /// `gone` went with its BaseApp, and may yet be restored.
    enum class Life : std::uint8_t { unknown, here, moving, gone, destroyed };

    Life life = Life::unknown;
    /// The process that has it or had it last, until that process ends.
    NodeId host = no_node;
    NodeId destination = no_node;
    /// It was restored from a backup, and has yet to learn what became of its real.
    bool is_behind = false;

    [[nodiscard]] bool is_gone() const { return life == Life::gone; }
    [[nodiscard]] bool depends_on(NodeId node) const {
        return (life == Life::here && host == node) ||
               (life == Life::moving && (host == node || destination == node));
    }
};

/// What the facts so far say about one entity.
struct Whereabouts {
    Life life = Life::unborn;
    /// Where the real is, or last was.
    NodeId host = no_node;
    SpaceId space = no_space;
    /// Where a moving real was sent.
    NodeId destination = no_node;
    /// When `life` last changed.
    sim::Untracked<Time> since;
    /// The Base that has asked for a creation which has neither succeeded nor failed yet.
    NodeId creator = no_node;
    sim::Untracked<Time> creation_asked;

    bool has_base = false;
    BaseStanding base;
    /// A death may have taken its real, or the news of its end, since it last became real.
    bool is_exposed = false;

    /// The version with which this life began.
    std::int64_t first_version = no_version;
    std::int64_t version = no_version;
    std::uint64_t state = 0;
    Few<Ghost, 4> ghosts;
    std::optional<Point> at;
    EntityId vehicle = no_entity;
    /// Where a rider is, from its vehicle.
    std::optional<Point> seat;

    [[nodiscard]] bool is_real_on(NodeId node) const { return life == Life::real && host == node; }
    /// Nothing brings back an entity without a Base, or whose Base is gone.
    [[nodiscard]] bool is_written_off() const {
        return is_exposed && (!has_base || base.is_gone());
    }
    [[nodiscard]] const Ghost* ghost_on(NodeId node) const {
        return find_by(ghosts, &Ghost::node, node);
    }
    /// Whether this `real.gain` begins a numbering of versions that is unrelated to the last.
    [[nodiscard]] bool is_renumbered_by(const Fact& gain) const;
};

/// What the facts so far say about one process.
struct Health {
    bool is_down = false;
    /// It was paused or lost its lease, and has done nothing since.
    bool is_dormant = false;
    /// This process or an earlier one of its name.
    bool has_died = false;
    /// It has crashed or been declared dead, and did not retire.
    bool has_failed = false;
    /// The last process of this name to end did so in good order.
    bool has_retired = false;
    bool is_base_app = false;
    /// It may run on, but nothing that it does can reach a client, a peer or storage (RH-33).
    bool is_fenced = false;
};

/// The books that most checkers need: where each entity's real and ghosts are, and at which
/// version. It judges nothing, and takes in each fact after the checkers have seen it.
class Census {
public:
    static constexpr EventSet events{
        Event::real_gain,      Event::real_lose,        Event::update,         Event::ghost_create,
        Event::ghost_update,   Event::ghost_delete,     Event::base_create,    Event::callback,
        Event::entity_declare, Event::property_declare, Event::method_declare, Event::property_set,
        Event::vehicle_board,  Event::vehicle_leave,    Event::node_crash,     Event::node_start,
        Event::node_pause,     Event::lease_expire,     Event::node_wake,      Event::death_notice,
        Event::ghost_discard,  Event::base_reset,       Event::space_shutdown, Event::death_declare,
        Event::backup_keep,    Event::base_backup,      Event::base_leave,     Event::base_arrive,
        Event::base_destroy,   Event::node_fence};

    void on(const Fact& fact);
    void forget(EntityId entity) {
        entities_.edit(entity) = {};
        definitions_.edit(entity) = {};
    }

    [[nodiscard]] const Whereabouts& operator[](EntityId entity) const { return entities_[entity]; }

    [[nodiscard]] const Health& health_of(NodeId node) const { return health_[node]; }
    /// The process that this `node.crash` or `death.declare` is the first sign of failure of, if
    /// any.
    [[nodiscard]] NodeId newly_failed(const Fact& fact) const;
    /// Whether its real, or the news of its end, is in a process that is not running.
    [[nodiscard]] bool may_be_lost(const Whereabouts& entity) const;

    [[nodiscard]] const Definition& definition_of(EntityId entity) const {
        return definitions_[entity];
    }
    template <class Visit>
    void for_each(const Visit& visit) const {
        entities_.for_each(visit);
    }

    // A log may leave out whole kinds of event, and then their absence proves nothing.
    [[nodiscard]] bool logs_reals() const { return logged_.contains(Event::real_gain); }
    [[nodiscard]] bool logs_updates() const { return logged_.contains(Event::update); }
    [[nodiscard]] bool logs_ghosts() const { return logged_.contains(Event::ghost_create); }
    [[nodiscard]] bool logs_callbacks() const { return logged_.contains(Event::callback); }

    template <class Self>
    static auto fields(Self& self) {
        return std::tie(self.entities_, self.health_, self.gone_spaces_, self.logged_);
    }

private:
    void on_process(const Fact& fact);
    void on_base(Whereabouts& entity, const Fact& fact);
    void give_up(Whereabouts& entity) const;

    Ledger<EntityId, Whereabouts> entities_;
    Ledger<NodeId, Health> health_;
    Few<SpaceId, 1> gone_spaces_;
    /// No part of the state: they follow from the world and from the values that its nodes hold.
    Ledger<EntityId, Definition> definitions_;
    EventSet logged_;
};

}  // namespace ghostsim::properties
