#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>

#include <ghostsim/model/geometry.hpp>
#include <ghostsim/model/ids.hpp>

// All far above real use. They turn a slip of the keyboard into a message, not a hang.

namespace ghostsim::scenarios::format {

inline constexpr std::int64_t format_version = 1;

inline constexpr std::size_t file_megabytes_max = 64;
inline constexpr std::size_t values_max = 4'000'000;
inline constexpr std::uint32_t depth_max = 256;

/// Up to here a double holds every millimetre.
inline constexpr Distance distance_max = 1'000'000'000'000 * metre;
inline constexpr Duration duration_max = std::chrono::hours(24);

/// What is put off stays put off, and must arrive while the world is still waited for.
inline constexpr Duration lag_max = std::chrono::seconds(60);

/// In millionths. A clock never stands still.
inline constexpr std::int64_t drift_max = 500'000;

inline constexpr std::size_t apps_max = 1024;
inline constexpr std::size_t cells_max = 100'000;
inline constexpr std::size_t properties_max = UINT16_MAX;
inline constexpr std::uint32_t walkers_max = 1'000'000;
inline constexpr std::size_t clients_max = 200'000;
inline constexpr std::uint32_t packets_max = 1'000'000'000;

/// The properties and methods of all entities together.
inline constexpr std::uint64_t declarations_max = 10'000'000;
inline constexpr std::uint64_t declared_megabytes_max = 1024;

inline constexpr std::chrono::days waits_max{7};
/// The waits times the entities and CellApps.
inline constexpr std::uint64_t entity_seconds_max = 1'000'000'000;

inline constexpr std::int64_t assets_max = 1'000'000'000;

}  // namespace ghostsim::scenarios::format
