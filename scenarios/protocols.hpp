#pragma once

#include <span>

#include <ghostsim/model/protocol.hpp>

namespace ghostsim::scenarios {

/// The protocols that a scenario can name. The first is the default.
std::span<const Protocol* const> all_protocols();

}  // namespace ghostsim::scenarios
