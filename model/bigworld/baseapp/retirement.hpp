#pragma once

#include <ghostsim/model/bigworld/baseapp/state.hpp>

// A retiring BaseApp hands its Bases over (BASE-33 to BASE-39).
namespace ghostsim::bigworld {

/// At each tick. It ends the process once all is handed over.
void advance_retirement(BaseApp& app, const Context& context);
/// It can run scripts.
void onload_base(BaseApp& app, EntityId entity, const BackupBaseEntity& offload,
                 const Context& context);

void on_offload_acknowledged(const BaseTurn& turn, NodeId from);

/// What still comes for a Base that has left.
void forward_to_heir(const BaseTurn& turn, NodeId source, const Message& message);
void redirect_real(const BaseTurn& turn, NodeId host, const Packet& packet);

}  // namespace ghostsim::bigworld
