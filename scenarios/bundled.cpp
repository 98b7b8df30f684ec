#include <algorithm>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ghostsim/model/input_error.hpp>
#include <ghostsim/scenarios/bundled.hpp>
#include <ghostsim/scenarios/format/choices.hpp>
#include <ghostsim/scenarios/format/file_parts.hpp>
#include <ghostsim/scenarios/protocols.hpp>

namespace ghostsim::scenarios {
namespace {

namespace fs = std::filesystem;

std::string_view after_prefix(std::string_view text, std::string_view prefix) {
    return text.starts_with(prefix) ? text.substr(prefix.size()) : text;
}

std::string name_at(const fs::path& place) {
    return std::string(after_prefix(fs::path(place).replace_extension().string(), "library/"));
}

/// Every bundled file and folder.
std::set<fs::path> bundled_places() {
    std::set<fs::path> places;
    for (const BundledFile& file : bundled_files()) {
        for (fs::path place = file.path; !place.empty(); place = place.parent_path()) {
            places.insert(place);
        }
    }
    return places;
}

/// A whole name, such as that of the folder "mutants", wins over those that only end in it.
std::vector<fs::path> places_named(std::string_view name) {
    std::vector<fs::path> places;
    const std::string ending = fmt::format("/{}", name);
    static const std::set<fs::path> all = bundled_places();
    for (const fs::path& place : all) {
        if (name_at(place) == name) {
            return {place};
        }
        const fs::path whole = "/scenarios" / place;
        if (whole.string().ends_with(ending) ||
            fs::path(whole).replace_extension().string().ends_with(ending)) {
            places.push_back(place);
        }
    }
    return places;
}

bool is_absent(const fs::path& name) {
    std::error_code ignored;
    return fs::symlink_status(name, ignored).type() == fs::file_type::not_found;
}

std::string bundled_hint(const fs::path& name) {
    std::vector<std::string> stems;
    for (const fs::path& place : bundled_places()) {
        stems.push_back(place.stem().string());
    }
    const fs::path typed = after_prefix(name.string(), bundled_prefix);
    const std::string stem =
        (typed.extension() == ".json" ? typed.stem() : typed.filename()).string();
    const auto nearest = format::likely_choice(stem, format::names_of(stems));
    return nearest ? fmt::format("did you mean \"{}\"?", name_at(places_named(*nearest).front()))
                   : "see `list scenarios`";
}

/// A file that names no protocol is about BigWorld, which a user's program does not default to.
std::string text_for_this_program(const BundledFile& file) {
    std::string text(file.text);
    if (file.is_scenario() && all_protocols().front()->is_added &&
        format::Document(text, file.path, "a scenario").root().find("protocol") == nullptr) {
        text.insert(text.find('{') + 1, R"( "protocol": "bigworld",)");
    }
    return text;
}

}  // namespace

std::string BundledFile::name() const {
    return name_at(path);
}

std::vector<const BundledFile*> find_bundled(const fs::path& name) {
    if (name.empty() || name.is_absolute() || !is_absent(name)) {
        return {};
    }
    const fs::path trimmed = name.has_filename() ? name : name.parent_path();
    const std::vector<fs::path> places =
        places_named(after_prefix(trimmed.string(), bundled_prefix));
    if (places.size() > 1) {
        std::vector<std::string> names(places.size());
        std::ranges::transform(places, names.begin(), name_at);
        throw InputError(
            fmt::format("{}: no such file, and several bundled scenarios have this "
                        "name; choose from: {}",
                        name.string(), fmt::join(names, ", ")));
    }
    std::vector<const BundledFile*> files;
    for (const fs::path& place : places) {
        for (const BundledFile& file : bundled_files()) {
            if (file.path == place.string() ||
                (file.is_scenario() && file.path.starts_with(place.string() + '/'))) {
                files.push_back(&file);
            }
        }
    }
    return files;
}

std::string read_file_or_bundled(const fs::path& name) {
    const std::vector<const BundledFile*> files = find_bundled(name);
    if (files.size() > 1) {
        throw InputError(
            fmt::format("{}: this is a folder of {} bundled scenarios; name one, "
                        "such as {}",
                        name.string(), files.size(), files.front()->name()));
    }
    if (!files.empty()) {
        return text_for_this_program(*files.front());
    }
    try {
        return format::read_file(name);
    } catch (const InputError& error) {
        if (name.is_absolute() || !is_absent(name)) {
            throw;
        }
        throw InputError(fmt::format("{}, and no bundled one has this name; {}", error.what(),
                                     bundled_hint(name)));
    }
}

}  // namespace ghostsim::scenarios
