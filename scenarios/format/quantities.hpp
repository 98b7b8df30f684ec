#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <string_view>

#include <ghostsim/model/geometry.hpp>
#include <ghostsim/model/protocol.hpp>
#include <ghostsim/scenarios/format/json.hpp>
#include <ghostsim/scenarios/format/limits.hpp>
#include <ghostsim/sim/random.hpp>

// Numbers and their units, read and written. Every reader fails on a value out of its range.

namespace ghostsim::scenarios::format {

bool read_flag(const Json& json);
bool read_flag_or(const Json& object, std::string_view key, bool fallback);

std::int64_t read_signed(const Json& json, std::int64_t least, std::int64_t most);
std::uint64_t read_unsigned(const Json& json, std::uint64_t least = 0,
                            std::uint64_t most = UINT64_MAX);

/// For the types that are narrower than 64 bits.
template <class Integer>
Integer read_integer(const Json& json, Integer least = std::numeric_limits<Integer>::min(),
                     Integer most = std::numeric_limits<Integer>::max()) {
    return static_cast<Integer>(read_signed(json, least, most));
}

Duration read_duration(const Json& json, Duration least = {}, Duration most = duration_max);
Distance read_distance(const Json& json, Distance least = 0, Distance most = distance_max);
Distance read_coordinate(const Json& json);
Distance read_speed(const Json& json, Distance least);
Point read_point(const Json& json);
std::int64_t read_millionths(const Json& json, std::int64_t least = 0,
                             std::int64_t most = sim::Chance::certain);

/// The items of a list that must have this many. `shape` is like "[x, z]".
std::span<const Json* const> read_tuple(const Json& json, std::size_t size, std::string_view shape);

/// In the largest unit that is exact.
std::string duration_text(Duration duration);
std::string point_text(Point point);
std::string millionths_text(std::int64_t millionths);
std::string option_text(std::int64_t value, OptionKind kind);

}  // namespace ghostsim::scenarios::format
