#pragma once

#include <optional>

#include <ghostsim/model/bigworld/baseappmgr/state.hpp>

// The BaseAppMgr from the outside. Every event enters through one of these.
namespace ghostsim::bigworld {

void start(BaseManager& manager, const Context& context);
/// The first hashes go out once the Bases exist, so that each has a backup when the steps begin.
void create_entities(BaseManager& manager, const Context& context);
void on_packet(BaseManager& manager, NodeId from, const Packet& packet, const Context& context);
void on_timer(BaseManager& manager, Timer timer, const Context& context);
void flush(BaseManager& manager, const Context& context);
Refusal perform(BaseManager& manager, const Action& action, const Context& context);
std::optional<PendingWork> pending_work(const BaseManager& manager, NodeId self,
                                        const Holds& holds);

}  // namespace ghostsim::bigworld
