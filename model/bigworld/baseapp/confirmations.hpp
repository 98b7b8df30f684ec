#pragma once

#include <vector>

#include <ghostsim/model/bigworld/baseapp/state.hpp>

// Waiting until others have got what was sent to them. Whatever waited can run scripts.
namespace ghostsim::bigworld {

/// Those that are not known to be dead.
std::vector<NodeId> other_base_apps(const BaseApp& app, const Context& context);

/// With nobody to wait for, it is carried out at once.
void await_confirmation(BaseApp& app, Confirmation confirmation, const Context& context);
/// Without a request, `from` has died and will answer none.
void on_confirmed(BaseApp& app, NodeId from, std::optional<std::uint32_t> request,
                  const Context& context);

}  // namespace ghostsim::bigworld
