#pragma once

#include <ghostsim/model/bigworld/cellappmgr/state.hpp>

// Ending one CellApp, or the whole server, in good order (MGR-12, MGR-13).
namespace ghostsim::bigworld {

Refusal retire_app(Manager& manager, NodeId app, const Context& context);
/// Retires what cells it now can, and dismisses each CellApp that has none left.
void advance_retirements(Manager& manager, const Context& context);
/// Whether that would do anything.
bool can_advance_retirements(const Manager& manager);

/// Does nothing if one has begun.
void begin_shutdown(Manager& manager, std::string_view why, const Context& context);
/// A CellApp has stopped ticking or died, or the BaseAppMgr has done its part.
void note_stopped(Manager& manager, NodeId node, const Context& context);

}  // namespace ghostsim::bigworld
