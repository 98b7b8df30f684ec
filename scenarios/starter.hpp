#pragma once

#include <string>
#include <string_view>

#include <ghostsim/model/protocol.hpp>

// What helps with writing a scenario.

namespace ghostsim::scenarios {

/// A folder's scenarios never include a file whose name ends like this.
inline constexpr std::string_view schema_ending = ".schema.json";

/// A JSON Schema (draft 7) of scenario files, for the protocols that this program has.
std::string scenario_schema();

/// A short scenario with comments, which passes.
std::string starter_scenario(const Protocol& protocol);

/// The same scenario with `$schema` as its first key.
std::string with_schema(std::string scenario, std::string_view schema_file);

}  // namespace ghostsim::scenarios
