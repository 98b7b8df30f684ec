#pragma once

#include <string>
#include <string_view>

#include <ghostsim/scenarios/shrink/shrink_file.hpp>

namespace ghostsim::report {

/// The sizes before and after, and what the result needs. `program` is what the user types to start
/// ghostsim.
std::string shrink_text(const scenarios::ShrunkFile& shrunk, std::string_view program);

std::string shrink_json(const scenarios::ShrunkFile& shrunk);

}  // namespace ghostsim::report
