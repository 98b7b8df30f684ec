#pragma once

#include <optional>

#include <ghostsim/model/bigworld/cellappmgr/state.hpp>

// The CellAppMgr from the outside. Every event enters through one of these.
namespace ghostsim::bigworld {

/// The first adds the listed cells, and any later one recovers them.
void start(Manager& manager, const Context& context);

/// Has the listed entities without a Base created.
void create_entities(Manager& manager, const Context& context);

void on_packet(Manager& manager, NodeId from, const Packet& packet, const Context& context);
void on_timer(Manager& manager, Timer timer, const Context& context);
void flush(Manager& manager, const Context& context);
Refusal perform(Manager& manager, const Action& action, const Context& context);

/// Whether the next round of load balancing moves a removal on.
bool has_round_to_run(const Manager& manager);
std::optional<PendingWork> pending_work(const Manager& manager, NodeId self, const Holds& holds);

}  // namespace ghostsim::bigworld
