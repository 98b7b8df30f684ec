#pragma once

#include <cstdint>

namespace ghostsim::sim {

/// Only work keeps the world from rest.
enum class Effort : std::uint8_t { work, housekeeping };

}  // namespace ghostsim::sim
