#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <map>
#include <ranges>

#include <fmt/format.h>

#include <ghostsim/model/input_error.hpp>
#include <ghostsim/model/lists.hpp>
#include <ghostsim/scenarios/engine_file.hpp>
#include <ghostsim/scenarios/format/choices.hpp>
#include <ghostsim/scenarios/format/read.hpp>
#include <ghostsim/scenarios/format/spellings.hpp>
#include <ghostsim/scenarios/format/xml_leaves.hpp>
#include <ghostsim/scenarios/protocols.hpp>

namespace ghostsim::scenarios {
namespace format {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view bigworld_name = "bigworld";
constexpr std::string_view kbengine_name = "kbengine";
constexpr std::string_view parent_key = "parentFile";

// Elements below the root that only one of the engines has.
constexpr auto bigworld_marks =
    std::to_array<std::string_view>({parent_key, "personality", "cellApp", "baseApp", "cellAppMgr",
                                     "baseAppMgr", "loginApp", "dbApp", "dbMgr"});
constexpr auto kbengine_marks = std::to_array<std::string_view>(
    {"channelCommon", "cellapp", "baseapp", "cellappmgr", "baseappmgr", "loginapp", "dbmgr"});

struct OptionPlace {
    std::string_view option;
    /// Empty if the engine has no such setting.
    std::string_view path;
};

/// Every other option is at the path that is its name.
constexpr auto odd_places = std::to_array<OptionPlace>({
    {"baseApp/bitsPerSecondToClient", "bitsPerSecondToClient"},
    {"cellAppMgr/shutDownServerOnCellAppDeath", "shutDownServerOnCellAppDeath"},
    {"baseAppMgr/shutDownServerOnBaseAppDeath", "shutDownServerOnBaseAppDeath"},
    {"channelTimeout", "channelCommon/timeout/internal"},
    {"cellapp/routeLifetime", ""},
    {"baseapp/bufferTimeout", ""},
});

std::string_view xml_path_of(const OptionInfo& option) {
    const OptionPlace* odd = find_by(odd_places, &OptionPlace::option, option.name);
    return odd == nullptr ? option.name : odd->path;
}

std::string_view last_part_of(std::string_view path) {
    return path.substr(path.rfind('/') + 1);
}

std::span<const OptionInfo> options_of_engine(std::string_view name) {
    const auto found = std::ranges::find(all_protocols(), name, &Protocol::name);
    return found == all_protocols().end() ? std::span<const OptionInfo>() : (*found)->options;
}

/// By its sections, or else by its name. Empty if neither tells.
std::string_view engine_of(const fs::path& file, const std::vector<XmlLeaf>& leaves) {
    std::ptrdiff_t lead = 0;
    for (const XmlLeaf& leaf : leaves) {
        const std::string_view section = std::string_view(leaf.path).substr(0, leaf.path.find('/'));
        lead += std::ranges::count(bigworld_marks, section) -
                std::ranges::count(kbengine_marks, section);
    }
    if (lead != 0) {
        return lead > 0 ? bigworld_name : kbengine_name;
    }
    const std::string name = folded(file.filename().string());
    if (name.starts_with(kbengine_name)) {
        return kbengine_name;
    }
    return name.starts_with("bw") ? bigworld_name : "";
}

/// Both engines write times in seconds and distances in metres, without a unit.
std::string value_in_json(const std::string& text, const OptionInfo& option, std::string place) {
    const Origin origin{.name = std::move(place), .rank = 1};
    Json json{.kind = Json::Kind::text, .scalar = text, .origin = &origin};
    if (option.kind == OptionKind::flag) {
        if (const std::string word = folded(text); word == "true" || word == "false") {
            json.kind = Json::Kind::flag;
            json.scalar = word;
        }
        read_option(json, option);
        return json.scalar;
    }
    // The engines' own files have numbers such as "0.5f".
    const char* const last = text.data() + text.size() - (text.ends_with('f') ? 1 : 0);
    const auto [end, error] =
        std::from_chars(text.data() + (text.starts_with('+') ? 1 : 0), last, json.number);
    const bool is_time = option.kind == OptionKind::duration;
    if (error != std::errc{} || end != last || !std::isfinite(json.number)) {
        json.fail_type(is_time ? "a number of seconds, such as 1.5" : "a number, such as 1.5");
    }
    json.kind = is_time ? Json::Kind::text : Json::Kind::number;
    json.scalar = fmt::format("{}{}", json.number == 0 ? 0 : json.number, is_time ? "s" : "");
    read_option(json, option);
    return json.compact();
}

/// Why an element that looks like an option is none; or nothing.
std::string misplacement_of(std::string_view path, std::span<const OptionInfo> options) {
    const bool is_in_section = path.find('/') != std::string_view::npos;
    for (const OptionInfo& option : options) {
        const std::string_view place = xml_path_of(option);
        if (place.empty() && path == option.name) {
            return "the engine has no such setting; the model's takes --set";
        }
        if (!place.empty() && (path == option.name || folded(path) == folded(place) ||
                               (!is_in_section && path == last_part_of(place)))) {
            return fmt::format("the engine reads it only as {}", place);
        }
    }
    return "";
}

bool is_file(const fs::path& file) {
    std::error_code ignored;
    return fs::is_regular_file(file, ignored);
}

bool is_same_file(const fs::path& one, const fs::path& other) {
    std::error_code ignored;
    return fs::equivalent(one, other, ignored);
}

/// BigWorld looks in its resource folders. The file's own is the one above server/.
std::optional<fs::path> find_parent(const fs::path& child, const fs::path& name) {
    const fs::path folder = child.parent_path();
    std::vector<fs::path> candidates{folder / name, folder / ".." / name};
    const char* const variable = std::getenv("BW_RES_PATH");
    const std::string_view search_path = variable == nullptr ? "" : variable;
    for (const auto root : std::views::split(search_path, ':')) {
        candidates.push_back(fs::path(root.begin(), root.end()) / name);
    }
    // Files that were copied off a server lie side by side.
    if (name.filename() != child.filename()) {
        candidates.push_back(folder / name.filename());
    }
    for (const fs::path& candidate : candidates) {
        if (is_file(candidate)) {
            const fs::path tidy = candidate.lexically_normal();
            return is_same_file(tidy, candidate) ? tidy : candidate;
        }
    }
    return std::nullopt;
}

/// Reads from the strongest file to the weakest, so the first to give an option keeps it.
class EngineReader {
public:
    EngineReader(std::span<const std::string> given, std::span<const std::string> flags)
        : given_(given), flags_(flags) {}

    /// `fallback` is the engine of a file that has options but does not tell whose.
    void read(const std::string& file, std::string_view fallback) {
        const auto is_this = [&](const EngineFile& done) { return is_same_file(done.file, file); };
        if (std::ranges::any_of(files_, is_this)) {
            return;
        }
        const std::vector<XmlLeaf> leaves = read_xml_leaves(file);
        const std::string_view told = engine_of(file, leaves);
        const std::string_view engine = told.empty() ? fallback : told;
        EngineFile result{.file = file, .protocol = std::string(told)};
        std::optional<fs::path> parent;
        lineage_.emplace_back(file);
        for (const XmlLeaf& leaf : leaves) {
            EngineSetting setting{.path = leaf.path, .line = leaf.line};
            if (leaf.path != parent_key || !leaf.repeated.empty() || leaf.text.empty()) {
                judge(leaf, file, options_of_engine(engine), setting);
            } else if (parent = parent_named(leaf, file); parent || is_given(leaf.text)) {
                continue;
            } else {
                setting.why_ignored = fmt::format(
                    "{} was not found; set BW_RES_PATH, or name it in an earlier --config",
                    excerpt(leaf.text));
            }
            if (!setting.option.empty()) {
                result.protocol = engine;
            }
            result.settings.push_back(std::move(setting));
        }
        files_.push_back(std::move(result));
        if (const fs::path defaults = fs::path(file).replace_filename("kbengine_defaults.xml");
            engine == kbengine_name && !is_given(defaults) && is_file(defaults)) {
            parent = defaults;
        }
        if (parent) {
            read(parent->string(), engine);
        }
        lineage_.pop_back();
    }

    std::vector<EngineFile> weakest_first() && {
        std::ranges::reverse(files_);
        return std::move(files_);
    }

private:
    [[nodiscard]] bool is_given(const fs::path& name) const {
        return std::ranges::any_of(given_, [&](const fs::path& file) {
            return file.filename() == name.filename() && file != lineage_.back();
        });
    }

    [[nodiscard]] std::optional<fs::path> parent_named(const XmlLeaf& leaf,
                                                       const std::string& file) const {
        std::string name = leaf.text;
        std::ranges::replace(name, '\\', '/');
        std::optional<fs::path> parent = find_parent(file, name);
        if (parent && std::ranges::any_of(lineage_, [&](const fs::path& child) {
                return is_same_file(child, *parent);
            })) {
            throw InputError(fmt::format("{}:{}: {}: {} would be its own parent", file, leaf.line,
                                         parent_key, parent->string()));
        }
        return parent;
    }

    [[nodiscard]] bool is_set_by_flag(const OptionInfo& option) const {
        return std::ranges::any_of(flags_, [&](const std::string& flag) {
            return flag.starts_with("config=") ||
                   flag.starts_with(fmt::format("config.{}=", option.name)) ||
                   flag.starts_with(fmt::format("config.{}=", shortest_name(option)));
        });
    }

    void judge(const XmlLeaf& leaf, const std::string& file, std::span<const OptionInfo> options,
               EngineSetting& setting) {
        const auto option = std::ranges::find(options, leaf.path, xml_path_of);
        if (option == options.end()) {
            setting.why_ignored = misplacement_of(leaf.path, options);
            return;
        }
        setting.option = option->name;
        const std::string place = fmt::format("{}:{}", file, leaf.line);
        if (!leaf.repeated.empty()) {
            setting.why_ignored =
                fmt::format("the engine reads only the first <{}>", leaf.repeated);
        } else if (leaf.text.empty()) {
            setting.why_ignored = "it is empty";
        } else if (is_set_by_flag(*option)) {
            setting.why_ignored = "a flag overrides it";
        } else if (const auto [owner, is_first] = owners_.try_emplace(&*option, place); !is_first) {
            setting.why_ignored = owner->second + " overrides it";
        } else {
            setting.value = value_in_json(leaf.text, *option, place + ": " + leaf.path);
        }
    }

    std::span<const std::string> given_;
    std::span<const std::string> flags_;
    std::vector<EngineFile> files_;
    /// The file being read, after those that led to it.
    std::vector<fs::path> lineage_;
    std::map<const OptionInfo*, std::string> owners_;
};

}  // namespace
}  // namespace format

std::vector<EngineFile> read_engine_files(std::span<const std::string> files,
                                          const std::optional<std::string>& protocol,
                                          std::span<const std::string> settings) {
    format::EngineReader reader(files, settings);
    for (const std::string& file : std::views::reverse(files)) {
        reader.read(file, protocol == format::kbengine_name ? format::kbengine_name
                                                            : format::bigworld_name);
    }
    return std::move(reader).weakest_first();
}

void refuse_engine_file(const EngineFile& file, std::string_view protocol) {
    throw InputError(fmt::format(
        "--config {0}: these are settings of {1}, but the protocol is {2}; leave the file out, or "
        "use --protocol {1}",
        file.file, file.protocol, protocol));
}

}  // namespace ghostsim::scenarios
