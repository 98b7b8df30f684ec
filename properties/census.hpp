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
    [[nodiscard]] const Ghost* ghost_on(NodeId node) const {
        return find_by(ghosts, &Ghost::node, node);
    }
    /// Whether this `real.gain` begins a numbering of versions that is unrelated to the last.
    [[nodiscard]] bool is_renumbered_by(const Fact& gain) const;
};

/// The books that most checkers need: where each entity's real and ghosts are, and at which
/// version. It judges nothing, and takes in each fact after the checkers have seen it.
class Census {
public:
    static constexpr EventSet events{
        Event::real_gain,      Event::real_lose,        Event::update,         Event::ghost_create,
        Event::ghost_update,   Event::ghost_delete,     Event::base_create,    Event::callback,
        Event::entity_declare, Event::property_declare, Event::method_declare, Event::property_set,
        Event::vehicle_board,  Event::vehicle_leave};

    void on(const Fact& fact);

    [[nodiscard]] const Whereabouts& operator[](EntityId entity) const { return entities_[entity]; }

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
        return std::tie(self.entities_, self.logged_);
    }

private:
    Ledger<EntityId, Whereabouts> entities_;
    /// No part of the state: they follow from the world and from the values that its nodes hold.
    Ledger<EntityId, Definition> definitions_;
    EventSet logged_;
};

}  // namespace ghostsim::properties
