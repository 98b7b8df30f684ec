#pragma once

#include <ghostsim/model/bigworld/cellapp/turn.hpp>

// Following a Base to another BaseApp (BASE-32, BASE-36).
namespace ghostsim::bigworld {

void on_base_offloaded(Turn& turn, Entity& entity, const OnBaseOffloaded& news);
/// Returns whether the message was such news, and nothing but a condemned channel is left here.
bool repoint_condemned(Turn& turn, const Message& message);
/// FIX-55
void on_farewell(Turn& turn, NodeId from, const Confirm& farewell);

/// These two can run scripts.
void on_base_app_death(Turn& turn, const HandleBaseAppDeath& notice);
/// FIX-49, once no real is on its way.
void answer_roll(Turn& turn, const Roll& roll);

/// Points Base mailboxes past the BaseApps that are about to exit (FIX-55).
void follow_farewells(CellApp& app);

}  // namespace ghostsim::bigworld
