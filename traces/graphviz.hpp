#pragma once

#include <string>
#include <string_view>

namespace ghostsim::traces {

/// The picture that Graphviz's `dot` makes of the graph, in a format such as "svg". Throws
/// InputError if `dot` is missing or fails.
std::string run_graphviz(std::string_view graph, std::string_view format);

}  // namespace ghostsim::traces
