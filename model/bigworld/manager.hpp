#pragma once

#include <optional>
#include <vector>

#include <ghostsim/model/bigworld/mercury/addressed_channels.hpp>

namespace ghostsim::bigworld {

struct ManagedSpace {
    /// With every cut where it is meant to be once cells are confirmed, and while none retires.
    PartitionTree tree;
    std::vector<NodeId> unconfirmed;
    std::vector<NodeId> retiring;
    /// The retiring cells that last reported no entities.
    std::vector<NodeId> empty;
    /// CellApps that had a cell here, for FIX-19.
    std::vector<NodeId> former;
    Shared<Geometry> published;
    /// A cell was removed since then.
    bool is_published_stale = false;
    bool is_shut_down = false;
};

/// The CellAppMgr, which decides each space's cells.
struct Manager {
    AddressedChannels channels;
    /// By SpaceId.
    std::vector<ManagedSpace> spaces;
};

/// Adds the listed cells.
void start(Manager& manager, const Context& context);

/// Has the listed entities without a Base created.
void create_entities(Manager& manager, const Context& context);

void on_packet(Manager& manager, NodeId from, const Packet& packet, const Context& context);
void on_timer(Manager& manager, Timer timer, const Context& context);
void flush(Manager& manager, const Context& context);
Refusal perform(Manager& manager, const Action& action, const Context& context);

/// Whether the next round of load balancing moves a removal on.
bool has_round_to_run(const Manager& manager);
std::optional<PendingWork> pending_work(const Manager& manager, NodeId self, const Holds& holds);

}  // namespace ghostsim::bigworld
