#pragma once

#include <cstddef>
#include <filesystem>
#include <string>

#include <ghostsim/model/protocol.hpp>
#include <ghostsim/scenarios/format/json.hpp>
#include <ghostsim/scenarios/known_file.hpp>

// What scenarios and lists of known findings have in common. Each throws InputError.

namespace ghostsim::scenarios::format {

std::string read_file(const std::filesystem::path& file);

/// Call this first: a newer format explains any key that we do not know.
void check_version(const Json& root);

/// An index into Protocol::switches.
std::size_t read_mutant(const Json& json, const Protocol& protocol);

/// Adds what the object lists.
void read_known(const Json& root, const Protocol& protocol, KnownFindings& known);

}  // namespace ghostsim::scenarios::format
