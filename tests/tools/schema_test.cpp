#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include <ghostsim/model/lists.hpp>
#include <ghostsim/scenarios/bundled.hpp>
#include <ghostsim/scenarios/format/choices.hpp>
#include <ghostsim/scenarios/format/file_parts.hpp>
#include <ghostsim/scenarios/protocols.hpp>
#include <ghostsim/scenarios/report/listing.hpp>
#include <ghostsim/scenarios/scenario_file.hpp>
#include <ghostsim/scenarios/starter.hpp>
#include <ghostsim/tests/tools/scenarios.hpp>

// The schema and the loader are held to each other through samples that use every key. A wrong key
// or name makes the loader tell which it would accept, and a wrong value gets the verdict of both.

namespace ghostsim::tests {
namespace {

using Pointer = Json::json_pointer;
using Words = std::set<std::string>;
using scenarios::format::UnknownName;

std::string source_file(const std::string& path) {
    return scenarios::format::read_file(std::filesystem::path(GHOSTSIM_SOURCE_DIR) / path);
}

Json parse_commented(std::string_view text) {
    return Json::parse(text, nullptr, true, /*ignore_comments=*/true);
}

/// By a validator that is not ours.
std::vector<bool> validate_all(const std::vector<Json>& documents) {
    const Scenarios sandbox;
    std::string lines;
    for (const Json& document : documents) {
        lines += document.dump() + '\n';
    }
    sandbox.write("documents", lines);
    sandbox.write("schema", scenarios::scenario_schema());
    // Debian's python3-jsonschema is not for another Python that may come first on the path.
    std::istringstream verdicts(sandbox.output_of(
        "python=python3; python3 -c 'import jsonschema' || python=/usr/bin/python3; $python " +
        report::shell_word(GHOSTSIM_SOURCE_DIR "/tests/tools/validate.py") + " schema documents"));
    std::vector<bool> are_valid;
    for (std::string verdict; verdicts >> verdict;) {
        are_valid.push_back(verdict == "valid");
    }
    REQUIRE(are_valid.size() == documents.size());
    return are_valid;
}

struct Refusal {
    std::string message;
    std::string noun;
    Words choices;
};

std::optional<Refusal> refusal_of_loader(const Json& document) {
    try {
        scenarios::parse_scenario(document.dump(), "sample");
        return std::nullopt;
    } catch (const UnknownName& error) {
        return Refusal{error.what(), error.noun, {error.choices.begin(), error.choices.end()}};
    } catch (const InputError& error) {
        return Refusal{error.what()};
    }
}

/// One value in a sample, and what the schema allows there.
struct Spot {
    const Json* sample;
    Pointer pointer;
    std::vector<const Json*> alternatives;

    [[nodiscard]] const Json& value() const { return sample->at(pointer); }
    [[nodiscard]] Json with(const Json& other) const {
        Json changed = *sample;
        changed[pointer] = other;
        return changed;
    }
};

/// Small ones, since each is loaded many times: a world, and that world with each step.
std::vector<Json> schema_samples() {
    Json world = parse_commented(source_file("tests/scenarios/every_key.json"));
    Json steps = world.at("steps");
    const Json more = parse_commented(source_file("tests/tools/schema_samples.jsonc"));
    steps.insert(steps.end(), more.at("steps").begin(), more.at("steps").end());
    world.erase("steps");
    std::vector<Json> samples{world};
    samples.insert(samples.end(), more.at("files").begin(), more.at("files").end());
    const Json stage{{"spaces", world["spaces"]},
                     {"entities", world["entities"]},
                     {"apps", world["apps"]},
                     {"base_apps", 2},
                     {"crowd", world["crowd"]}};
    for (const Json& step : steps) {
        Json sample = stage;
        sample["steps"] = Json::array({step});
        if (step.contains("assert") && step["assert"].contains("metric")) {
            // One pattern names a method, which must be called.
            sample["steps"].push_back({{"call", {{"entity", "hero"}, {"name", "flee"}}}});
        }
        samples.push_back(std::move(sample));
    }
    return samples;
}

class SchemaWalk {
public:
    SchemaWalk() {
        for (const Json& sample : samples_) {
            REQUIRE(refusal_of_loader(sample).value_or(Refusal()).message.empty());
            visit(sample, Pointer(), {&schema_});
        }
    }

    /// One for each part of the schema and shape of value.
    [[nodiscard]] const std::vector<Spot>& spots() const { return spots_; }

    [[nodiscard]] Words keys_in_no_sample() const {
        Words keys;
        add_unvisited(schema_, "", keys);
        return keys;
    }

private:
    void expand(const Json& part, std::vector<const Json*>& alternatives) const {
        if (part.contains("$ref")) {
            expand(schema_.at(Pointer(part["$ref"].get<std::string>().substr(1))), alternatives);
        } else if (part.contains("anyOf") && !part.contains("type")) {
            for (const Json& alternative : part["anyOf"]) {
                expand(alternative, alternatives);
            }
        } else {
            alternatives.push_back(&part);
        }
    }

    void visit(const Json& sample, const Pointer& pointer, const std::vector<const Json*>& parts) {
        Spot spot{&sample, pointer};
        for (const Json* part : parts) {
            visited_.insert(part);
            expand(*part, spot.alternatives);
        }
        const Json& value = spot.value();
        std::string shape = value.type_name();
        for (const auto& child : value.items()) {
            shape += ' ' + child.key();
        }
        if (!parts.empty() && seen_.emplace(parts, shape).second) {
            spots_.push_back(spot);
        }
        if (value.is_structured()) {
            for (const auto& child : value.items()) {
                visit(sample, pointer / child.key(), parts_below(spot, child.key()));
            }
        }
    }

    static std::vector<const Json*> parts_below(const Spot& spot, const std::string& key) {
        std::vector<const Json*> below;
        for (const Json* part : spot.alternatives) {
            for (const Pointer& way : {Pointer("/properties") / key, Pointer("/items"),
                                       Pointer("/additionalProperties")}) {
                if (part->value("type", "") == spot.value().type_name() && part->contains(way) &&
                    part->at(way).is_object()) {
                    below.push_back(&part->at(way));
                }
            }
        }
        return below;
    }

    void add_unvisited(const Json& part, const std::string& path, Words& keys) const {
        // These lists come from the loader's own tables, and `action` repeats part of `step`.
        if (!part.is_structured() || path.ends_with("/config") || path.ends_with("/metric") ||
            path.ends_with("/action")) {
            return;
        }
        if (part.contains("description") && part["description"].is_string() &&
            !visited_.contains(&part)) {
            keys.insert(path);
        }
        for (const auto& child : part.items()) {
            add_unvisited(child.value(), path + '/' + child.key(), keys);
        }
    }

    Json schema_ = Json::parse(scenarios::scenario_schema());
    std::vector<Json> samples_ = schema_samples();
    std::set<const Json*> visited_;
    std::set<std::pair<std::vector<const Json*>, std::string>> seen_;
    std::vector<Spot> spots_;
};

const SchemaWalk& schema_walk() {
    static const SchemaWalk walk;
    return walk;
}

/// The keys or the names that the schema lists at that spot.
Words listed_at(const Spot& spot) {
    Words words;
    for (const Json* part : spot.alternatives) {
        const char* const list = spot.value().is_object() ? "properties" : "enum";
        if (part->contains(list)) {
            for (const auto& item : part->at(list).items()) {
                words.insert(spot.value().is_object() ? item.key()
                                                      : item.value().get<std::string>());
            }
        }
    }
    return words;
}

void compare_lists(const Spot& spot, const Refusal& refusal) {
    // Only a whole file can tell what these names may be.
    const Words of_the_world{"entity",  "node",     "CellApp",
                             "BaseApp", "space",    "type",
                             "caller",  "property", "callback or method",
                             "cause",   "reason"};
    // The loader lists those of one protocol, and the schema those of all.
    const Words of_a_protocol{"option", "mutant", "message", "timer", "callback"};
    const Words listed = listed_at(spot);
    if (listed.empty() && (of_the_world.contains(refusal.noun) || spot.pointer.back() == "name")) {
        return;
    }
    Words accepted = refusal.choices;
    if (of_a_protocol.contains(refusal.noun)) {
        std::erase_if(accepted, [](const std::string& name) { return name.starts_with("set_"); });
        CHECK(std::ranges::includes(listed, accepted));
        return;
    }
    // These it knows, only to say why it refuses them.
    std::erase_if(accepted, [&](const std::string& name) {
        const Json changed = spot.with(spot.value().is_object() ? Json{{name, true}} : Json(name));
        const std::string why =
            listed.contains(name) ? "" : refusal_of_loader(changed).value_or(Refusal()).message;
        return contains(why, "a script cannot do this") || contains(why, "only recorded for");
    });
    CHECK(listed == accepted);
}

TEST_CASE("the committed schema is what `ghostsim schema -o` writes", "[schema]") {
    const bool is_current =
        source_file("scenarios/scenario.schema.json") == Scenarios().output_of("ghostsim schema");
    CHECK(is_current);
}

TEST_CASE("the samples use every key of the schema", "[schema]") {
    const Words unused = schema_walk().keys_in_no_sample();
    INFO(Json(unused));
    CHECK(unused.empty());
}

TEST_CASE("the schema lists the keys and the names that the loader accepts", "[schema]") {
    std::size_t compared = 0;
    for (const Spot& spot : schema_walk().spots()) {
        Json wrong = spot.value();
        if (wrong.is_object()) {
            // A step may have only one key.
            wrong = listed_at(spot).contains("destroy") ? Json::object() : wrong;
            wrong["zzzz"] = Json::object();
        } else if (wrong.is_string()) {
            wrong = "zzzz";
        } else {
            continue;
        }
        const auto refusal = refusal_of_loader(spot.with(wrong));
        INFO(spot.pointer.to_string() << " as " << wrong);
        if (refusal && !refusal->noun.empty() && contains(refusal->message, "\"zzzz\";")) {
            compare_lists(spot, *refusal);
            ++compared;
        } else if (wrong.is_object()) {
            CHECK(listed_at(spot).empty());
        }
    }
    CHECK(compared > 200);
}

/// With only the part that holds the spot, which keeps the validator quick.
Json narrowed(const Json& document, const Spot& spot) {
    const std::string path = spot.pointer.to_string();
    if (path.empty()) {
        return document;
    }
    const std::string key = path.substr(1, path.find('/', 1) - 1);
    return {{key, document[key]}};
}

std::vector<Json> changes_at(const Spot& spot) {
    std::vector<Json> values = Json::parse(R"([null, true, 7, 0, -1, 1.5, "zzzz", "", [], {}])");
    for (const Json* part : spot.alternatives) {
        for (const auto& [bound, outwards] : {std::pair{"minimum", -1}, {"maximum", 1}}) {
            if (part->contains(bound) && part->at(bound) < 1e15) {
                values.push_back(part->at(bound));
                values.emplace_back(part->at(bound).get<double>() + outwards);
            }
        }
    }
    if (spot.value().is_object()) {
        for (const auto& member : spot.value().items()) {
            values.emplace_back(spot.value()).erase(member.key());
        }
    }
    return values;
}

/// Whether the loader refuses that very value, whatever the rest of the file holds.
bool is_about_shape(const Refusal& refusal, const Spot& spot) {
    const auto says = [&](std::string_view words) { return contains(refusal.message, words); };
    // These depend on how many spaces there are, and on the crowd's or the grid's count.
    const std::string path = spot.pointer.to_string();
    if (says("missing key \"space\"") ||
        (says("out of range") && (path.starts_with("/crowd") || contains(path, "/size")))) {
        return false;
    }
    return says(": expected ") || says("missing key") || says("out of range") ||
           says("missing unit") || says("cannot be empty") ||
           (spot.value().is_string() && !listed_at(spot).empty() && says("\"zzzz\";"));
}

TEST_CASE("the schema and the loader agree on each changed value", "[schema]") {
    std::vector<Json> documents;
    std::vector<std::string> refusals;
    for (const Spot& spot : schema_walk().spots()) {
        for (const Json& value : changes_at(spot)) {
            const Json changed = spot.with(value);
            const auto refusal = refusal_of_loader(changed);
            if (!refusal || is_about_shape(*refusal, spot)) {
                documents.push_back(narrowed(changed, spot));
                refusals.push_back(refusal.value_or(Refusal()).message);
            }
        }
    }
    CHECK(std::ranges::count(refusals, "") > 300);
    CHECK(documents.size() > 3000);
    const std::vector<bool> are_valid = validate_all(documents);
    for (std::size_t index = 0; index < documents.size(); ++index) {
        if (are_valid[index] != refusals[index].empty()) {
            FAIL_CHECK((are_valid[index] ? refusals[index] : "only the loader accepts")
                       << ": " << documents[index]);
        }
    }
}

TEST_CASE("good scenarios are valid, and mistakes that span keys are not", "[schema]") {
    std::vector<Json> documents;
    for (const scenarios::BundledFile& file : scenarios::bundled_files()) {
        if (file.is_scenario()) {
            documents.push_back(parse_commented(file.text));
        }
    }
    for (const Protocol* protocol : scenarios::all_protocols()) {
        Json& starter =
            documents.emplace_back(parse_commented(scenarios::starter_scenario(*protocol)));
        const report::ListOptions of_it{std::string(protocol->name), report::ListFormat::json};
        for (const Json& option : Json::parse(report::listing("options", of_it))) {
            starter["config"][option.at("name").get<std::string>()] = option.at("default");
        }
    }
    const std::size_t good_count = documents.size();
    const Json more = parse_commented(source_file("tests/tools/schema_samples.jsonc"));
    for (const Json& mistake : more.at("mistakes")) {
        documents.emplace_back(crossing()).merge_patch(mistake);
        INFO(mistake);
        CHECK(refusal_of_loader(documents.back()));
    }
    const std::vector<bool> are_valid = validate_all(documents);
    for (std::size_t index = 0; index < documents.size(); ++index) {
        INFO(documents[index]);
        CHECK(are_valid[index] == (index < good_count));
    }
}

}  // namespace
}  // namespace ghostsim::tests
