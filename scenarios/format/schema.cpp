#include <map>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <ghostsim/properties/property_names.hpp>
#include <ghostsim/scenarios/format/quantities.hpp>
#include <ghostsim/scenarios/format/schema_parts.hpp>
#include <ghostsim/scenarios/format/spellings.hpp>
#include <ghostsim/scenarios/format/write.hpp>
#include <ghostsim/scenarios/protocols.hpp>
#include <ghostsim/scenarios/starter.hpp>

// The schema of all but the steps.

namespace ghostsim::scenarios {
namespace format::schema {
namespace {

Schema option_schema(const OptionInfo& option) {
    switch (option.kind) {
        case OptionKind::flag:
            return typed("boolean");
        case OptionKind::duration:
            return defined("duration");
        case OptionKind::count:
            return whole(option.least, option.most);
        default:
            return number(option_text(option.least, option.kind),
                          option_text(option.most, option.kind));
    }
}

/// A file that `compare` reads may have the options of every protocol.
Schema config_schema() {
    struct Meanings {
        std::vector<Schema> schemas;
        std::string description;
    };
    std::map<std::string_view, Meanings> by_key;
    const auto add = [&](std::string_view key, const Protocol& protocol, const OptionInfo& option) {
        Meanings& meanings = by_key[key];
        meanings.schemas.push_back(option_schema(option));
        meanings.description +=
            fmt::format("{}{}: {}. By default {}.", meanings.description.empty() ? "" : "\n",
                        protocol.name, option.summary, option_text(option.fallback, option.kind));
    };
    for (const Protocol* protocol : all_protocols()) {
        for (const OptionInfo& option : protocol->options) {
            add(option.name, *protocol, option);
            if (shortest_name(option) != option.name) {
                add(shortest_name(option), *protocol, option);
            }
        }
    }
    Fields fields;
    for (const auto& [key, meanings] : by_key) {
        const std::vector<Schema>& schemas = meanings.schemas;
        fields.push_back(
            may(key, schemas.size() == 1 ? schemas[0] : either(schemas), meanings.description));
    }
    return object(fields);
}

Schema mutant_schema() {
    std::vector<std::string> names;
    for (const Protocol* protocol : all_protocols()) {
        for (const SwitchInfo& rule : protocol->switches) {
            for (const std::string_view name : {rule.mutant, rule.id, rule.alias}) {
                if (!name.empty()) {
                    names.insert(names.end(), {std::string(name), folded(name)});
                }
            }
        }
    }
    return one_of(names_of(names));
}

Schema network_schema() {
    const Schema chance = number("0", "1");
    const Fields quality{
        may("latency", either({defined("duration"), tuple_of(defined("duration"), 2)}),
            "[least, most], or one duration"),
        may("drop", chance, "The probability that a packet is lost"),
        may("duplicate", chance, "The probability that a packet is doubled"),
        may("reorder", chance, "The probability that a packet lags, so that others overtake it")};
    const Schema link =
        object(joined({may("from", defined("nodes"), "The senders; by default all"),
                       may("to", defined("nodes"), "The receivers; by default all")},
                      quality));
    return object(joined(
        {may("level", one_of(level_names),
             "packet: datagrams under reliable channels. link: what those channels promise."),
         may("links", list_of(link), "Overrides; the last that covers a link wins")},
        quality));
}

Schema space_schema() {
    const Schema rectangles = non_empty(by_name(tuple_of(defined("coordinate"), 4)));
    return either(
        {object({must("cells", rectangles, "Each CellApp's rectangle [x0, z0, x1, z1]")}),
         object({must("grid", tuple_of(whole(1, apps_max), 2),
                      "[columns, rows] of equal cells, on the CellApps A, B, C..."),
                 must("size", tuple_of(defined("positive"), 2), "[x, z] of the whole grid")})});
}

Fields broadcast_fields() {
    return {may("detail_distance", defined("positive"), "Only clients nearer than this get it"),
            may("latest_only", typed("boolean"),
                "A later one replaces one that a client has not got yet")};
}

Schema property_schema() {
    const Schema long_form = object(joined(
        {must("value", {}, "Any JSON"),
         may("flags", one_of(domain_names), "Who owns it and who sees it; by default ALL_CLIENTS"),
         may("persistent", typed("boolean"), "Whether it is saved")},
        broadcast_fields()));
    const Schema has_flags = having({"flags"}).add(
        "properties", Schema().add("flags", one_of(domain_names).str()).str());
    const Schema is_long = typed("object").add(
        "anyOf", fmt::format("[{},{}]", having({"value"}).str(), has_flags.str()));
    return either({long_form, Schema().add("not", is_long.str())});
}

Schema method_schema() {
    return object(joined({may("exposed", either({typed("boolean"), one_of(exposure_names)}),
                              "Which clients may call it; by default none")},
                         broadcast_fields()));
}

Fields kind_fields() {
    return {may("base", typed("boolean"), "Whether it has a Base; by default true"),
            may("volatile", typed("boolean"), "Whether its position is volatile; by default true"),
            may("server_only", typed("boolean"), "No client ever sees it"),
            may("appeal_radius", defined("distance"),
                "How much further off than others it is ghosted and seen"),
            may("assets", whole(0, assets_max), "How many it starts with in storage, for give"),
            may("properties", by_name(defined("property")),
                "By name: a value, or an object with value and flags"),
            may("methods", by_name(defined("method")), "By name")};
}

Schema entity_schema() {
    const Fields own{
        may("type", defined("name"), "One of types"),
        may("space", defined("name"), "Where it starts; optional if there is one space"),
        may("at", defined("point"), "Where it starts; a rider by default where its vehicle does"),
        may("cell", typed("boolean"), "false gives a Base that waits for create_cell_entity"),
        may("client", either({typed("boolean"), one_of({"offline"})}),
            "true gives it a client that is logged in, and offline one that waits for login"),
        may("rides", defined("name"), "Its vehicle"),
        may("offloads", whole(0, UINT16_MAX), "The offload counter's first value"),
        may("wander", defined("distance"), "The speed at which it wanders, in metres per second"),
        may("base_app", defined("name"), "The BaseApp that its Base starts on")};
    return with_any(object(joined(own, kind_fields())), {"at", "rides"});
}

Schema crowd_schema() {
    return object(joined({may("type", defined("name"), "One of types"),
                          may("space", defined("name"), "Where; optional if there is one space"),
                          must("count", whole(0, walkers_max), "How many walkers"),
                          may("speed", defined("distance"), "Metres per second; by default 5"),
                          may("clients", whole(0, walkers_max), "How many of them have a client")},
                         kind_fields()));
}

Schema unsigned_schema() {
    return typed("integer").add("minimum", "0").add("maximum", std::to_string(UINT64_MAX));
}

Schema file_schema() {
    const auto property_names =
        names_of(properties::all_properties(), &properties::PropertyInfo::name);
    return object({
        may("$schema", typed("string"), "For editors; no effect"),
        may("format", whole(1, format_version), "The format's version"),
        may("name", typed("string"), "For people; no effect"),
        may("description", typed("string"), "For people; no effect"),
        may("protocol", one_of(names_of(all_protocols(), &Protocol::name)),
            fmt::format("The design to simulate; by default {}", all_protocols().front()->name)),
        may("profile", one_of(profile_names),
            "repaired, the default, or stock for the original design with its defects"),
        may("mutants", one_or_many(defined("mutant")), "Rules to turn off, by name or id"),
        may("seed", unsigned_schema(), "Decides the network's luck"),
        may("config", config_schema(), "The engine's options"),
        may("network", network_schema(), "Latency and faults; by default 1-2 ms and none"),
        may("placement", one_of(placement_names),
            "manual stops automatic ghosting and offloading, so only steps place entities"),
        may("spaces", by_name(space_schema()), "By name: cells, or grid with size"),
        may("apps", list_of(defined("name")).add("uniqueItems", "true"),
            "CellApps that start without a cell"),
        may("base_apps", whole(1, base_apps_max), "How many BaseApps there are: base, base2..."),
        may("types", by_name(object(kind_fields())), "By name: what entities have in common"),
        may("entities", by_name(entity_schema()), "By name: those that exist at the first step"),
        may("crowd", one_or_many(defined("crowd")), "Generated walkers"),
        may("steps", list_of(defined("step")), "Run in order; each has one key"),
        may("expect", object({must("violation", one_of(property_names), "A property")}),
            "The scenario passes only if that property is among those that fail"),
        may("explore",
            object({may("kinds", one_or_many(one_of(move_kind_names), 1), "The kinds of action"),
                    may("entities", one_or_many(defined("name"), 1), "Those that act")}),
            "Narrows the further actions of explore; no effect on run"),
    });
}

ObjectText all_definitions() {
    constexpr std::string_view duration_pattern =
        R"(^([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)? *(us|ms|s|min)$)";
    const std::string far = format_metres(distance_max);
    ObjectText definitions;
    definitions.add("name", typed("string").add("minLength", "1").str())
        .add("nodes", one_or_many(defined("name"), 1).str())
        .add("duration", typed("string")
                             .add("pattern", in_quotes(duration_pattern))
                             .add("patternErrorMessage",
                                  in_quotes("Expected a duration with a unit: us, ms, s or min"))
                             .add("examples", R"(["250ms","1s"])")
                             .str())
        .add("distance", number("0", far).str())
        .add("positive", typed("number").add("exclusiveMinimum", "0").add("maximum", far).str())
        .add("coordinate", number("-" + far, far).str())
        .add("point", tuple_of(defined("coordinate"), 2).str())
        .add("mutant", mutant_schema().str())
        .add("property", property_schema().str())
        .add("method", method_schema().str())
        .add("crowd", crowd_schema().str());
    define_steps(definitions);
    return definitions;
}

}  // namespace
}  // namespace format::schema

std::string scenario_schema() {
    using nlohmann::ordered_json;
    ordered_json schema = ordered_json::parse(R"({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "ghostsim scenario",
        "description": "A world, a network and a list of steps. `ghostsim schema` writes this file.",
        "allowComments": true})");
    schema.update(
        ordered_json::parse(format::schema::file_schema()
                                .add("definitions", format::schema::all_definitions().str())
                                .str()));
    return schema.dump(2) + '\n';
}

}  // namespace ghostsim::scenarios
