#pragma once

#include <ghostsim/model/bigworld/baseappmgr/state.hpp>

// BaseApps that die, and those that take their names (BASE-30).
namespace ghostsim::bigworld {

void declare_dead(BaseManager& manager, NodeId dead, std::string_view why, const Context& context);
void on_silence(BaseManager& manager, NodeId silent, const Context& context);
void on_roll_call(BaseManager& manager, NodeId from, const RollCall& answer,
                  const Context& context);
void admit(BaseManager& manager, NodeId app, Incarnation incarnation, const Context& context);

}  // namespace ghostsim::bigworld
