#pragma once

#include <string_view>

#include <ghostsim/model/bigworld/baseapp/state.hpp>

// What scripts and steps can do on a Base. Any of these may destroy any Base.
namespace ghostsim::bigworld {

void run_callback(const BaseTurn& turn, std::string_view name);
/// A call has reached the Base, which runs it or passes it on (BASE-8).
void receive_call(const BaseTurn& turn, const MethodCall& call);
Refusal perform_on_base(BaseApp& app, const Action& action, const Context& context);

}  // namespace ghostsim::bigworld
