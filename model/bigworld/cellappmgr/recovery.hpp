#pragma once

#include <ghostsim/model/bigworld/cellappmgr/state.hpp>

// A restarted manager rebuilds its state from what the CellApps tell it (MGR-16).
namespace ghostsim::bigworld {

void begin_recovery(Manager& manager, const Context& context);
/// Returns whether the datagram was the recovery's to deal with.
bool recover_from(Manager& manager, NodeId from, const Packet& packet, const Context& context);
void end_recovery(Manager& manager, const Context& context);

}  // namespace ghostsim::bigworld
