#pragma once

#include <ghostsim/model/bigworld/baseapp/state.hpp>

// A BaseApp as one of the cluster's processes. Both can run scripts, or end the process.
namespace ghostsim::bigworld {

/// For a message that is about no one Base.
void on_process_message(BaseApp& app, NodeId from, const Message& message, const Context& context);
/// At each tick: backups, retirement and shutdown.
void tick_process(BaseApp& app, const Context& context);

}  // namespace ghostsim::bigworld
