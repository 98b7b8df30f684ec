#include <algorithm>
#include <array>
#include <cctype>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ghostsim/model/ids.hpp>
#include <ghostsim/model/input_error.hpp>
#include <ghostsim/traces/picture_format.hpp>

namespace ghostsim::traces {
namespace {

constexpr auto extensions =
    std::to_array<std::string_view>({"dot", "svg", "png", "mmd", "txt", "json", "html"});

}  // namespace

std::string_view extension_of(Format format) {
    return extensions.at(index_of(format));
}

Format format_with_extension(std::string_view extension) {
    const auto* const found = std::ranges::find(extensions, extension);
    if (found == extensions.end()) {
        throw InputError(fmt::format("there is no format \"{}\"; there are {}", extension,
                                     fmt::join(extensions, ", ")));
    }
    return static_cast<Format>(found - extensions.begin());
}

Format format_of(const std::filesystem::path& file) {
    if (file == "/dev/stdout") {
        return Format::dot;
    }
    std::string extension = file.extension().string().erase(0, 1);
    std::ranges::transform(extension, extension.begin(), [](unsigned char letter) {
        return static_cast<char>(std::tolower(letter));
    });
    if (std::ranges::count(extensions, extension) == 0) {
        throw InputError(fmt::format("cannot draw {}: the name must end in one of .{}",
                                     file.string(), fmt::join(extensions, ", .")));
    }
    return format_with_extension(extension);
}

}  // namespace ghostsim::traces
