#pragma once

#include <ghostsim/model/bigworld/cellapp/turn.hpp>

// The real's own controllers: timers and walks (CTL-1 to CTL-3).

namespace ghostsim::bigworld {

/// Ghost controllers count too.
bool has_room_for_controller(const Turn& turn, const Entity& entity);

void add_timer(Turn& turn, Entity& entity, Duration after, Duration every);
/// Those of a restored real are armed anew.
void report_timers(const Turn& turn, const Entity& entity);
void cancel_timers(Turn& turn, Entity& entity);

/// It can run scripts.
void fire_due_timers(Turn& turn, Entity& entity);

/// One tick's step.
void advance_walk(Turn& turn, Entity& entity);

/// What keeps the real's controllers from rest, if anything.
std::optional<std::string_view> pending_controller(const RealPart& real, Tick now);

}  // namespace ghostsim::bigworld
