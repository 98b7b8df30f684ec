#pragma once

#include <string>

#include <ghostsim/traces/render.hpp>
#include <ghostsim/traces/trace.hpp>

namespace ghostsim::traces::page {

/// All that the script shows, as the JSON that script/data.js describes. Throws InputError.
std::string data_of(const Trace& trace, const RenderOptions& options);

}  // namespace ghostsim::traces::page
