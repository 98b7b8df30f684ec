#include <array>
#include <cerrno>
#include <fstream>
#include <system_error>

#include <fmt/format.h>

#include <ghostsim/model/input_error.hpp>
#include <ghostsim/scenarios/format/choices.hpp>
#include <ghostsim/scenarios/format/file_parts.hpp>
#include <ghostsim/scenarios/format/limits.hpp>
#include <ghostsim/scenarios/format/quantities.hpp>

namespace ghostsim::scenarios::format {

std::string read_file(const std::filesystem::path& file) {
    std::error_code ignored;
    if (std::filesystem::is_directory(file, ignored)) {
        throw InputError(fmt::format("{}: this is a folder, not a file", file.string()));
    }
    std::ifstream stream(file, std::ios::binary);
    std::string text;
    std::array<char, 4096> block{};
    while (stream) {
        stream.read(block.data(), block.size());
        text.append(block.data(), stream.gcount());
        if (text.size() > file_megabytes_max << 20U) {
            throw InputError(fmt::format("{}: the file is larger than {} MB", file.string(),
                                         file_megabytes_max));
        }
    }
    if (!stream.eof()) {
        const std::string cause = std::generic_category().message(errno);
        throw InputError(fmt::format("{}: cannot read the file: {}", file.string(), cause));
    }
    return text;
}

void check_version(const Json& root) {
    const Json* version = root.find("format");
    if (version != nullptr && read_signed(*version, 1, INT32_MAX) > format_version) {
        version->fail(
            fmt::format("format {} is newer than this version of ghostsim, which reads {}",
                        version->scalar, format_version));
    }
}

std::size_t read_mutant(const Json& json, const Protocol& protocol) {
    const std::string name = folded(json.text());
    std::vector<std::string_view> spellings;
    for (std::size_t index = 0; index < protocol.switches.size(); ++index) {
        const SwitchInfo& info = protocol.switches[index];
        if (name == folded(info.mutant) || name == folded(info.id) ||
            (!name.empty() && name == folded(info.alias))) {
            return index;
        }
        spellings.insert(spellings.end(), {info.mutant, info.id});
    }
    fail_unknown(json, "mutant", json.text(), spellings);
}

}  // namespace ghostsim::scenarios::format
