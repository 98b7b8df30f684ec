#pragma once

#include <ghostsim/model/world_spec.hpp>
#include <ghostsim/scenarios/fuzz/dice.hpp>
#include <ghostsim/scenarios/fuzz/fault_kinds.hpp>

// The kinds of fault that a generated run has, and a cluster to suit them.
namespace ghostsim::scenarios {

inline constexpr const char* cell_app_timeout_option = "cellAppMgr/cellAppTimeout";
inline constexpr const char* base_app_timeout_option = "baseAppMgr/baseAppTimeout";

/// Some of those allowed. Most runs get none but the network's, since those find more in a second.
FaultKinds random_fault_kinds(FaultKinds allowed, Dice& dice);
std::uint8_t random_base_app_count(FaultKinds kinds, Dice& dice);
/// Timeouts, backups and balancing.
void add_cluster_options(WorldSpec& world, FaultKinds kinds, Dice& dice);

}  // namespace ghostsim::scenarios
