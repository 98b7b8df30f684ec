#include <array>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>
#include <vector>

#include <ghostsim/tests/support/catch.hpp>
#include <ghostsim/tests/tools/sandbox.hpp>

namespace ghostsim::tests {
namespace {

namespace fs = std::filesystem;

constexpr auto checked_folders = std::to_array<std::string_view>(
    {"sim", "model", "properties", "traces", "scenarios", "tools", "api"});

/// A file's top folder. Within model/, that is the vocabulary, and each subfolder is a protocol,
/// but for the kit that protocols may be built from. The installed headers are a layer too.
std::string layer_of(const fs::path& file) {
    const std::vector<fs::path> parts(file.begin(), file.end());
    if (parts.size() == 1 || parts[0] == "detail" || (parts[0] == "api" && parts[1] == "include")) {
        return "installed";
    }
    return (parts.at(0) == "model" && parts.size() > 2 ? parts[0] / parts[1] : parts[0]).string();
}

bool may_include(const std::string& layer, const std::string& other) {
    if (layer == "api") {
        return other != "tests";
    }
    if (layer == "installed" || other == "installed" || other == "api") {
        return other == layer;
    }
    if (other == layer || other == "sim") {
        return true;
    }
    if (layer == "tools") {
        return other != "tests";
    }
    if (layer == "scenarios") {
        return other != "tests" && other != "tools";
    }
    return (layer != "sim" && other == "model") ||
           (layer.starts_with("model/") && other == "model/kit");
}

/// The file of ours that a line of `file` includes, from the top of the repository; or nothing.
fs::path included_by(std::string line, const fs::path& file) {
    constexpr std::string_view ours = "#include<ghostsim/";
    constexpr std::string_view relative = "#include\"";
    std::erase_if(line, [](char letter) { return letter == ' ' || letter == '\t'; });
    const auto name_after = [&](std::string_view start) {
        return fs::path(
            line.substr(start.size(), line.find_first_of(">\"", start.size()) - start.size()));
    };
    if (line.starts_with(ours)) {
        return name_after(ours).lexically_normal();
    }
    if (line.starts_with(relative)) {
        const fs::path name = name_after(relative);
        return name.string().starts_with("ghostsim/")
                   ? name.lexically_relative("ghostsim")
                   : (file.parent_path() / name).lexically_normal();
    }
    return {};
}

struct Survey {
    int includes = 0;
    std::vector<std::string> wrong;

    void add(const fs::path& root, const fs::path& file) {
        std::ifstream in(root / file);
        for (std::string line; std::getline(in, line);) {
            if (const fs::path target = included_by(line, file); !target.empty()) {
                ++includes;
                if (!may_include(layer_of(file), layer_of(target))) {
                    wrong.push_back(file.string() + " includes " + target.string());
                }
            }
        }
    }
};

Survey survey_of(const fs::path& root) {
    Survey survey;
    for (const std::string_view folder : checked_folders) {
        for (const auto& entry : fs::recursive_directory_iterator(root / folder)) {
            const fs::path& file = entry.path();
            if (file.extension() == ".hpp" || file.extension() == ".cpp") {
                survey.add(root, file.lexically_relative(root));
            }
        }
    }
    return survey;
}

std::vector<std::string> wrong_includes_in(const std::string& file, const std::string& line) {
    const Sandbox sandbox;
    for (const std::string_view folder : checked_folders) {
        fs::create_directory(sandbox.folder() / folder);
    }
    sandbox.write(file, "#include <vector>\n" + line + "\n");
    return survey_of(sandbox.folder()).wrong;
}

TEST_CASE("no include points the wrong way between folders") {
    const Survey survey = survey_of(GHOSTSIM_SOURCE_DIR);
    CHECK(survey.includes > 100);
    CAPTURE(survey.wrong);
    CHECK(survey.wrong.empty());
}

TEST_CASE("an include that points the wrong way is found") {
    const auto [file, target] = GENERATE(table<std::string, std::string>({
        {"sim/a.hpp", "model/ids.hpp"},
        {"model/a.hpp", "model/bigworld/names.hpp"},
        {"model/bigworld/cell/a.cpp", "model/epoch/node.hpp"},
        {"model/bigworld/a.cpp", "properties/judge.hpp"},
        {"properties/a.cpp", "model/bigworld/names.hpp"},
        {"properties/a.cpp", "traces/sentence.hpp"},
        {"traces/a.cpp", "scenarios/scenario.hpp"},
        {"scenarios/report/a.cpp", "tools/cli/commands.hpp"},
        {"tools/cli/a.cpp", "tests/support/catch.hpp"},
        {"tools/cli/a.cpp", "api/node.hpp"},
        {"scenarios/a.cpp", "ghostsim.hpp"},
        {"api/include/ghostsim/a.hpp", "sim/time.hpp"},
        {"api/include/ghostsim/a.hpp", "api/node.hpp"},
    }));
    const std::vector expected{file + " includes " + target};
    const fs::path relative = fs::path(target).lexically_relative(fs::path(file).parent_path());

    CHECK(wrong_includes_in(file, "#include <ghostsim/" + target + ">") == expected);
    CHECK(wrong_includes_in(file, "#include \"ghostsim/" + target + "\"") == expected);
    CHECK(wrong_includes_in(file, "#  include \"" + relative.string() + "\" // why") == expected);
}

}  // namespace
}  // namespace ghostsim::tests
