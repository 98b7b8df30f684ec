#pragma once

#include <ghostsim/model/bigworld/cellappmgr/state.hpp>

// Load balancing (MGR-6 to MGR-9).
namespace ghostsim::bigworld {

void on_load_report(Manager& manager, NodeId app, const InformOfLoad& report);
/// Moves each cut into its busier side. The round that follows publishes it.
void balance_cuts(Manager& manager, const Context& context);
/// Gives an overloaded group of CellApps another, or takes one from an idle group.
void balance_apps(Manager& manager, const Context& context);

}  // namespace ghostsim::bigworld
