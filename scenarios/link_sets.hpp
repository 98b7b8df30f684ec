#pragma once

#include <ghostsim/model/ids.hpp>
#include <ghostsim/sim/faults.hpp>

// For those who write steps: the generator, the explorer and the shrinker.
namespace ghostsim::scenarios {

inline sim::NodeSet only(NodeId node) {
    return {.nodes = {node}};
}

inline sim::LinkSet only(sim::Link link) {
    return {only(link.from), only(link.to)};
}

inline sim::LinkSet every_link() {
    return {{.is_everyone = true}, {.is_everyone = true}};
}

}  // namespace ghostsim::scenarios
