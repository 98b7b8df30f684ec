#include <algorithm>
#include <array>
#include <iterator>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ghostsim/scenarios/format/choices.hpp>
#include <ghostsim/scenarios/format/quantities.hpp>
#include <ghostsim/scenarios/format/read.hpp>
#include <ghostsim/scenarios/format/references.hpp>
#include <ghostsim/scenarios/format/write.hpp>

// A pattern that no fact could match would make `never` pass for the wrong reason, so every key
// and every name is checked.

namespace ghostsim::scenarios::format {
namespace {

constexpr std::array causes{cause::create, cause::offload, cause::teleport,
                            cause::bounce, cause::destroy, cause::restore};

/// Empty where the reason is free text.
std::vector<std::string_view> reasons_of(Event event) {
    switch (event) {
        case Event::node_crash:
            return {reason::crash, reason::killed, reason::stalled, reason::retired,
                    reason::shutdown};
        case Event::death_declare:
            return {reason::daemon, reason::timeout, reason::replaced};
        case Event::base_reset:
            return {reason::restore, reason::creation_failed, reason::space_gone, reason::no_cell};
        case Event::base_backup:
            return {reason::in_use, reason::in_advance};
        case Event::base_arrive:
            return {reason::create, reason::offload, reason::restore};
        case Event::space_shutdown:
            return {reason::asked, reason::empty};
        case Event::server_shutdown:
            return {reason::asked, reason::crash};
        default:
            return {};
    }
}

const EventInfo& read_event(const Json& json) {
    const EventInfo& event =
        all_events()[read_choice(json, "event", names_of(all_events(), &EventInfo::name))];
    if (is_scenery(event.event)) {
        json.fail(fmt::format("{} is only recorded for pictures, so no pattern can match it",
                              event.name));
    }
    return event;
}

/// The named event, or else the first that has every key of the pattern.
const EventInfo& event_with_keys(const Json& json) {
    std::vector<std::string_view> keys = pattern_keys();
    std::vector<std::string_view> given;
    for (const Json* member : json.members()) {
        read_key_choice(*member, "key", keys);
        if (!is_common_key(member->key)) {
            given.emplace_back(member->key);
        }
    }
    if (const Json* name = json.find("event")) {
        const EventInfo& event = read_event(*name);
        std::erase_if(keys, [&](auto key) { return !is_common_key(key) && !event.has_key(key); });
        for (const std::string_view key : given) {
            if (!event.has_key(key)) {
                json.at(key).fail(fmt::format("{} has no key {}; its keys are {}", event.name,
                                              in_quotes(key), fmt::join(keys, ", ")));
            }
        }
        return event;
    }
    for (const EventInfo& event : all_events()) {
        if (std::ranges::all_of(given, [&](auto key) { return event.has_key(key); })) {
            return event;
        }
    }
    json.fail(fmt::format("no event has all of these keys: {}", fmt::join(given, ", ")));
}

void check_property_name(const Json& json, const Pattern& pattern, const WorldSpec& world) {
    std::vector<std::string_view> known;
    for (std::size_t index = 0; index < world.entities.size(); ++index) {
        if (pattern.entity.value_or(id_at<EntityId>(index)) == id_at<EntityId>(index)) {
            std::ranges::transform(world.entities[index].properties, std::back_inserter(known),
                                   &PropertySpec::name);
        }
    }
    read_choice(json, "property", known);
}

void check_name(const Json& json, const Pattern& pattern, StepContext& context) {
    if (json.key == "message") {
        read_choice(json, "message", context.protocol->messages);
    } else if (json.key == "cause" && pattern.event != Event::ghost_delete) {
        read_choice(json, "cause", causes);
    } else if (pattern.event == Event::callback) {
        auto callbacks =
            callbacks_of(pattern.entity.value_or(no_entity), *context.world, *context.protocol);
        if (const auto& own = context.protocol->process_callbacks; !pattern.entity) {
            callbacks.insert(callbacks.end(), own.begin(), own.end());
        }
        read_choice(json, "callback", names_of(callbacks));
    } else if (pattern.event && !reasons_of(*pattern.event).empty()) {
        read_choice(json, "reason", reasons_of(*pattern.event));
    } else if (pattern.event == Event::property_set || pattern.event == Event::property_copy) {
        check_property_name(json, pattern, *context.world);
    } else if (json.key == "name" && !pattern.event) {
        context.names_to_check.push_back(&json);
    }
}

/// Microseconds, as in a trace, or a duration.
Time read_time(const Json& json) {
    return json.is(Json::Kind::number) ? Time{read_signed(json, 0, INT64_MAX)}
                                       : read_duration(json);
}

}  // namespace

bool is_common_key(std::string_view key) {
    return key == "event" || key == "node" || key == "t";
}

std::vector<std::string_view> pattern_keys() {
    std::vector<std::string_view> keys{"event", "node", "t",       "entity",
                                       "space", "id",   "version", "awaiting"};
    for (const EventInfo& event : all_events()) {
        for (const std::string_view key :
             {event.name_key, event.peer_key, event.entity_key, event.route_key}) {
            if (!key.empty() && std::ranges::count(keys, key) == 0) {
                keys.push_back(key);
            }
        }
    }
    return keys;
}

std::vector<std::string_view> spellings_of(std::string_view key) {
    if (key != "flags") {
        return key == "route" ? names_of(route::all) : names_of(place::all);
    }
    std::vector<std::string_view> all = names_of(flags::all);
    all.insert(all.end(), domain_names.begin(), domain_names.end());
    all.push_back(exposure_names.front());
    return all;
}

std::vector<std::string_view> fixed_names_of(Event event) {
    return info_of(event).name_key == "cause" && event != Event::ghost_delete ? names_of(causes)
                                                                              : reasons_of(event);
}

Pattern read_pattern(const Json& json, StepContext& context) {
    if (!json.is(Json::Kind::object) || json.children.empty()) {
        json.fail_type(R"(a pattern such as {"event": "real.gain", "node": "B"})");
    }
    const WorldSpec& world = *context.world;
    const EventInfo& event = event_with_keys(json);
    Pattern pattern;
    if (json.find("event") != nullptr) {
        pattern.event = event.event;
    }
    if (const Json* node = json.find("node")) {
        pattern.node = read_node(*node, world);
    }
    if (const Json* entity = json.find("entity")) {
        pattern.entity = read_entity(*entity, world);
    }
    if (const Json* space = json.find("space")) {
        pattern.space = read_space(*space, world);
    }
    if (const Json* peer = json.find(event.peer_key)) {
        pattern.peer = {.key = peer->key, .value = read_node_or_null(*peer, world)};
    }
    if (const Json* name = json.find(event.name_key)) {
        pattern.name = {.key = name->key, .value = name->text()};
        check_name(*name, pattern, context);
    }
    if (const Json* way = json.find(event.route_key)) {
        read_choice(*way, way->key, spellings_of(way->key));
        pattern.route = {.key = way->key, .value = way->text()};
    }
    if (const Json* other = json.find(event.entity_key)) {
        pattern.other = {.key = other->key, .value = read_entity(*other, world)};
    }
    if (const Json* id = json.find("id")) {
        pattern.id = read_unsigned(*id, 1);
    }
    if (const Json* version = json.find("version")) {
        pattern.version = read_signed(*version, 0, INT64_MAX);
    }
    if (const Json* awaiting = json.find("awaiting")) {
        pattern.awaiting = read_nodes(*awaiting, world);
    }
    if (const Json* t = json.find("t")) {
        pattern.t = read_time(*t);
    }
    pattern.text = pattern_text(pattern, world.names);
    return pattern;
}

void check_pattern_names(const StepContext& context) {
    if (context.names_to_check.empty()) {
        return;
    }
    std::vector<std::string> known = callbacks_of(no_entity, *context.world, *context.protocol);
    known.insert(known.end(), context.methods_called.begin(), context.methods_called.end());
    const auto names = names_of(known);
    for (const Json* name : context.names_to_check) {
        read_choice(*name, "callback or method", names);
    }
}

}  // namespace ghostsim::scenarios::format
