#pragma once

#include <optional>

#include <ghostsim/model/bigworld/cellapp/state.hpp>

// A CellApp from the outside. Every event enters through one of these.

namespace ghostsim::bigworld {

void start(CellApp& app, const Context& context);
void on_packet(CellApp& app, NodeId from, const Packet& packet, const Context& context);
void on_timer(CellApp& app, Timer timer, const Context& context);
void flush(CellApp& app, const Context& context);
Refusal perform(CellApp& app, const Action& action, const Context& context);

struct RestQuery {
    NodeId self;
    Time now;
    const Settings& settings;
    Holds holds;
};

/// Apart from the condemned channels, which only their Bases can tell about.
std::optional<PendingWork> pending_work(const CellApp& app, const RestQuery& query);

}  // namespace ghostsim::bigworld
