#include <algorithm>
#include <map>
#include <utility>

#include <ghostsim/scenarios/format/choices.hpp>
#include <ghostsim/scenarios/format/quantities.hpp>
#include <ghostsim/scenarios/format/read.hpp>
#include <ghostsim/scenarios/format/references.hpp>
#include <ghostsim/scenarios/metrics.hpp>

namespace ghostsim::scenarios::format {
namespace {

using step::ExpectedEntity;

/// `real` and `ghosts` can each be given in two places.
template <class T>
void set_once(std::optional<T>& field, T value, const Json& place) {
    if (field && *field != value) {
        place.fail("the same assert also expects something else here");
    }
    field = std::move(value);
}

NodeId read_app_or_null(const Json& json, const WorldSpec& world) {
    return json.is(Json::Kind::null) ? no_node : read_app(json, world);
}

/// Ascending.
template <class Id>
std::vector<Id> read_distinct(const Json& json, const WorldSpec& world,
                              Id (*read)(const Json&, const WorldSpec&)) {
    std::vector<Id> ids;
    for (const Json* item : json.items()) {
        const Id id = read(*item, world);
        if (std::ranges::count(ids, id) > 0) {
            item->fail(excerpt(item->text()) + " is listed twice");
        }
        ids.push_back(id);
    }
    std::ranges::sort(ids);
    return ids;
}

std::vector<NodeId> read_ghosts(const Json& json, const WorldSpec& world) {
    return read_distinct(json, world, read_app);
}

std::vector<ExpectedEntity::Property> read_values(std::span<const Json* const> members,
                                                  EntityId owner, const WorldSpec& world) {
    std::vector<ExpectedEntity::Property> values;
    for (const Json* member : members) {
        values.push_back(
            {.id = property_named(member->key, *member, world.entities[index_of(owner)]),
             .value = member->compact()});
    }
    return values;
}

void read_player_fields(const Json& json, const WorldSpec& world, ExpectedEntity& expected) {
    for (const char* key : {"sees", "view"}) {
        if (const Json* field = json.find(key)) {
            require_client(expected.entity, *field, world);
        }
    }
    if (const Json* rides = json.find("rides")) {
        expected.rides = rides->is(Json::Kind::null) ? no_entity : read_entity(*rides, world);
    }
    if (const Json* sees = json.find("sees")) {
        expected.sees = read_distinct(*sees, world, read_entity);
    }
    for (const Json* copy : json.members_of("view")) {
        const EntityId id = entity_named(copy->key, *copy, world);
        expected.view[id] = read_values(copy->members(), id, world);
        if (copy->children.empty()) {
            copy->fail("this asserts nothing: name a property, or use \"sees\"");
        }
    }
    expected.saved = read_values(json.members_of("saved"), expected.entity, world);
}

void read_entity_fields(const Json& json, const WorldSpec& world, ExpectedEntity& expected) {
    allow_keys(json, {"real", "ghosts", "space", "at", "base_route", "properties", "rides", "sees",
                      "view", "saved"});
    if (const Json* real = json.find("real")) {
        set_once(expected.real, read_app_or_null(*real, world), *real);
    }
    if (const Json* ghosts = json.find("ghosts")) {
        set_once(expected.ghosts, read_ghosts(*ghosts, world), *ghosts);
    }
    if (const Json* space = json.find("space")) {
        expected.space = space->is(Json::Kind::null) ? no_space : read_space(*space, world);
    }
    if (const Json* at = json.find("at")) {
        expected.at = read_point(*at);
    }
    if (const Json* base_route = json.find("base_route")) {
        expected.base_route = read_app_or_null(*base_route, world);
    }
    expected.properties = read_values(json.members_of("properties"), expected.entity, world);
    read_player_fields(json, world, expected);
    if (json.children.empty() ||
        (!expected.real && !expected.ghosts && !expected.space && !expected.at &&
         !expected.base_route && expected.properties.empty() && !expected.rides && !expected.sees &&
         expected.view.empty() && expected.saved.empty())) {
        json.fail("this asserts nothing about the entity");
    }
}

std::vector<ExpectedEntity> read_entities(const Json& json, const WorldSpec& world) {
    std::map<EntityId, ExpectedEntity> by_id;
    const auto expected_of = [&](const Json& member) -> ExpectedEntity& {
        const EntityId id = entity_named(member.key, member, world);
        return by_id.try_emplace(id, ExpectedEntity{.entity = id}).first->second;
    };
    for (const Json* member : json.members_of("real")) {
        ExpectedEntity& expected = expected_of(*member);
        expected.real = read_app_or_null(*member, world);
    }
    for (const Json* member : json.members_of("ghosts")) {
        ExpectedEntity& expected = expected_of(*member);
        expected.ghosts = read_ghosts(*member, world);
    }
    for (const Json* member : json.members_of("entity")) {
        read_entity_fields(*member, world, expected_of(*member));
    }
    std::vector<ExpectedEntity> entities;
    entities.reserve(by_id.size());
    for (auto& [id, expected] : by_id) {
        entities.push_back(std::move(expected));
    }
    return entities;
}

std::optional<double> read_bound(const Json* json) {
    if (json == nullptr) {
        return std::nullopt;
    }
    if (!json->is(Json::Kind::number) || json->number < 0) {
        json->fail_type("a number from 0 up");
    }
    return json->number;
}

step::Bounds read_bounds(const Json& json) {
    const step::Bounds bounds{.min = read_bound(json.find("min")),
                              .max = read_bound(json.find("max"))};
    if (!bounds.min && !bounds.max) {
        json.fail(R"(this asserts nothing: missing key "min" or "max")");
    }
    if (bounds.min && bounds.max && *bounds.min > *bounds.max) {
        json.last_changed().fail(R"("min" is above "max")");
    }
    return bounds;
}

std::vector<Pattern> read_patterns(const Json* json, StepContext& context) {
    std::vector<Pattern> patterns;
    if (json != nullptr) {
        for (const Json* item : json->one_or_many()) {
            patterns.push_back(read_pattern(*item, context));
        }
    }
    return patterns;
}

}  // namespace

step::Assert read_assert(const Json& json, StepContext& context) {
    allow_keys(json, {"real", "ghosts", "entity", "saw", "never", "count", "metric"});
    step::Assert checks;
    checks.entities = read_entities(json, *context.world);
    checks.saw = read_patterns(json.find("saw"), context);
    checks.never = read_patterns(json.find("never"), context);
    if (const Json* counts = json.find("count")) {
        for (const Json* count : counts->one_or_many()) {
            allow_keys(*count, {"of", "min", "max"});
            Pattern of = read_pattern(count->at("of"), context);
            const step::Bounds bounds = read_bounds(*count);
            checks.counts.push_back({.of = std::move(of), .bounds = bounds});
        }
    }
    for (const Json* metric : json.members_of("metric")) {
        read_key_choice(*metric, "metric", names_of(metric_catalogue(), &Metric::name));
        allow_keys(*metric, {"min", "max"});
        const step::Bounds bounds = read_bounds(*metric);
        checks.metrics.push_back({.name = metric->key, .bounds = bounds});
    }
    if (checks.entities.empty() && checks.saw.empty() && checks.never.empty() &&
        checks.counts.empty() && checks.metrics.empty()) {
        json.fail("this asserts nothing");
    }
    return checks;
}

}  // namespace ghostsim::scenarios::format
