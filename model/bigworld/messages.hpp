#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <variant>
#include <vector>

#include <boost/mp11/algorithm.hpp>

#include <ghostsim/model/action.hpp>
#include <ghostsim/model/bigworld/names.hpp>
#include <ghostsim/model/bigworld/replica.hpp>
#include <ghostsim/model/partition_tree.hpp>
#include <ghostsim/sim/effort.hpp>
#include <ghostsim/sim/faults.hpp>
#include <ghostsim/sim/untracked.hpp>
#include <ghostsim/sim/wide_variant.hpp>

// Every message of the protocol. Large parts are immutable and shared, so that a packet can be
// kept for resending, duplicated or copied with its world at little cost.

namespace ghostsim::sim {
class Reader;
class Writer;
}  // namespace ghostsim::sim

namespace ghostsim::bigworld {

using sim::Effort;

template <class T>
using Shared = std::shared_ptr<const T>;

/// A packet number or a channel version (CHAN-4).
using Sequence = std::uint32_t;

/// Tells a process from earlier ones of the same name. The engine's would have another port.
using Incarnation = std::uint16_t;

/// Numbers the deaths in the order in which the CellAppMgr announces them.
using DeathNumber = std::uint32_t;

/// A share of one process's time, in millionths.
using Load = std::int64_t;

struct Message;
struct Packet;

/// The real's state on its way (OFF-6).
struct OffloadStream {
    sim::Bytes bytes;
    /// The ids of the messages in it.
    sim::Untracked<sim::Bytes> tags;
    /// For a CellApp that cannot take the real, and has to tell its Base so (FIX-40).
    NodeId base = no_node;
    Sequence channel_version = 0;
};

/// Where a teleport found its nearby entity.
struct Arrival {
    EntityId near = no_entity;
    Point near_position;
};

/// In the order of route::all.
enum class Route : std::uint8_t {
    base_to_cell,
    cell_to_base,
    app_to_base,
    mailbox,
    local,
    via_base,
    via_cell,
    client_to_cell,
    client_to_base,
    client_to_other,
    cell_to_client,
    base_to_client,
    via_to_client,
    broadcast,
};

struct MethodCall {
    std::uint64_t id = 0;
    /// An index into Stage::method_names.
    std::uint32_t method = 0;
    Route route{};
    /// Whoever else gets it passes it on (BASE-8).
    Party to = Party::cell;
    ScriptId script = no_script;
    /// The Proxy's stamp on a client's call (BASE-11).
    EntityId caller = no_entity;
};

/// What other clients may need to hear about an entity (AOI-10).
using Happening = std::variant<Property, MethodCall, Point>;

struct HistoryEvent {
    EventNumber number = 0;
    /// Null in a world without clients, where only the numbers matter.
    Shared<Happening> what;
};

/// An entity as a client first gets it.
struct Portrait {
    SpaceId space = no_space;
    Point position;
    EntityId vehicle = no_entity;
    Time sent{};
    std::vector<Property> properties;
};

/// One `writeToDB`, from the asking to the answer.
struct Save {
    /// Only an asked one has a callback, and an archive does not keep the world from rest.
    enum class Kind : std::uint8_t { asked, by_real, archive, log_off };

    std::uint64_t id = 0;
    Kind kind = Kind::asked;

    [[nodiscard]] Effort effort() const {
        return kind == Kind::archive ? Effort::housekeeping : Effort::work;
    }
};

using DatabaseId = std::uint32_t;

/// What the database keeps of an entity (BASE-15).
struct Row {
    SpaceId space = no_space;
    Point position;
    std::vector<Property> properties;
};

/// A request for a real (BASE-1).
struct Creation {
    EntityId entity = no_entity;
    NodeId base = no_node;
    /// The reply quotes it.
    std::uint32_t request = 0;
    Sequence channel_version = 0;
    CellData data;
    bool takes_nearby_position = false;
    /// `data` is a backup (DEATH-20).
    bool is_restore = false;
    /// The last one that the Base had heard of (FIX-45).
    DeathNumber last_death = 0;
};

/// What one process knows of another.
struct Acquaintance {
    NodeId node = no_node;
    Incarnation incarnation = 0;
    bool is_dead = false;
};

/// Where a dead CellApp's entities of one space are to be restored (DEATH-6).
struct Replacement {
    SpaceId space = no_space;
    NodeId app = no_node;
};

/// A place for a cut, and the load that the cell would shed (MGR-6).
struct Level {
    Distance at = 0;
    Load load = 0;
};

struct CellBounds {
    SpaceId space = no_space;
    std::uint32_t real_count = 0;
    /// Of the edges low x, high x, low z and high z, each by rising load.
    std::vector<std::vector<Level>> levels;

    [[nodiscard]] static std::size_t edge_of(Axis axis, Side side) {
        return (2 * index_of(axis)) + index_of(side);
    }
};

/// One space's cells, as the manager publishes them (MGR-2).
struct Geometry {
    PartitionTree tree;
    /// The cells without `hasBeenCreated` (MGR-5).
    std::vector<NodeId> unconfirmed;

    friend bool operator==(const Geometry&, const Geometry&) = default;
};

/// One of a CellApp's cells, as it tells a new manager (MGR-16).
struct RecoveredCell {
    SpaceId space = no_space;
    Shared<Geometry> geometry;
    bool is_retiring = false;
    bool is_removed = false;
    bool is_shutting_down = false;
};

/// Who holds the backups of one BaseApp's Bases (BASE-27).
struct BackupHash {
    std::uint32_t id = 0;
    std::vector<NodeId> apps;
    /// By EntityId. Empty if `apps` is.
    std::vector<NodeId> holders;
};

/// Where a retiring BaseApp's Bases have gone (FIX-55).
struct Farewell {
    Shared<BackupHash> hash;
    /// The processes that it means by the names in the hash.
    std::vector<Acquaintance> heirs;
};

/// A Base on its way to another BaseApp (BASE-28).
struct BaseImage {
    /// A `fallback` is the source's copy of an offloaded Base whose destination has died (BASE-35).
    enum class Use : std::uint8_t { backup, advance_backup, offload, fallback };

    sim::Bytes bytes;
    sim::Untracked<sim::Bytes> tags;
    /// Of the Base's properties, for the checkers.
    std::uint64_t digest = 0;
};

/// Where one Base is after a BaseApp's death (FIX-49).
struct RollEntry {
    NodeId app = no_node;
    /// Of a restored Base: the version that its real's end is to start afresh with.
    std::optional<Sequence> floor;
    /// The BaseApps that it has left, and that have yet to exit (FIX-51).
    std::vector<NodeId> former;
};

/// By EntityId. A Base that is lost has no app.
using Roll = std::vector<RollEntry>;

/// The value of the counter of AOI-23 at which script has been told that nobody looks.
inline constexpr std::uint8_t never_witnessed = 3;

// clang-format off
// From a real to its ghosts.
struct CreateGhost { Shared<Replica> snapshot; std::uint8_t unwitnessed_periods = never_witnessed; };
struct GhostSetReal { OffloadCounter counter = 0; NodeId owner = no_node; };
struct GhostSetNextReal { NodeId next_real = no_node; };
struct DelGhost {};
/// The receiver adds `arrival` when it splits a teleport into its halves (FIX-3).
struct Onload { Shared<OffloadStream> stream; std::optional<Arrival> arrival; };
struct GhostPositionUpdate { Point position; Version version = 0; };
struct GhostHistoryEvent { HistoryEvent event; };
struct GhostedDataUpdate { Property property; Version version = 0; };
struct GhostControllerCreate { GhostController controller; Version version = 0; };
struct GhostControllerUpdate { GhostController controller; Version version = 0; };
struct GhostControllerDelete { std::uint16_t slot = 0; Version version = 0; };
struct GhostPassenger { EntityId vehicle = no_entity; Version version = 0; };
struct CheckGhostWitnessed {};
struct GhostBaseAddress { NodeId base = no_node; };
struct GhostVolatileInfo { bool is_volatile = true; Version version = 0; };
struct OnloadTeleportedEntity { EntityId near = no_entity; Shared<Replica> snapshot; Shared<OffloadStream> stream; };

// To a real.
struct RunScriptMethod { MethodCall call; };
struct CallBaseMethod { MethodCall call; };
struct CallClientMethod { MethodCall call; bool is_for_base_to_relay = false; };
struct RunExposedMethod { MethodCall call; };
struct EnableWitness { bool enables = true; };
struct RequestEntityUpdate { EntityId subject = no_entity; };
/// A position, in either direction. Of two, the one that was sent later counts.
struct AvatarUpdate { Point position; Time sent{}; std::uint32_t input = 0; bool is_reliable = false; bool has_alias = true; };
struct AckPhysicsCorrection {};
struct Witnessed {};
struct WriteToDbRequest { Save save; };
struct Teleport { EntityId near = no_entity; NodeId app = no_node; };
struct DestroyEntity {};
struct CreateEntityNearEntity { Shared<Creation> creation; };
struct OnBaseOffloaded { NodeId from = no_node; NodeId to = no_node; };
struct ForwardedBaseEntityPacket { NodeId source = no_node; Shared<Packet> packet; };

// Creation through the manager, and messages to a Base.
struct CreateEntity { Shared<Creation> creation; };
struct CreateEntityReply { std::uint32_t request = 0; bool has_succeeded = false; };
struct CurrentCell { NodeId app = no_node; Sequence version = 0; };
struct BackupCellEntity { Shared<CellData> data; };
struct CellEntityLost { Shared<CellData> data; };
struct CallCellMethod { MethodCall call; };
struct EnableWitnessReply {};
struct SendToClient {};
struct WriteToDb { Save save; Shared<CellData> data; };
// Between a Base and the database.
/// `epoch` is the number of the last BaseApp death that the Base has come through (FIX-57).
struct WriteEntity { Save save; Shared<Row> row; DeathNumber epoch = 0; };
struct WriteEntityReply { Save save; DatabaseId id = 0; };
struct LoadEntity { DeathNumber epoch = 0; };
struct LoadEntityReply { Shared<Row> row; DatabaseId id = 0; };
// Between a client and its Proxy.
struct BaseAppLogin { bool resumes = false; };
/// What either end says when it has nothing else.
struct Authenticate {};
struct EnableEntities {};
struct DisconnectClient {};
struct CreateBasePlayer { Shared<Portrait> portrait; };
struct ResetEntities {};
struct LoggedOff {};
// From a Witness to its client. The message's entity is the one that is seen.
struct CreateCellPlayer { Shared<Portrait> portrait; };
struct EnterAoi {};
struct CreateClientEntity { Shared<Portrait> portrait; };
struct UpdateEntity { std::vector<Property> properties; };
struct SetVehicle { EntityId vehicle = no_entity; };
struct ForcedPosition { SpaceId space = no_space; Point position; EntityId vehicle = no_entity; Time sent{}; };
struct LeaveAoi {};

// About cells.
struct AddCell { Shared<Geometry> geometry; };
struct AddCellReply {};
struct UpdateGeometry { Shared<Geometry> geometry; };
struct UpdateBounds { std::uint32_t entity_count = 0; };
struct RetireCell { bool is_retiring = true; };
struct RemoveCell { std::vector<NodeId> awaiting; };
struct NotifyOfCellRemoval { NodeId removed = no_node; };
struct AckCellRemoval {};
struct ShutDownSpace { std::vector<NodeId> awaiting; };
/// The tick is 0 in a world without clients, where nothing waits for it.
struct OnRemoteTickComplete { std::int64_t tick = 0; };

// Datagrams about a process. Each is sent once, on no channel.
/// `sent` is by the sender's clock, and comes back in the lease.
struct InformOfLoad { Time sent{}; bool is_admitted = true; Incarnation manager = 0; Load load = 0; std::vector<CellBounds> bounds; };
struct RenewLease { Time sent{}; };
struct KillProcess {};
struct ProcessDied {};
struct PortUnreachable {};

// About a CellApp's death.
struct HandleCellAppDeath { NodeId dead = no_node; DeathNumber number = 0; std::vector<NodeId> survivors; std::vector<Replacement> table; };
struct AckCellAppDeath { NodeId dead = no_node; };
/// FIX-37. `lost` are the receiver's reals whose ghosts the sender has given up (FIX-39).
struct DeathMarker { DeathNumber number = 0; std::uint8_t round = 0; std::vector<EntityId> lost; };
/// The channel's version is there under FIX-40.
struct EmergencySetCurrentCell { NodeId app = no_node; std::optional<Sequence> version; std::uint32_t request = 0; };
/// `is_shut_out`: the Base no longer listens to a channel of that version (FIX-47).
struct EmergencyReply { std::uint32_t request = 0; bool is_shut_out = false; };
struct FindRestoreTarget { std::uint32_t request = 0; Point position; };
/// No CellApp if the space is gone.
struct RestoreTarget { std::uint32_t request = 0; NodeId app = no_node; };
struct RestoreClient {};
struct RestoreClientAck {};

// About processes that come and go.
struct HandleBirth { NodeId node = no_node; Incarnation incarnation = 0; };
struct AckBirth { NodeId node = no_node; Incarnation incarnation = 0; };
struct Admit { std::vector<Acquaintance> others; DeathNumber last_death = 0; std::vector<NodeId> base_homes; std::vector<NodeId> leaving; };
/// To the CellAppMgr it comes from the BaseAppMgr, which has no choice unless an option asks for it.
struct ShutDown { bool is_by_option = false; };
struct ControlledShutDown { bool performs = false; Time stop{}; };
struct AckShutDown {};
struct HandleCellAppMgrBirth {};
struct RecoverCellApp { std::vector<RecoveredCell> cells; Admit knowledge; };

// Between BaseApps and their manager.
struct TeleportOther { EntityId traveller = no_entity; NodeId mailbox = no_node; };
struct SetBackupBaseApps { Shared<BackupHash> hash; };
/// From the BaseApp when the holders are ready, and back from the manager.
struct UseNewBackupHash { std::uint32_t id = 0; };
struct BackupBaseEntity { Shared<BaseImage> image; BaseImage::Use use{}; NodeId owner = no_node; DeathNumber last_death = 0; };
struct StopBaseEntityBackup {};
/// Its answer shows that all before it has arrived. A retiring BaseApp sends CellApps its hash in one (FIX-55),
/// and a retiring CellApp an empty one (FIX-47).
struct Confirm { std::uint32_t request = 0; Shared<Farewell> farewell; };
struct ConfirmReply { std::uint32_t request = 0; };
struct StartOffloading {};
struct AckOffloadBackup {};
struct ForwardedBaseMessage { NodeId source = no_node; Shared<std::vector<Message>> messages; };
struct SwitchBaseApp { NodeId app = no_node; };

// About a BaseApp's death.
/// Under FIX-49 CellApps get it with the roll, and with `cell_notice` from their manager.
struct HandleBaseAppDeath { NodeId dead = no_node; DeathNumber number = 0; std::vector<NodeId> survivors; Shared<BackupHash> hash; Shared<Roll> roll; HandleCellAppDeath cell_notice; };
struct RollCall { DeathNumber number = 0; Shared<Roll> roll; };
/// Every real has answered the roll of that number.
struct EndRollCall { DeathNumber number = 0; HandleCellAppDeath cell_notice; };
// clang-format on

struct Catalogue {
    using Kinds = boost::mp11::mp_list<
        CreateGhost, GhostSetReal, GhostSetNextReal, DelGhost, Onload, GhostPositionUpdate,
        GhostHistoryEvent, GhostedDataUpdate, GhostControllerCreate, GhostControllerUpdate,
        GhostControllerDelete, GhostPassenger, CheckGhostWitnessed, GhostBaseAddress,
        GhostVolatileInfo, OnloadTeleportedEntity, RunScriptMethod, CallBaseMethod,
        CallClientMethod, RunExposedMethod, EnableWitness, RequestEntityUpdate, AvatarUpdate,
        AckPhysicsCorrection, Witnessed, WriteToDbRequest, Teleport, DestroyEntity,
        CreateEntityNearEntity, OnBaseOffloaded, ForwardedBaseEntityPacket, CreateEntity,
        CreateEntityReply, CurrentCell, BackupCellEntity, CellEntityLost, CallCellMethod,
        EnableWitnessReply, SendToClient, WriteToDb, WriteEntity, WriteEntityReply, LoadEntity,
        LoadEntityReply, BaseAppLogin, Authenticate, EnableEntities, DisconnectClient,
        CreateBasePlayer, ResetEntities, LoggedOff, CreateCellPlayer, EnterAoi, CreateClientEntity,
        UpdateEntity, SetVehicle, ForcedPosition, LeaveAoi, AddCell, AddCellReply, UpdateGeometry,
        UpdateBounds, RetireCell, RemoveCell, NotifyOfCellRemoval, AckCellRemoval, ShutDownSpace,
        OnRemoteTickComplete, InformOfLoad, RenewLease, KillProcess, ProcessDied, PortUnreachable,
        HandleCellAppDeath, AckCellAppDeath, DeathMarker, EmergencySetCurrentCell, EmergencyReply,
        FindRestoreTarget, RestoreTarget, RestoreClient, RestoreClientAck, HandleBirth, AckBirth,
        Admit, ShutDown, ControlledShutDown, AckShutDown, HandleCellAppMgrBirth, RecoverCellApp,
        TeleportOther, SetBackupBaseApps, UseNewBackupHash, BackupBaseEntity, StopBaseEntityBackup,
        Confirm, ConfirmReply, StartOffloading, AckOffloadBackup, ForwardedBaseMessage,
        SwitchBaseApp, HandleBaseAppDeath, RollCall, EndRollCall>;
};
using Body = sim::WideVariant<Catalogue>;
static_assert(Body::count == message_names.size());

template <class... Kinds>
inline constexpr sim::MessageKinds kinds_of =
    (... | (sim::MessageKinds{1} << Body::index_of<Kinds>));

/// Links a message's `receive` fact to its `send`.
struct Tag {
    NodeId sender = no_node;
    std::uint64_t id = 0;
};

struct Message {
    EntityId entity = no_entity;
    SpaceId space = no_space;
    Body body;
    Effort effort = Effort::work;
    sim::Untracked<Tag> tag;

    Message() = default;
    Message(EntityId about, Body content, Effort kind = Effort::work);
    Message(EntityId about, SpaceId where, Body content);
    Message(SpaceId about, Body content, Effort kind = Effort::work);
    /// About no entity and no space.
    explicit Message(Body content, Effort kind = Effort::work);

    template <class Kind>
    [[nodiscard]] bool is() const {
        return body.index() == Body::index_of<Kind>;
    }
    [[nodiscard]] sim::MessageKinds kind_bit() const {
        return sim::MessageKinds{1} << body.index();
    }
    [[nodiscard]] std::string_view name() const { return message_names[body.index()]; }

    [[nodiscard]] bool starts_subsequence() const {
        return is<CreateGhost>() || is<GhostSetReal>();
    }
    [[nodiscard]] bool ends_subsequence() const { return is<DelGhost>() || is<GhostSetNextReal>(); }

    /// Between servers, every message is (CHAN-11).
    [[nodiscard]] bool is_reliable_for_client() const;
    /// About what the engine would put on the wire, which decides where a bundle is cut (CHAN-3).
    [[nodiscard]] std::size_t wire_size() const;

    // Out of line, since the code for so many bodies is slow to compile.
    void write_to(sim::Writer& writer) const;
    void read_from(sim::Reader& reader);
};

/// Who a message on an addressed channel is for, at a CellApp.
enum class MessageClass : std::uint8_t { ghost_only, real_only, other };
MessageClass class_of(const Message& message);

inline Message housekeeping(Message message) {
    message.effort = Effort::housekeeping;
    return message;
}

/// The message that takes a call to that part of its entity.
Message carrier_of(EntityId entity, const MethodCall& call, Party receiver);
/// Null unless the message is such a carrier.
const MethodCall* call_in(const Message& message);

}  // namespace ghostsim::bigworld
