#pragma once

#include <ghostsim/scenarios/format/read.hpp>

// The steps that befall a whole process.
namespace ghostsim::scenarios::format {

/// A bare name, or an object with only `node`.
NodeId read_lone_node(const Json& json, const StepContext& context);

template <class What>
Action read_node_only(const Json& json, StepContext& context) {
    return What{read_lone_node(json, context)};
}

Action read_crash(const Json& json, StepContext& context);
Action read_slow(const Json& json, StepContext& context);
Action read_drift(const Json& json, StepContext& context);
Action read_shut_down_server(const Json& json, StepContext& context);

}  // namespace ghostsim::scenarios::format
