#include <map>

#include <fmt/format.h>

#include <ghostsim/scenarios/format/quantities.hpp>
#include <ghostsim/scenarios/format/read.hpp>
#include <ghostsim/scenarios/format/schema_parts.hpp>
#include <ghostsim/scenarios/format/spellings.hpp>
#include <ghostsim/scenarios/metrics.hpp>
#include <ghostsim/scenarios/protocols.hpp>

// The schema of steps, asserts and patterns.

namespace ghostsim::scenarios::format::schema {
namespace {

/// By the step's or the key's name.
using Schemas = std::map<std::string_view, Schema>;

Schema a_name() {
    return defined("name");
}

Schema or_bare_name(const Fields& fields) {
    return either({a_name(), object(fields)});
}

Schema only_true() {
    return Schema().add("const", "true");
}

Schemas script_steps() {
    const Field entity = must("entity", a_name(), "The entity");
    const Field script = may("do", list_of(defined("action")), "The steps that the script takes");
    const Schema half = one_of({"cell", "base"});
    const Schema lone = or_bare_name({entity});
    const Schema aoi_rule = object({entity, must("other", a_name(), "The other entity"),
                                    may("value", typed("boolean"), "false ends it")});
    const Schema caller =
        typed("string").add("minLength", "1").add("examples", R"(["base","cell","client"])");
    const Schema callback = either({one_of(across(all_protocols(), &Protocol::callbacks)),
                                    typed("string").add("pattern", R"("^set_")")});
    // clang-format off
    return {
        {"move", object({entity,
            must("to", defined("point"), "[x, z] in metres"),
            may("speed", defined("positive"), "Metres per second; without it, a jump"),
            may("from", one_of({"cell", "client"}), "client makes it the player's input")})},
        {"set", object({entity,
            must("property", a_name(), "One that the entity declares"),
            must("value", {}, "Any JSON")})},
        {"set_volatile", object({entity, must("value", typed("boolean"), "Whether its position is volatile")})},
        {"call", object({entity,
            must("name", a_name(), "The method"),
            may("from", caller, "base, cell, client, a CellApp, or another player's client:NAME"),
            may("to", one_of(party_names), "By default cell"),
            may("via", half, "The half that passes the call on"),
            script})},
        {"on", object({entity, must("callback", callback, "One of the engine's, or set_NAME"),
            may("always", typed("boolean"), "Every time, and not only the next"), script})},
        {"teleport", with_any(object({entity,
            may("near", a_name(), "The entity by whose mailbox it goes"),
            may("app", a_name(), "The mailbox's address; by default where near is real"),
            may("to", defined("point"), "By default where near is"),
            may("from", half, "Who asks; by default cell")}), {"near", "to"})
            .add("dependencies", R"({"app":["near"]})")},
        {"destroy", lone},
        {"create_cell_entity", either({a_name(), object({entity,
            may("space", a_name(), "By default where the entity was listed"),
            may("at", defined("point"), "By default where the entity was listed"),
            may("near", a_name(), "An entity, in place of space")})
            .add("not", having({"space", "near"}).str())})},
        {"destroy_cell_entity", lone},
        {"add_timer", object({entity,
            must("after", defined("duration"), "When it first fires"),
            may("every", defined("duration"), "Then it repeats")})},
        {"cancel_timers", lone},
        {"controller", object({entity,
            must("slot", whole(0, UINT16_MAX), "Which controller"),
            must("state", or_null(whole(INT32_MIN, INT32_MAX)), "null deletes it")})},
        {"save", or_bare_name({entity, may("from", half, "Who asks; by default base")})},
        {"backup", lone},
        {"destroy_base", lone},
        {"board", object({entity, must("vehicle", a_name(), "An entity that does not ride")})},
        {"alight", lone},
        {"set_aoi_radius", object({entity, must("radius", defined("distance"), "In metres")})},
        {"withhold", aoi_rule},
        {"pin", aoi_rule},
        {"make_noise", object({entity, must("range", defined("distance"), "In metres")})},
        {"give", object({entity,
            must("to", a_name(), "Another entity"),
            may("amount", whole(1, assets_max), "By default 1")})},
        {"request", object({entity, must("takes", defined("duration"), "Until the reply comes")})},
        {"login", lone},
        {"logout", lone},
    };
    // clang-format on
}

Schemas cluster_steps() {
    const Field entity = must("entity", a_name(), "The entity");
    const Field node = must("node", a_name(), "The node");
    const Field space = may("space", a_name(), "Optional if there is one space");
    const Field app = must("app", a_name(), "The cell's CellApp");
    const Field x = may("x", defined("coordinate"), "The border lies at this x");
    const Field z = may("z", defined("coordinate"), "The border lies at this z");
    const std::string both_axes = having({"x", "z"}).str();
    const Schema haunt = object({entity, must("on", a_name(), "The ghost's CellApp")});
    const Schema lone = or_bare_name({node});
    const Schema plain = either({only_true(), object({})});
    // clang-format off
    return {
        {"offload", object({entity, must("to", a_name(), "A CellApp")})},
        {"ghost", haunt},
        {"unghost", haunt},
        {"add_cell", object({space, app, may("split", a_name(), "The CellApp whose cell is split"), x, z})
            .add("not", both_axes)},
        {"remove_cell", object({space, app})},
        {"move_border", with_any(object({space, app, x, z,
            may("edge", one_of(side_names), "By default the one on that axis that was cut last")}), {"x", "z"})
            .add("not", both_axes)},
        {"shut_down_space", or_bare_name({space})},
        {"crash", or_bare_name({node,
            may("detect", one_of(detection_names), "What tells the others; by default daemon"),
            may("in_flight", one_of(in_flight_names), "What becomes of its packets; by default lose")})},
        {"restart", lone},
        {"pause", lone},
        {"resume", lone},
        {"slow", object({node, must("by", defined("duration"), "60s at most; 0s ends it")})},
        {"drift", object({node, must("by", number(millionths_text(-drift_max), millionths_text(drift_max)),
            "The share that its clock gains; 0 ends it")})},
        {"retire", lone},
        {"shut_down_server", plain},
        {"hot_update", plain},
    };
    // clang-format on
}

Schemas runner_steps() {
    const Fields links{must("from", defined("nodes"), R"(A node, a list of nodes or "*")"),
                       must("to", defined("nodes"), R"(A node, a list of nodes or "*")")};
    const Schema count = either({whole(1, packets_max), one_of({"all"})});
    const Fields fault = joined(
        links, {may("message", one_or_many(defined("message"), 1), "Only packets that carry one"),
                may("count", count, "How many packets; by default 1")});
    const Schema sides = list_of(defined("nodes"), 2);
    // clang-format off
    return {
        {"wait", defined("duration")},
        {"until", defined("pattern")},
        {"settle", only_true()},
        {"hold", object(links)},
        {"release", object(links)},
        {"deliver", object(joined(links, {
            may("count", count, "How many deliveries of work; by default all"),
            may("channel", or_null(a_name()), "An entity's Base channel, or null for that of the two processes")}))},
        {"flush", a_name()},
        {"drop", object(fault)},
        {"duplicate", object(fault)},
        {"delay", object(joined(fault, {must("by", defined("duration"), "How long")}))},
        {"partition", either({sides, object({
            must("between", sides, "Two or more lists of nodes"),
            may("one_way", typed("boolean"), "Only traffic from an earlier list to a later one is lost"),
            may("flap", object({must("down", defined("duration"), "How long it loses"),
                                must("up", defined("duration"), "How long it then delivers")}),
                "It alternates, down first")})})},
        {"heal", only_true()},
        {"fire", object({must("node", a_name(), "The node"),
            must("timer", one_of(across(all_protocols(), &Protocol::timers)), "One of the protocol's")})},
        {"assert", defined("assert")},
        {"try", defined("step")},
    };
    // clang-format on
}

Schema assert_schema() {
    const Schema names = list_of(a_name()).add("uniqueItems", "true");
    const Schema values = typed("object");
    const Schema entity = non_empty(object({
        may("real", or_null(a_name()), "Its real's CellApp; null is nowhere"),
        may("ghosts", names, "Exactly the CellApps of its ghosts"),
        may("space", or_null(a_name()), "Its real's space"),
        may("at", defined("point"), "Its real's position"),
        may("base_route", or_null(a_name()), "The CellApp that its Base's mailbox names"),
        may("properties", values, "Values, by property"),
        may("rides", or_null(a_name()), "Its vehicle"),
        may("sees", names, "Exactly the others that its client has"),
        may("view", by_name(non_empty(values)), "Values that its client has, by entity"),
        may("saved", values, "Values in its row"),
    }));
    Fields metrics;
    for (const Metric& metric : metric_catalogue()) {
        metrics.push_back(may(metric.name, defined("bounds"), metric.summary));
    }
    const Schema patterns = one_or_many(defined("pattern"));
    return non_empty(object({
        may("real", by_name(or_null(a_name())), "By entity: its real's CellApp; null is nowhere"),
        may("ghosts", by_name(names), "By entity: exactly the CellApps of its ghosts"),
        may("entity", by_name(entity), "By entity: fields of its result"),
        may("saw", patterns, "Such facts occurred, in this order"),
        may("never", patterns, "No such fact occurred"),
        may("count", one_or_many(defined("count")), "How many such facts occurred"),
        may("metric", object(metrics), "By name: its bounds"),
    }));
}

Schema bounded(const Fields& others) {
    const Schema bound = typed("number").add("minimum", "0");
    return with_any(object(joined(others, {may("min", bound, "The least that passes"),
                                           may("max", bound, "The most that passes")})),
                    {"min", "max"});
}

/// The events that a pattern can match, and that pass the test.
template <class Test>
Schema events_where(Test test) {
    std::vector<std::string_view> names;
    for (const EventInfo& event : all_events()) {
        if (!is_scenery(event.event) && test(event)) {
            names.push_back(event.name);
        }
    }
    return one_of(names);
}

Schema where(std::string_view key, const Schema& value) {
    return Schema().add("properties", Schema().add(key, value.str()).str());
}

Field pattern_field(std::string_view key) {
    const Schema duration = either({whole(0, INT64_MAX), defined("duration")});
    const Fields special{
        may("event", events_where([](const EventInfo&) { return true; }), "The kind of fact"),
        may("node", a_name(), "Where it occurred"),
        may("t", duration, "Microseconds, or a duration, since the run began"),
        may("entity", a_name(), "The entity that it is about"),
        may("space", a_name(), "The space that it is about"),
        may("id", whole(1, INT64_MAX), "The message's or the call's number"),
        may("version", whole(0, INT64_MAX), "The version of the entity's state"),
        may("awaiting", one_or_many(a_name()), "The nodes that have yet to acknowledge"),
        may("message", defined("message"), "The kind of message")};
    if (const auto found = std::ranges::find(special, key, &Field::key); found != special.end()) {
        return *found;
    }
    const auto is_key_of = [&](std::string_view EventInfo::* kind) {
        return std::ranges::count(all_events(), key, kind) > 0;
    };
    if (is_key_of(&EventInfo::peer_key)) {
        return may(key, or_null(a_name()), "A node, or null for none");
    }
    if (is_key_of(&EventInfo::entity_key)) {
        return may(key, a_name(), "An entity");
    }
    if (is_key_of(&EventInfo::route_key)) {
        return may(key, one_of(spellings_of(key)), fmt::format("The fact's {}", key));
    }
    return may(key, typed("string"), fmt::format("The whole text of the fact's {}", key));
}

/// What a key demands of the rest of its pattern.
Schema demands_of(std::string_view key) {
    Schema demands =
        where("event", events_where([&](const EventInfo& event) { return event.has_key(key); }));
    std::map<std::string, std::vector<std::string_view>> events_by_texts;
    for (const EventInfo& event : all_events()) {
        if (const auto texts = fixed_names_of(event.event);
            event.name_key == key && !texts.empty()) {
            events_by_texts[where(key, one_of(texts)).str()].push_back(event.name);
        }
    }
    const auto rule = [](const auto& group) {
        const Schema is_one = where("event", one_of(group.second)).add("required", R"(["event"])");
        return Schema().add("if", is_one.str()).add("then", group.first).str();
    };
    return demands.add_if(!events_by_texts.empty(), "allOf", list_text(events_by_texts, rule));
}

Schema pattern_schema() {
    Fields fields;
    ObjectText demands;
    for (const std::string_view key : pattern_keys()) {
        fields.push_back(pattern_field(key));
        if (!is_common_key(key)) {
            demands.add(key, demands_of(key).str());
        }
    }
    return non_empty(object(fields)).add("dependencies", demands.str());
}

Schema with_one_key(const Fields& fields) {
    return non_empty(object(fields)).add("maxProperties", "1");
}

}  // namespace

void define_steps(ObjectText& definitions) {
    const Schemas scripts = script_steps();
    Schemas others = runner_steps();
    others.merge(cluster_steps());
    Fields steps;
    Fields actions;
    for (const StepInfo& step : all_steps()) {
        if (const auto script = scripts.find(step.name); script != scripts.end()) {
            const std::string name = fmt::format("step.{}", step.name);
            definitions.add(name, script->second.str());
            actions.push_back(may(step.name, defined(name), step.summary));
            steps.push_back(actions.back());
        } else {
            steps.push_back(may(step.name, others.at(step.name), step.summary));
        }
    }
    definitions.add("step", with_one_key(steps).str())
        .add("action", with_one_key(actions).str())
        .add("message", one_of(across(all_protocols(), &Protocol::messages)).str())
        .add("assert", assert_schema().str())
        .add("bounds", bounded({}).str())
        .add("count", bounded({must("of", defined("pattern"), "The facts to count")}).str())
        .add("pattern", pattern_schema().str());
}

}  // namespace ghostsim::scenarios::format::schema
