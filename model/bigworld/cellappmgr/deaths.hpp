#pragma once

#include <ghostsim/model/bigworld/cellappmgr/state.hpp>

// The manager's part in a CellApp's death (DEATH-6 to DEATH-9), and in admitting its successor.
namespace ghostsim::bigworld {

void declare_dead(Manager& manager, NodeId dead, std::string_view why, const Context& context);
void on_base_app_death(Manager& manager, HandleBaseAppDeath notice, const Context& context);
void on_base_app_birth(Manager& manager, const HandleBirth& birth, const Context& context);
void on_birth_ack(Manager& manager, NodeId from, const AckBirth& ack, const Context& context);
void on_death_ack(Manager& manager, NodeId from, NodeId dead, const Context& context);
/// Ends the oldest barrier, whoever has yet to acknowledge.
void time_out_barrier(Manager& manager, const Context& context);

/// Does nothing while a death is being dealt with; the CellApp asks again at its next tick.
void admit(Manager& manager, NodeId app, Incarnation incarnation, const Context& context);

}  // namespace ghostsim::bigworld
