#pragma once

#include <string>
#include <vector>

#include <ghostsim/traces/map/ground.hpp>
#include <ghostsim/traces/render.hpp>

namespace ghostsim::traces::map {

/// As dot or as text. Throws InputError for another format, or if the options select nothing
/// sensible.
Picture draw(const Trace& trace, const RenderOptions& options, Format format);

/// `grounds` are those of the subject's spaces.
std::string to_dot(const Subject& subject, const std::vector<Ground>& grounds);
std::string to_text(const Subject& subject, const std::vector<Ground>& grounds);

}  // namespace ghostsim::traces::map
