#pragma once

#include <string>

#include <ghostsim/traces/sequence/focus.hpp>

namespace ghostsim::traces::sequence {

/// Every fact in focus, unfolded, as Chrome trace JSON for Perfetto. Throws InputError.
std::string to_chrome_json(const Focus& focus);

}  // namespace ghostsim::traces::sequence
