#pragma once

#include <map>
#include <utility>
#include <vector>

#include <ghostsim/model/bigworld/roster.hpp>

namespace ghostsim::bigworld {

/// What the BaseAppMgr knows of one BaseApp.
struct ManagedBaseApp {
    enum class Phase : std::uint8_t { running, retiring, offloading, dismissed };

    Phase phase = Phase::running;
    /// The one that a restore would go by, if any, and the one that is being filled (BASE-29).
    Shared<BackupHash> hash;
    Shared<BackupHash> next_hash;
    /// A holder of the frozen hash has died, so some Bases have no backup.
    bool has_lost_holder = false;
    /// Its silence has been reported, and not acted on (FIX-53).
    bool is_waited_for = false;
};

/// The BaseAppMgr, which hands out backup hashes and decides which BaseApps are dead.
struct BaseManager {
    enum class Phase : std::uint8_t { running, warned, stopping, stopped };

    AddressedChannels channels;
    Roster roster;
    Phase phase = Phase::running;
    std::map<NodeId, ManagedBaseApp> apps;
    std::uint32_t last_hash = 0;
    /// By EntityId: each Base's first BaseApp, followed through the deaths since.
    std::vector<NodeId> homes;
    /// Of the BaseApps, and of those that the CellAppMgr has announced.
    DeathNumber last_death = 0;
    DeathNumber last_cell_death = 0;

    /// The deaths that wait for the roll, the BaseApps yet to answer, and their answers (FIX-49).
    std::vector<HandleBaseAppDeath> unannounced;
    std::vector<NodeId> unheard;
    Roll roll;
    /// One of those deaths was no retirement, so restored Bases may lack backups.
    bool is_recovering = false;
    DeathNumber last_settled = 0;

    /// By new CellApp: the BaseApps that have yet to acknowledge it.
    std::map<std::pair<NodeId, Incarnation>, std::vector<NodeId>> births;
    /// The BaseApps that have yet to save their Bases for a shutdown.
    std::vector<NodeId> still_saving;
};

inline void post_to_base_apps(BaseManager& manager, const Message& message,
                              const Context& context) {
    for (const auto& [app, known] : manager.apps) {
        manager.channels.post(app, message, context);
    }
}

}  // namespace ghostsim::bigworld
