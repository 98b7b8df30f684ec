#include <algorithm>
#include <set>

#include <fmt/format.h>

#include <ghostsim/scenarios/report/engine_report.hpp>
#include <ghostsim/scenarios/report/json_values.hpp>
#include <ghostsim/scenarios/report/wording.hpp>

namespace ghostsim::report {
namespace {

using scenarios::EngineFile;
using scenarios::EngineSetting;

constexpr std::string_view unmodelled = "the model has no such option";

std::string engine_file_text(const EngineFile& file) {
    std::string used;
    std::string ignored;
    std::vector<std::string_view> others;
    std::set<std::string_view> listed;
    for (const EngineSetting& setting : file.settings) {
        if (setting.is_used()) {
            used += line("  used     {} = {} (line {})", setting.path, setting.value, setting.line);
        } else if (!setting.why_ignored.empty()) {
            ignored += line("  ignored  {} (line {}): {}", setting.path, setting.line,
                            setting.why_ignored);
        } else if (listed.insert(setting.path).second) {
            others.emplace_back(setting.path);
        }
    }
    if (!others.empty()) {
        ignored += line("  ignored, since {}:", unmodelled) + wrapped_list(others, 4);
    }
    const auto used_count = std::ranges::count_if(file.settings, &EngineSetting::is_used);
    return line("Settings{}{} in {}: {} used, {} ignored", file.protocol.empty() ? "" : " of ",
                file.protocol, file.file, used_count, std::ssize(file.settings) - used_count) +
           used + ignored;
}

Json engine_file_json(const EngineFile& file) {
    Json used = Json::array();
    Json ignored = Json::array();
    for (const EngineSetting& setting : file.settings) {
        Json entry{{"path", setting.path}, {"line", setting.line}};
        if (setting.is_used()) {
            entry["option"] = setting.option;
            entry["value"] = Json::parse(setting.value);
        } else {
            entry["why"] = setting.why_ignored.empty() ? unmodelled : setting.why_ignored;
        }
        (setting.is_used() ? used : ignored).push_back(std::move(entry));
    }
    return {{"file", file.file},
            {"protocol", file.protocol.empty() ? Json() : Json(file.protocol)},
            {"used", std::move(used)},
            {"ignored", std::move(ignored)}};
}

}  // namespace

std::string engine_files_text(std::span<const EngineFile> files) {
    std::string text;
    for (const EngineFile& file : files) {
        text += engine_file_text(file);
    }
    return text;
}

std::string with_engine_files(std::string result, std::span<const EngineFile> files) {
    if (files.empty()) {
        return result;
    }
    Json object = Json::parse(result);
    for (const EngineFile& file : files) {
        object["config"].push_back(engine_file_json(file));
    }
    return json_line(object);
}

}  // namespace ghostsim::report
