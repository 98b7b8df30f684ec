#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <variant>
#include <vector>

#include <boost/mp11/algorithm.hpp>

#include <ghostsim/model/bigworld/names.hpp>
#include <ghostsim/model/bigworld/replica.hpp>
#include <ghostsim/model/partition_tree.hpp>
#include <ghostsim/sim/faults.hpp>
#include <ghostsim/sim/timers.hpp>
#include <ghostsim/sim/untracked.hpp>

// Every message of the protocol. Large parts are immutable and shared, so that a packet can be
// kept for resending, duplicated or copied with its world at little cost.

namespace ghostsim::bigworld {

using sim::Effort;

template <class T>
using Shared = std::shared_ptr<const T>;

/// A packet number or a channel version (CHAN-4).
using Sequence = std::uint32_t;

struct Packet;

/// The real's state on its way (OFF-6).
struct OffloadStream {
    sim::Bytes bytes;
    /// The ids of the messages in it.
    sim::Untracked<sim::Bytes> tags;
};

/// Where a teleport found its nearby entity.
struct Arrival {
    EntityId near = no_entity;
    Point near_position;
};

enum class Route : std::uint8_t { base_to_cell, cell_to_base, app_to_base, mailbox, local };

struct MethodCall {
    std::uint64_t id = 0;
    /// An index into Stage::method_names.
    std::uint32_t method = 0;
    Route route{};
    ScriptId script = no_script;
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
};

/// One space's cells, as the manager publishes them (MGR-2).
struct Geometry {
    PartitionTree tree;
    /// The cells without `hasBeenCreated` (MGR-5).
    std::vector<NodeId> unconfirmed;

    friend bool operator==(const Geometry&, const Geometry&) = default;
};

// clang-format off
// From a real to its ghosts.
struct CreateGhost { Shared<Replica> snapshot; };
struct GhostSetReal { OffloadCounter counter = 0; NodeId owner = no_node; };
struct GhostSetNextReal { NodeId next_real = no_node; };
struct DelGhost {};
/// The receiver adds `arrival` when it splits a teleport into its halves (FIX-3).
struct Onload { Shared<OffloadStream> stream; std::optional<Arrival> arrival; };
struct GhostPositionUpdate { Point position; Version version = 0; };
struct GhostHistoryEvent { std::int32_t number = 0; };
struct GhostedDataUpdate { Property property; Version version = 0; };
struct GhostControllerCreate { GhostController controller; Version version = 0; };
struct GhostControllerUpdate { GhostController controller; Version version = 0; };
struct GhostControllerDelete { std::uint16_t slot = 0; Version version = 0; };
struct GhostVolatileInfo { bool is_volatile = true; Version version = 0; };
struct OnloadTeleportedEntity { EntityId near = no_entity; Shared<Replica> snapshot; Shared<OffloadStream> stream; };

// To a real.
struct RunScriptMethod { MethodCall call; };
struct Teleport { EntityId near = no_entity; NodeId app = no_node; };
struct DestroyEntity {};
struct CreateEntityNearEntity { Shared<Creation> creation; };
struct ForwardedBaseEntityPacket { NodeId source = no_node; Shared<Packet> packet; };

// Creation through the manager, and messages to a Base.
struct CreateEntity { Shared<Creation> creation; };
struct CreateEntityReply { std::uint32_t request = 0; bool has_succeeded = false; };
struct CurrentCell { NodeId app = no_node; };
struct BackupCellEntity { Shared<CellData> data; };
struct CellEntityLost { Shared<CellData> data; };
struct CallBaseMethod { MethodCall call; };

// About cells.
struct AddCell { Shared<Geometry> geometry; };
struct AddCellReply {};
struct UpdateGeometry { Shared<Geometry> geometry; };
struct UpdateBounds { std::uint32_t entity_count = 0; };
struct RetireCell { bool is_retiring = true; };
struct RemoveCell { std::vector<NodeId> awaiting; };
struct NotifyOfCellRemoval { NodeId removed = no_node; };
struct AckCellRemoval {};
struct ShutDownSpace {};
struct OnRemoteTickComplete {};
// clang-format on

using Body =
    std::variant<CreateGhost, GhostSetReal, GhostSetNextReal, DelGhost, Onload, GhostPositionUpdate,
                 GhostHistoryEvent, GhostedDataUpdate, GhostControllerCreate, GhostControllerUpdate,
                 GhostControllerDelete, GhostVolatileInfo, OnloadTeleportedEntity, RunScriptMethod,
                 Teleport, DestroyEntity, CreateEntityNearEntity, ForwardedBaseEntityPacket,
                 CreateEntity, CreateEntityReply, CurrentCell, BackupCellEntity, CellEntityLost,
                 CallBaseMethod, AddCell, AddCellReply, UpdateGeometry, UpdateBounds, RetireCell,
                 RemoveCell, NotifyOfCellRemoval, AckCellRemoval, ShutDownSpace,
                 OnRemoteTickComplete>;
static_assert(std::variant_size_v<Body> == message_names.size());

template <class... Kinds>
inline constexpr sim::MessageKinds kinds_of =
    (... | (sim::MessageKinds{1} << boost::mp11::mp_find<Body, Kinds>::value));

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

    // Out of line, since the code for so wide a variant is slow to compile.
    Message();
    Message(EntityId about, Body content);
    Message(SpaceId about, Body content, Effort kind = Effort::work);
    Message(const Message& other);
    Message(Message&& other) noexcept;
    Message& operator=(const Message& other);
    Message& operator=(Message&& other) noexcept;
    ~Message();

    template <class Kind>
    [[nodiscard]] bool is() const {
        return std::holds_alternative<Kind>(body);
    }
    [[nodiscard]] std::string_view name() const { return message_names[body.index()]; }

    [[nodiscard]] bool starts_subsequence() const {
        return is<CreateGhost>() || is<GhostSetReal>();
    }
    [[nodiscard]] bool ends_subsequence() const { return is<DelGhost>() || is<GhostSetNextReal>(); }

    /// About what the engine would put on the wire, which decides where a bundle is cut (CHAN-3).
    [[nodiscard]] std::size_t wire_size() const;

    template <class Self>
    static auto fields(Self& self) {
        return std::tie(self.entity, self.space, self.body, self.effort, self.tag);
    }
};

/// Who a message on an addressed channel is for, at a CellApp.
enum class MessageClass : std::uint8_t { ghost_only, real_only, other };
MessageClass class_of(const Message& message);

}  // namespace ghostsim::bigworld
