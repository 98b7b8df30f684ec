#pragma once

#include <string>

#include <ghostsim/model/fact.hpp>

namespace ghostsim::traces {

/// The fact in a server programmer's words, without its time: "B takes over hero from A".
std::string sentence(const Fact& fact, const Names& names);

}  // namespace ghostsim::traces
