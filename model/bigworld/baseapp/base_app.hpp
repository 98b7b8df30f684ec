#pragma once

#include <optional>

#include <ghostsim/model/bigworld/baseapp/state.hpp>

// A BaseApp from the outside. Every event enters through one of these.
namespace ghostsim::bigworld {

void start(BaseApp& app, const Context& context);
/// Makes the Bases of the listed entities, each of which asks for its cell entity.
void create_entities(BaseApp& app, const Context& context);
void on_packet(BaseApp& app, NodeId from, const Packet& packet, const Context& context);
void on_timer(BaseApp& app, Timer timer, const Context& context);
void flush(BaseApp& app, const Context& context);
Refusal perform(BaseApp& app, const Action& action, const Context& context);
std::optional<PendingWork> pending_work(const BaseApp& app, NodeId self, const Holds& holds);

}  // namespace ghostsim::bigworld
