#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include <ghostsim/model/geometry.hpp>
#include <ghostsim/model/ids.hpp>

// What a scenario asks of the servers, as opposed to the network. See docs/scenarios.md.

namespace ghostsim {

/// A property's value, as compact JSON text. Protocols carry it and never look inside.
using Value = std::string;

/// The two server-side halves of an entity.
enum class Half : std::uint8_t { cell, base };

namespace action {

struct Move {
    EntityId entity = no_entity;
    Point to;
    /// 0 jumps.
    Distance speed = 0;
};

struct Set {
    EntityId entity = no_entity;
    PropertyId property{};
    Value value;
};

struct SetVolatile {
    EntityId entity = no_entity;
    bool is_volatile = true;
};

struct Call {
    EntityId entity = no_entity;
    std::string name;
    /// One of the entity's own halves, or a CellApp that holds a mailbox to it.
    std::variant<Half, NodeId> from = Half::base;
    Half to = Half::cell;
    ScriptId script = no_script;
};

struct On {
    EntityId entity = no_entity;
    std::string callback;
    ScriptId script = no_script;
};

struct Teleport {
    EntityId entity = no_entity;
    /// Without one, the teleport is a local move and needs `to`.
    EntityId near = no_entity;
    /// The mailbox's address; by default where `near` is real.
    NodeId app = no_node;
    /// By default the position of `near`.
    std::optional<Point> to;
    /// The Base can ask only for a teleport with `near` and without `to`.
    Half from = Half::cell;
};

struct Destroy {
    EntityId entity = no_entity;
};

/// Placed beside `near` if there is one, else in `space`; by default as the entity was listed.
struct CreateCellEntity {
    EntityId entity = no_entity;
    EntityId near = no_entity;
    SpaceId space = no_space;
    std::optional<Point> at;
};

struct DestroyCellEntity {
    EntityId entity = no_entity;
};

/// A timer on the real. Each time it is due, `onTimer` runs.
struct AddTimer {
    EntityId entity = no_entity;
    Duration after{};
    /// 0 fires once.
    Duration every{};
};

/// Cancels all of the real's timers.
struct CancelTimers {
    EntityId entity = no_entity;
};

/// Creates, updates or deletes a controller that has a half on every ghost.
struct Controller {
    EntityId entity = no_entity;
    std::uint16_t slot = 0;
    /// None deletes it.
    std::optional<std::int32_t> state;
};

struct Offload {
    EntityId entity = no_entity;
    NodeId to = no_node;
};

struct Ghost {
    EntityId entity = no_entity;
    NodeId on = no_node;
};

struct Unghost {
    EntityId entity = no_entity;
    NodeId on = no_node;
};

/// The line x = `at`, or z = `at`.
struct Cut {
    Axis axis = Axis::x;
    Distance at = 0;
};

struct AddCell {
    SpaceId space = no_space;
    NodeId app = no_node;
    /// The cell to split; by default the manager picks one.
    NodeId split = no_node;
    /// The new cell takes the high side. By default it has no area.
    std::optional<Cut> cut;
};

struct RemoveCell {
    SpaceId space = no_space;
    NodeId app = no_node;
};

struct MoveBorder {
    SpaceId space = no_space;
    NodeId app = no_node;
    Cut to;
    /// Which of the cell's two edges on that axis; by default the one that was cut last.
    std::optional<Side> edge;
};

struct ShutDownSpace {
    SpaceId space = no_space;
};

}  // namespace action

/// A script may hold the alternatives from Move to Controller.
using Action =
    std::variant<action::Move, action::Set, action::SetVolatile, action::Call, action::On,
                 action::Teleport, action::Destroy, action::CreateCellEntity,
                 action::DestroyCellEntity, action::AddTimer, action::CancelTimers,
                 action::Controller, action::Offload, action::Ghost, action::Unghost,
                 action::AddCell, action::RemoveCell, action::MoveBorder, action::ShutDownSpace>;

/// What a method or a callback does: the steps of a `do`.
using Script = std::vector<Action>;

}  // namespace ghostsim
