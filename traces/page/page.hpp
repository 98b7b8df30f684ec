#pragma once

#include <string>

#include <ghostsim/traces/render.hpp>
#include <ghostsim/traces/trace.hpp>

namespace ghostsim::traces::page {

/// One HTML file that needs no other, and no network. See docs/viewer.md. Throws InputError.
std::string to_html(const Trace& trace, const RenderOptions& options);

}  // namespace ghostsim::traces::page
