#include <algorithm>
#include <iterator>

#include <fmt/format.h>

#include <ghostsim/model/input_error.hpp>
#include <ghostsim/model/lists.hpp>
#include <ghostsim/properties/property_names.hpp>
#include <ghostsim/scenarios/bundled.hpp>
#include <ghostsim/scenarios/format/choices.hpp>
#include <ghostsim/scenarios/format/file_parts.hpp>
#include <ghostsim/scenarios/format/quantities.hpp>
#include <ghostsim/scenarios/format/read.hpp>
#include <ghostsim/scenarios/format/references.hpp>
#include <ghostsim/scenarios/format/spellings.hpp>
#include <ghostsim/scenarios/protocols.hpp>

namespace ghostsim::scenarios {
namespace format {
namespace {

struct Reading {
    /// The protocol that the file names, which a flag may overrule.
    const Protocol* own_protocol = nullptr;
    bool takes_foreign_options = false;
    /// Only for a file that several protocols share.
    Omissions* omissions = nullptr;
};

void apply_settings(const std::vector<std::string>& settings, std::string_view flag,
                    Document& document) {
    for (const std::string& setting : settings) {
        const std::size_t equals = setting.find('=');
        if (equals == std::string::npos) {
            throw InputError(
                fmt::format("{} {}: expected PATH=VALUE, such as network.drop=0.1", flag, setting));
        }
        document.set(setting.substr(0, equals), setting.substr(equals + 1),
                     fmt::format("{} {}", flag, setting));
    }
}

void apply(const Overrides& overrides, Document& document) {
    apply_settings(overrides.settings, "--set", document);
    apply_settings(overrides.varied, "--vary", document);
    if (overrides.seed) {
        document.set("seed", std::to_string(*overrides.seed), "--seed");
    }
    if (overrides.protocol) {
        document.set("protocol", in_quotes(*overrides.protocol),
                     "--protocol " + *overrides.protocol);
    }
    if (overrides.profile) {
        document.set("profile", in_quotes(*overrides.profile), "--profile " + *overrides.profile);
    }
}

const Protocol& read_protocol(const Json* json) {
    if (json == nullptr) {
        return *all_protocols().front();
    }
    const auto found = std::ranges::find(all_protocols(), json->text(), &Protocol::name);
    if (found == all_protocols().end()) {
        fail_unmodelled(
            *json, fmt::format("a protocol {}; {}", excerpt(json->text()),
                               hint(json->text(), names_of(all_protocols(), &Protocol::name))));
    }
    return **found;
}

/// Returns whether the files chose the protocol, which they do where nothing else names one. In a
/// scenario that protocols share, each takes only its own engine's.
bool apply_engine_files(const Overrides& overrides, bool is_shared, Document& document) {
    if (overrides.engine_files.empty()) {
        return false;
    }
    // The flags come after the files, but their protocol decides which files count.
    const auto names_protocol = [](std::string_view flag) { return flag.starts_with("protocol="); };
    Overrides early{.protocol = overrides.protocol};
    std::ranges::copy_if(overrides.settings, std::back_inserter(early.settings), names_protocol);
    std::ranges::copy_if(overrides.varied, std::back_inserter(early.varied), names_protocol);
    apply(early, document);

    bool has_chosen = false;
    for (const EngineFile& file : overrides.engine_files) {
        if (file.protocol.empty()) {
            continue;
        }
        if (document.root().find("protocol") == nullptr) {
            document.set("protocol", in_quotes(file.protocol), "--config " + file.file);
            has_chosen = true;
        }
        const std::string_view protocol = read_protocol(document.root().find("protocol")).name;
        if (protocol != file.protocol && !is_shared) {
            refuse_engine_file(file, protocol);
        }
        for (const EngineSetting& setting : file.settings) {
            if (setting.is_used() && protocol == file.protocol) {
                document.set("config." + setting.option, setting.value,
                             fmt::format("{}:{}", file.file, setting.line));
            }
        }
    }
    return has_chosen;
}

std::string read_expected_violation(const Json& json) {
    if (!json.is(Json::Kind::object)) {
        json.fail_type(R"(an object such as {"violation": "single-real"})");
    }
    allow_keys(json, {"violation"});
    const auto names = names_of(properties::all_properties(), &properties::PropertyInfo::name);
    return std::string(names[read_choice(json.at("violation"), "property", names)]);
}

template <class Read>
auto read_set(const Json* list, std::string_view wanted, const Read& read) {
    std::vector<decltype(read(*list))> set;
    if (list == nullptr) {
        return set;
    }
    for (const Json* item : list->one_or_many()) {
        if (const auto value = read(*item); !contains(set, value)) {
            insert_sorted(set, value);
        }
    }
    if (set.empty()) {
        list->fail_type(wanted);
    }
    return set;
}

ExploreScope read_explore_scope(const Json& json, const WorldSpec& world) {
    allow_keys(json, {"kinds", "entities"});
    const auto read_kind = [](const Json& kind) {
        return id_at<MoveKind>(read_choice(kind, "kind of action", move_kind_names));
    };
    return {read_set(json.find("kinds"), "at least one kind of action", read_kind),
            read_set(json.find("entities"), "at least one entity",
                     [&](const Json& entity) { return read_entity(entity, world); })};
}

std::string read_note(const Json& root, std::string_view key) {
    const Json* note = root.find(key);
    return note == nullptr ? "" : note->text();
}

/// Null if it names none that we know.
const Protocol* protocol_in(const Json& root) {
    const Json* named = root.is(Json::Kind::object) ? root.find("protocol") : nullptr;
    for (const Protocol* protocol : all_protocols()) {
        if (named == nullptr || named->is_text(protocol->name)) {
            return protocol;
        }
    }
    return nullptr;
}

/// Those in the file belong to the file's own protocol.
Switches read_mutants(const Json& json, const Protocol& protocol, const Protocol* own_protocol) {
    const Protocol& owner =
        own_protocol != nullptr && json.origin->rank == 0 ? *own_protocol : protocol;
    Switches mutants;
    for (const Json* mutant : json.one_or_many()) {
        mutants.set(read_mutant(*mutant, owner));
    }
    return &owner == &protocol ? mutants : Switches();
}

Scenario read_scenario(const Json& root, const Reading& reading) {
    check_version(root);
    refuse_stray_options(root);
    allow_keys(
        root, {"format", "name",     "description", "$schema",   "protocol", "profile", "mutants",
               "seed",   "config",   "network",     "placement", "spaces",   "apps",    "base_apps",
               "types",  "entities", "crowd",       "steps",     "expect",   "explore"});
    const Protocol& protocol = read_protocol(root.find("protocol"));
    Scenario scenario;
    scenario.protocol = &protocol;
    scenario.name = read_note(root, "name");
    scenario.description = read_note(root, "description");
    read_note(root, "$schema");
    if (const Json* profile = root.find("profile")) {
        scenario.profile = id_at<Profile>(read_choice(*profile, "profile", profile_names));
    }
    if (const Json* mutants = root.find("mutants")) {
        scenario.mutants = read_mutants(*mutants, protocol, reading.own_protocol);
    }
    if (const Json* seed = root.find("seed")) {
        scenario.seed = read_unsigned(*seed);
    }
    scenario.world = read_world(root, protocol);
    if (const Json* config = root.find("config")) {
        std::vector<std::string> ignored;
        auto* foreign = reading.omissions != nullptr ? &reading.omissions->options : &ignored;
        scenario.world.config =
            read_config(*config, protocol, reading.takes_foreign_options ? foreign : nullptr);
    }
    if (const Json* network = root.find("network")) {
        read_network(*network, scenario);
    }
    scenario.crowds = read_crowds(root, scenario.world);
    if (const Json* steps = root.find("steps")) {
        scenario.steps =
            reading.omissions != nullptr
                ? read_shared_steps(*steps, protocol, scenario.world, reading.omissions->steps)
                : read_steps(*steps, protocol, scenario.world);
        check_length(*steps, scenario);
    }
    if (const Json* expect = root.find("expect")) {
        scenario.expected_violation = read_expected_violation(*expect);
    }
    if (const Json* scope = root.find("explore")) {
        scenario.explore = read_explore_scope(*scope, scenario.world);
    }
    return scenario;
}

Scenario read_text_as_scenario(std::string_view text, std::string_view source,
                               const Overrides& overrides, Omissions* omissions) {
    Document document(text, source, "a scenario");
    Reading reading{protocol_in(document.root()),
                    overrides.protocol.has_value() || omissions != nullptr, omissions};
    reading.takes_foreign_options |= apply_engine_files(overrides, omissions != nullptr, document);
    apply(overrides, document);
    Scenario scenario = read_scenario(document.root(), reading);
    for (std::size_t index = 0; index < overrides.mutants.size(); ++index) {
        const std::string& mutant = overrides.mutants[index];
        try {
            scenario.mutants.set(
                read_mutant(document.loose_text(mutant, "--mutant " + mutant), *scenario.protocol));
        } catch (const InputError& error) {
            if (omissions == nullptr) {
                throw;
            }
            omissions->mutants.push_back({index, mutant, error.what()});
        }
    }
    return scenario;
}

}  // namespace
}  // namespace format

Scenario load_scenario(const std::filesystem::path& file, const Overrides& overrides) {
    return parse_scenario(read_file_or_bundled(file), file.string(), overrides);
}

Scenario parse_scenario(std::string_view text, std::string_view source,
                        const Overrides& overrides) {
    return format::read_text_as_scenario(text, source, overrides, nullptr);
}

Scenario parse_shared_scenario(std::string_view text, std::string_view source,
                               const Overrides& overrides, Omissions& omissions) {
    return format::read_text_as_scenario(text, source, overrides, &omissions);
}

}  // namespace ghostsim::scenarios
