#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include <ghostsim/model/geometry.hpp>
#include <ghostsim/model/ids.hpp>

// What a scenario asks of the servers, as opposed to the network. See docs/scenarios.md.

namespace ghostsim {

/// A property's value, as compact JSON text. Protocols carry it and never look inside.
using Value = std::string;

/// The parts of an entity, and then the wider audiences that a call can have.
enum class Party : std::uint8_t { cell, base, client, other_clients, all_clients };

constexpr bool is_broadcast(Party party) {
    return party > Party::client;
}

namespace action {

struct Move {
    EntityId entity = no_entity;
    Point to;
    /// 0 jumps.
    Distance speed = 0;
    /// The real, or the player's own input.
    Party from = Party::cell;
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
    /// One of the entity's own parts, a CellApp that holds a mailbox to it, or another's client.
    std::variant<Party, NodeId> from = Party::base;
    Party to = Party::cell;
    ScriptId script = no_script;
    /// The half that passes it on.
    std::optional<Party> via;
};

struct On {
    EntityId entity = no_entity;
    std::string callback;
    ScriptId script = no_script;
    /// It waits again each time that it has run.
    bool is_lasting = false;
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
    Party from = Party::cell;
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

/// `writeToDB`
struct Save {
    EntityId entity = no_entity;
    Party from = Party::base;
};

/// The real backs up to its Base now.
struct Backup {
    EntityId entity = no_entity;
};

struct DestroyBase {
    EntityId entity = no_entity;
};

struct Board {
    EntityId entity = no_entity;
    EntityId vehicle = no_entity;
};

struct Alight {
    EntityId entity = no_entity;
};

struct SetAoiRadius {
    EntityId entity = no_entity;
    Distance radius = 0;
};

/// Hides `other` from the entity's client, or shows it again.
struct Withhold {
    EntityId entity = no_entity;
    EntityId other = no_entity;
    bool value = true;
};

/// Keeps `other` in the entity's area of interest at any distance, or ends that.
struct Pin {
    EntityId entity = no_entity;
    EntityId other = no_entity;
    bool value = true;
};

struct MakeNoise {
    EntityId entity = no_entity;
    Distance range = 0;
};

/// The real gives away some of its assets, which storage then commits (RH-13).
struct Give {
    EntityId entity = no_entity;
    EntityId other = no_entity;
    std::int64_t amount = 1;
};

/// The real asks something outside the cluster. The reply comes to that process, and runs
/// `onReply`.
struct Request {
    EntityId entity = no_entity;
    Duration takes{};
};

/// A client that is logged in drops its connection for a new one.
struct Login {
    EntityId entity = no_entity;
};

struct Logout {
    EntityId entity = no_entity;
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

/// The process dies at once.
struct Crash {
    NodeId node = no_node;
    /// Its machine's daemon notices. Otherwise the machine is gone too, and only silence tells.
    bool is_reported = true;
    /// What it had sent still arrives.
    bool keeps_in_flight = false;
};

/// A new process, which remembers nothing, takes the name of one that is down.
struct Restart {
    NodeId node = no_node;
};

struct Pause {
    NodeId node = no_node;
};

struct Resume {
    NodeId node = no_node;
};

/// The node gets to each packet and timer this much late.
struct Slow {
    NodeId node = no_node;
    Duration by{};
};

/// The node's clock gains so many millionths, or loses them.
struct Drift {
    NodeId node = no_node;
    std::int64_t by = 0;
};

/// The process hands over all that it has, and exits.
struct Retire {
    NodeId node = no_node;
};

struct ShutDownServer {};

/// Every region reloads its configuration (RH-21).
struct HotUpdate {};

}  // namespace action

/// A script may hold the alternatives from Move to Logout.
using Action =
    std::variant<action::Move, action::Set, action::SetVolatile, action::Call, action::On,
                 action::Teleport, action::Destroy, action::CreateCellEntity,
                 action::DestroyCellEntity, action::AddTimer, action::CancelTimers,
                 action::Controller, action::Save, action::Backup, action::DestroyBase,
                 action::Board, action::Alight, action::SetAoiRadius, action::Withhold, action::Pin,
                 action::MakeNoise, action::Give, action::Request, action::Login, action::Logout,
                 action::Offload, action::Ghost, action::Unghost, action::AddCell,
                 action::RemoveCell, action::MoveBorder, action::ShutDownSpace, action::Crash,
                 action::Restart, action::Pause, action::Resume, action::Slow, action::Drift,
                 action::Retire, action::ShutDownServer, action::HotUpdate>;

/// As a scenario spells it.
inline std::string_view step_name_of(const Action& action) {
    static constexpr auto names = std::to_array<std::string_view>({"move",
                                                                   "set",
                                                                   "set_volatile",
                                                                   "call",
                                                                   "on",
                                                                   "teleport",
                                                                   "destroy",
                                                                   "create_cell_entity",
                                                                   "destroy_cell_entity",
                                                                   "add_timer",
                                                                   "cancel_timers",
                                                                   "controller",
                                                                   "save",
                                                                   "backup",
                                                                   "destroy_base",
                                                                   "board",
                                                                   "alight",
                                                                   "set_aoi_radius",
                                                                   "withhold",
                                                                   "pin",
                                                                   "make_noise",
                                                                   "give",
                                                                   "request",
                                                                   "login",
                                                                   "logout",
                                                                   "offload",
                                                                   "ghost",
                                                                   "unghost",
                                                                   "add_cell",
                                                                   "remove_cell",
                                                                   "move_border",
                                                                   "shut_down_space",
                                                                   "crash",
                                                                   "restart",
                                                                   "pause",
                                                                   "resume",
                                                                   "slow",
                                                                   "drift",
                                                                   "retire",
                                                                   "shut_down_server",
                                                                   "hot_update"});
    static_assert(names.size() == std::variant_size_v<Action>);
    return names.at(action.index());
}

/// What a method or a callback does: the steps of a `do`.
using Script = std::vector<Action>;

}  // namespace ghostsim
