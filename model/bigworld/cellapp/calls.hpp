#pragma once

#include <ghostsim/model/bigworld/cellapp/turn.hpp>

// Method calls on a CellApp (BASE-8, BASE-11). Both can run scripts.
namespace ghostsim::bigworld {

/// `as_real` is the entity, if the caller may treat it as a real here (CB-3).
Refusal start_call(Turn& turn, const action::Call& call, Entity* as_real);
/// A call has reached the real, which runs it or passes it on.
void receive_call(Turn& turn, Entity& entity, const MethodCall& call);

}  // namespace ghostsim::bigworld
