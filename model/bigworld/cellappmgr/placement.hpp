#pragma once

#include <ghostsim/model/bigworld/cellappmgr/state.hpp>

// Finding a CellApp for a new real, by its position.
namespace ghostsim::bigworld {

void place_entity(Manager& manager, const Shared<Creation>& creation, const Context& context);
/// Passes a CellApp's answer on to the Base.
void on_placed(Manager& manager, const Message& reply, const Context& context);
/// FIX-43
void find_restore_target(Manager& manager, NodeId base, const Message& request,
                         const Context& context);

}  // namespace ghostsim::bigworld
