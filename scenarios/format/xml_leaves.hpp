#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace ghostsim::scenarios::format {

/// An element with no others inside, or an attribute.
struct XmlLeaf {
    /// Below the root, as in "cellApp/ghostDistance" or "cellApp/@name".
    std::string path;
    /// Without comments, and without the space around it.
    std::string text;
    std::uint32_t line = 0;
    /// The name of the outermost element on its path that repeats an earlier one, if any does.
    std::string repeated;
};

/// In the file's order. Throws InputError with the file, the line and the cause.
std::vector<XmlLeaf> read_xml_leaves(const std::string& file);

}  // namespace ghostsim::scenarios::format
