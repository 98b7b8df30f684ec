#pragma once

#include <ghostsim/model/bigworld/baseapp/state.hpp>

// Taking over the Bases of a BaseApp that has died (BASE-31). All of these can run scripts.
namespace ghostsim::bigworld {

void on_base_app_death(BaseApp& app, const HandleBaseAppDeath& notice, const Context& context);
/// BASE-35
void on_fallback_copy(BaseApp& app, EntityId entity, const BackupBaseEntity& copy,
                      const Context& context);

// FIX-49
void on_survivor_marker(BaseApp& app, NodeId from, DeathNumber number, const Context& context);
void on_end_of_roll_call(BaseApp& app, const EndRollCall& end, const Context& context);

}  // namespace ghostsim::bigworld
