#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include <ghostsim/model/geometry.hpp>
#include <ghostsim/model/ids.hpp>

namespace ghostsim {

/// What a fact says happened. fact.cpp lists each one's name and fields; docs/traces.md has their
/// meaning.
enum class Event : std::uint8_t {
    send,
    receive,
    packet_drop,
    packet_resend,
    forward,
    discard,
    route_expire,
    offload_queue,
    reals_leave,
    real_gain,
    real_lose,
    update,
    haunt_add,
    haunt_remove,
    ghost_create,
    ghost_update,
    ghost_handover,
    ghost_follow,
    ghost_delete,
    ghost_store,
    ghost_play,
    ghost_discard,
    call_send,
    call_run,
    callback,
    script_error,
    timer_add,
    timer_fire,
    timer_cancel,
    base_create,
    base_route,
    cell_add,
    cell_retire,
    cell_remove,
    cell_ack,
    cell_delete,
    deferred_add,
    deferred_run,
    entity_declare,
    property_declare,
    method_declare,
    property_set,
    property_copy,
    call_refuse,
    client_login,
    client_logout,
    view_reset,
    view_enter,
    view_create,
    view_leave,
    view_move,
    view_call,
    input_send,
    input_apply,
    witness_range,
    witness_stop,
    witness_rule,
    witness_update,
    history_trim,
    offload_disable,
    vehicle_board,
    vehicle_leave,
    base_destroy,
    db_save,
    db_write,
    db_ack,
    db_fail,
    db_load,
    assertion,
    node_crash,
    node_start,
    node_pause,
    node_resume,
    node_wake,
    lease_expire,
    death_declare,
    death_defer,
    death_notice,
    backup_keep,
    backup_load,
    base_doom,
    base_reset,
    base_backup,
    base_forget,
    base_rehash,
    base_leave,
    base_arrive,
    space_shutdown,
    server_shutdown,
    migration_begin,
    migration_phase,
    migration_snapshot,
    migration_end,
    alert,
    node_fence,
    request_send,
    request_reply,
    asset_open,
    asset_move,
    section_declare,
    section_view,
    section_change,
    preload_begin,
    preload_done,
    preload_end,
    preload_accept,
    rest,
    deadline,
    drained,
    cell_area,
    real_move,
    link_cut,
    link_heal,
};
inline constexpr std::size_t event_count = index_of(Event::link_heal) + 1;

/// Scenery is for pictures. Only a recorded trace has it: no checker, pattern or digest sees it.
constexpr bool is_scenery(Event event) {
    return event >= Event::cell_area;
}

inline constexpr std::int64_t no_version = -1;

/// One thing that one node did. A field that the event lacks, or that a log leaves out, keeps its
/// default. The text that `name` and `route` view lasts as long as the run.
struct Fact {
    Event event{};
    EntityId entity = no_entity;
    SpaceId space = no_space;
    /// The other node: `to`, `from` or `on`, depending on the event.
    NodeId peer = no_node;
    /// `message`, `cause`, `name`, `rule` or `reason`, depending on the event.
    std::string_view name;
    /// `route`, `flags` or `place`, depending on the event.
    std::string_view route;
    /// Of a message, a call, a timer, an input or a save. Never 0.
    std::uint64_t id = 0;
    std::int64_t version = no_version;
    /// A digest of the replicated state, or of one property's value. Never 0.
    std::uint64_t state = 0;
    /// A digest of what only the real has: private properties, timers and controllers. Never 0.
    std::uint64_t private_state = 0;
    Time due{};
    std::vector<NodeId> awaiting;
    /// A second entity: `viewer`, `caller`, `vehicle` or `other`, depending on the event.
    EntityId other = no_entity;
    /// A point, or the low corner of a `rect`.
    std::optional<Point> at;
    Point high_corner;
    Distance range = 0;
    std::uint32_t bytes = 0;
    std::uint32_t budget = 0;
    /// Of assets: how many change hands, and how many the entity then has.
    std::int64_t amount = 0;
    std::int64_t balance = 0;
    bool is_persistent = false;
    bool is_latest_only = false;

    Time t{};
    /// No node for the facts about the whole run: `rest`, `drained`.
    NodeId node = no_node;
    /// Facts of one node with the same number, if not 0, happened atomically.
    std::uint64_t handler = 0;

    /// For an event that has that key.
    [[nodiscard]] std::optional<Rect> rect() const {
        return at ? std::optional(Rect{*at, high_corner}) : std::nullopt;
    }
    void set_rect(const Rect& rect) {
        at = rect.low;
        high_corner = rect.high;
    }
};

class FactSink {
public:
    virtual ~FactSink() = default;
    virtual void on(const Fact& fact) = 0;
    /// A hint that facts about these will follow, so that their books can be fetched together.
    virtual void anticipate(std::span<const EntityId> /*entities*/) const {}
};

/// How an event is spelled in traces and patterns.
struct EventInfo {
    Event event;
    std::string_view name;
    /// The key of Fact::name, if the event has one.
    std::string_view name_key;
    /// The key of Fact::peer, if the event has one.
    std::string_view peer_key;
    /// The event's other keys, apart from `t`, `node`, `event` and `handler`, between spaces.
    std::string_view other_keys;
    /// The key of Fact::other, if the event has one.
    std::string_view entity_key = {};
    /// The key of Fact::route, if the event has one.
    std::string_view route_key = {};

    [[nodiscard]] bool has_key(std::string_view key) const;
};

std::span<const EventInfo> all_events();
const EventInfo& info_of(Event event);
std::optional<Event> event_named(std::string_view name);

/// Why a real is gained or lost.
namespace cause {
inline constexpr std::string_view create = "create";
inline constexpr std::string_view offload = "offload";
inline constexpr std::string_view teleport = "teleport";
/// Gained back after a teleport that found no nearby entity.
inline constexpr std::string_view bounce = "bounce";
inline constexpr std::string_view destroy = "destroy";
inline constexpr std::string_view restore = "restore";
}  // namespace cause

/// Why a process ends, is declared dead, a Base or a space starts afresh, or a link is cut.
namespace reason {
inline constexpr std::string_view crash = "crash";
inline constexpr std::string_view killed = "killed";
inline constexpr std::string_view stalled = "stalled";
inline constexpr std::string_view retired = "retired";
inline constexpr std::string_view shutdown = "shutdown";
inline constexpr std::string_view daemon = "daemon";
inline constexpr std::string_view timeout = "timeout";
inline constexpr std::string_view replaced = "replaced";
inline constexpr std::string_view restore = "restore";
inline constexpr std::string_view offload = "offload";
inline constexpr std::string_view creation_failed = "creation-failed";
inline constexpr std::string_view space_gone = "space-gone";
inline constexpr std::string_view create = "create";
inline constexpr std::string_view no_cell = "no-cell";
/// A Base's backup under the hash that would restore it, or under one that is not yet in use.
inline constexpr std::string_view in_use = "in-use";
inline constexpr std::string_view in_advance = "in-advance";
inline constexpr std::string_view asked = "asked";
inline constexpr std::string_view empty = "empty";
inline constexpr std::string_view partition = "partition";
inline constexpr std::string_view hold = "hold";
/// Why a migration begins: the entity met a border, the map changed under it, or it was told to.
inline constexpr std::string_view border = "border";
inline constexpr std::string_view map = "map";
inline constexpr std::string_view teleport = "teleport";
/// How it ends.
inline constexpr std::string_view done = "done";
inline constexpr std::string_view soft_rollback = "soft-rollback";
inline constexpr std::string_view hard_rollback = "hard-rollback";
/// Of an `alert`: RH-22 and RW-35.
inline constexpr std::string_view load = "load";
inline constexpr std::string_view late_message = "late-message";
}  // namespace reason

/// Of a section of scenery on a client (STR-8).
namespace phase {
inline constexpr std::string_view unloaded = "unloaded";
inline constexpr std::string_view queued = "queued";
inline constexpr std::string_view loading = "loading";
inline constexpr std::string_view staged = "staged";
inline constexpr std::string_view resident = "resident";
}  // namespace phase

/// The way that a call takes, which decides what is promised about it.
namespace route {
/// On the entity's own channel: once and in order while the real lives.
inline constexpr std::string_view base_to_cell = "base-to-cell";
/// On the entity's own channel: once and in order.
inline constexpr std::string_view cell_to_base = "cell-to-base";
/// From a CellApp that does not hold the real: once, and in order per sender.
inline constexpr std::string_view app_to_base = "app-to-base";
/// By a cell mailbox, forwarded if need be: once while the real lives, in any order.
inline constexpr std::string_view mailbox = "mailbox";
/// One half calls itself, and the method runs at once.
inline constexpr std::string_view local = "local";
/// To the cell by way of the Base: once while the real lives.
inline constexpr std::string_view via_base = "via-base";
/// To the Base by way of the cell: as by a cell mailbox.
inline constexpr std::string_view via_cell = "via-cell";
/// From a client to its own entity: once and in order while it stays logged in.
inline constexpr std::string_view client_to_cell = "client-to-cell";
inline constexpr std::string_view client_to_base = "client-to-base";
/// From a client to another entity's real: at most once.
inline constexpr std::string_view client_to_other = "client-to-other";
/// To an entity's own client: at most once, and in order.
inline constexpr std::string_view cell_to_client = "cell-to-client";
inline constexpr std::string_view base_to_client = "base-to-client";
/// The same from elsewhere, by way of the Base or the cell: at most once.
inline constexpr std::string_view via_to_client = "via-to-client";
/// To each client that sees the entity, where it is a `view.call`.
inline constexpr std::string_view broadcast = "broadcast";
/// From a CellApp that keeps the entity's address: once while the real lives, in order per sender.
inline constexpr std::string_view app_to_cell = "app-to-cell";

inline constexpr std::array all{base_to_cell,   cell_to_base,    app_to_base,    mailbox,
                                local,          via_base,        via_cell,       client_to_cell,
                                client_to_base, client_to_other, cell_to_client, base_to_client,
                                via_to_client,  broadcast,       app_to_cell};
}  // namespace route

/// Where a copy of a property's value turns up.
namespace place {
inline constexpr std::string_view real = "real";
inline constexpr std::string_view ghost = "ghost";
inline constexpr std::string_view client = "client";
inline constexpr std::string_view row = "row";
/// Read from a row or a backup into a new Base.
inline constexpr std::string_view load = "load";

inline constexpr std::array all{real, ghost, client, row, load};
}  // namespace place

/// The `flags` of `entity.declare`, `witness.rule` and `witness.range`.
namespace flags {
inline constexpr std::string_view server_only = "server-only";
inline constexpr std::string_view withheld = "withheld";
inline constexpr std::string_view pinned = "pinned";
inline constexpr std::string_view none = "none";
/// Of a `witness.range`: it sees its square of that side and the eight around, on any node (RH-14).
inline constexpr std::string_view grid = "grid";

inline constexpr std::array all{server_only, withheld, pinned, none, grid};
}  // namespace flags

}  // namespace ghostsim
