#pragma once

#include <map>
#include <optional>
#include <utility>
#include <vector>

#include <ghostsim/model/bigworld/roster.hpp>
#include <ghostsim/model/lists.hpp>

namespace ghostsim::bigworld {

/// How boldly one cut moves (MGR-8).
struct Aggression {
    /// In millionths.
    std::int64_t share = 1'000'000;
    std::optional<Side> last_shrunk;
};

struct ManagedSpace {
    /// With every cut where it is meant to be once cells are confirmed, and while none retires.
    PartitionTree tree;
    std::vector<NodeId> unconfirmed;
    std::vector<NodeId> retiring;
    /// Those of them whose cuts still move in steps (MGR-7).
    std::vector<NodeId> shrinking;
    /// The retiring cells that last reported no entities.
    std::vector<NodeId> empty;
    /// CellApps that had a cell here, for FIX-19.
    std::vector<NodeId> former;
    Shared<Geometry> published;
    /// A cell was removed since then.
    bool is_published_stale = false;
    bool is_shut_down = false;
    /// MGR-14
    bool has_had_entities = false;
    /// By the first cell above each cut.
    std::map<NodeId, Aggression> aggressions;
};

/// What a CellApp last said of its load (MGR-6). Kept only while load decides anything.
struct LoadReport {
    Load load = 0;
    Load smoothed = 0;
    std::vector<CellBounds> bounds;

    /// Null without a cell there.
    [[nodiscard]] const CellBounds* bounds_in(SpaceId space) const {
        return find_by(bounds, &CellBounds::space, space);
    }
};

/// One death, while the survivors have yet to acknowledge it (DEATH-8).
struct Barrier {
    NodeId dead = no_node;
    /// For the BaseAppMgr.
    Message notice;
    std::vector<NodeId> awaiting;
    sim::Untracked<Time> deadline;
};

/// A request that the manager has passed on to a CellApp, which has not answered it.
struct Placing {
    NodeId app = no_node;
    Shared<Creation> creation;
};

/// The CellAppMgr, which decides each space's cells and which CellApps are dead.
struct Manager {
    enum class Phase : std::uint8_t {
        running,
        recovering,
        stopping_cells,
        stopping_bases,
        stopped
    };

    AddressedChannels channels;
    Roster roster;
    Phase phase = Phase::running;
    /// By SpaceId.
    std::vector<ManagedSpace> spaces;
    /// By entity and request.
    std::multimap<std::pair<EntityId, std::uint32_t>, Placing> placings;
    std::vector<Barrier> barriers;
    DeathNumber last_death = 0;
    /// By EntityId, for a new CellApp's Base mailboxes.
    std::vector<NodeId> base_homes;
    /// Those that are admitted, each with whoever may still take its name for a dead process's.
    std::map<NodeId, std::vector<NodeId>> newcomers;
    std::vector<NodeId> retiring_apps;
    /// Those of them that have been told to exit.
    std::vector<NodeId> dismissed;
    std::map<NodeId, LoadReport> loads;
    /// Load moves no more borders and cells.
    bool is_frozen = false;
    /// The last round of balancing changed something.
    bool is_rebalancing = false;
    /// The CellApps that have yet to stop for a shutdown.
    std::vector<NodeId> still_ticking;
    /// What they have told a manager that recovers, first come first.
    std::vector<std::pair<NodeId, std::vector<RecoveredCell>>> recovered;

    /// A CellApp that has not reported has no load.
    [[nodiscard]] const LoadReport& report_of(NodeId app) const {
        static const LoadReport none;
        const auto found = loads.find(app);
        return found == loads.end() ? none : found->second;
    }
};

}  // namespace ghostsim::bigworld
