#include <algorithm>
#include <optional>
#include <set>

#include <ghostsim/scenarios/format/choices.hpp>
#include <ghostsim/scenarios/format/references.hpp>

namespace ghostsim::scenarios::format {
namespace {

template <class Id>
std::optional<Id> find_id(std::string_view name, const std::vector<std::string>& sorted) {
    const auto found = std::ranges::lower_bound(sorted, name);
    if (found == sorted.end() || *found != name) {
        return std::nullopt;
    }
    return id_at<Id>(found - sorted.begin());
}

template <class Id>
Id id_named(std::string_view name, const Json& place, std::string_view noun,
            const std::vector<std::string>& sorted) {
    if (const std::optional<Id> id = find_id<Id>(name, sorted)) {
        return *id;
    }
    fail_unknown(place, noun, name, names_of(sorted));
}

}  // namespace

NodeId read_node(const Json& json, const WorldSpec& world) {
    const std::string& name = json.text();
    // One fault schedule can then strike whichever node the clients connect to.
    if (const auto gateway = find_id<NodeId>(gateway_name, world.names.nodes);
        gateway && name == base_app_name(0) && !find_id<NodeId>(name, world.names.nodes)) {
        return *gateway;
    }
    return id_named<NodeId>(name, json, "node", world.names.nodes);
}

NodeId read_app(const Json& json, const WorldSpec& world) {
    const std::optional<NodeId> node = find_id<NodeId>(json.text(), world.names.nodes);
    if (node && std::ranges::binary_search(world.apps, *node)) {
        return *node;
    }
    const auto apps =
        names_of(world.apps, [&](NodeId app) -> std::string_view { return world.names.of(app); });
    if (node) {
        json.fail(excerpt(json.text()) + " is not a CellApp; " + hint(json.text(), apps));
    }
    fail_unknown(json, "CellApp", json.text(), apps);
}

NodeId read_node_or_null(const Json& json, const WorldSpec& world) {
    return json.is(Json::Kind::null) ? no_node : read_node(json, world);
}

std::vector<NodeId> read_nodes(const Json& json, const WorldSpec& world) {
    std::vector<NodeId> nodes;
    for (const Json* item : json.one_or_many()) {
        if (!item->is_text("client:*")) {
            nodes.push_back(read_node(*item, world));
            continue;
        }
        const std::vector<std::string>& names = world.names.nodes;
        const std::size_t before = nodes.size();
        for (std::size_t index = 0; index < names.size(); ++index) {
            if (names[index].starts_with(client_prefix)) {
                nodes.push_back(id_at<NodeId>(index));
            }
        }
        if (nodes.size() == before) {
            item->fail("no entity has a client");
        }
    }
    return nodes;
}

sim::NodeSet read_node_set(const Json& json, const WorldSpec& world) {
    if (json.is_text("*")) {
        return {.is_everyone = true};
    }
    if (!json.is(Json::Kind::text) && (!json.is(Json::Kind::list) || json.children.empty())) {
        json.fail_type(R"(a node, a list of nodes or "*")");
    }
    return {.nodes = read_nodes(json, world)};
}

SpaceId read_space(const Json& json, const WorldSpec& world) {
    return id_named<SpaceId>(json.text(), json, "space", world.names.spaces);
}

SpaceId read_space_of(const Json& object, const WorldSpec& world) {
    if (object.find("space") == nullptr && world.spaces.size() == 1) {
        return id_at<SpaceId>(0);
    }
    return read_space(object.at("space"), world);
}

EntityId entity_named(std::string_view name, const Json& place, const WorldSpec& world) {
    return id_named<EntityId>(name, place, "entity", world.names.entities);
}

EntityId read_entity(const Json& json, const WorldSpec& world) {
    return entity_named(json.text(), json, world);
}

void require_client(EntityId entity, const Json& place, const WorldSpec& world) {
    if (!world.entities[index_of(entity)].has_client()) {
        place.fail(excerpt(world.names.of(entity)) + R"( has no client; give it "client": true)");
    }
}

PropertyId property_named(std::string_view name, const Json& place, const EntitySpec& entity) {
    const auto found = std::ranges::lower_bound(entity.properties, name, {}, &PropertySpec::name);
    if (found == entity.properties.end() || found->name != name) {
        fail_unknown(place, "property", name, names_of(entity.properties, &PropertySpec::name));
    }
    return id_at<PropertyId>(found - entity.properties.begin());
}

std::vector<std::string> callbacks_of(EntityId entity, const WorldSpec& world,
                                      const Protocol& protocol) {
    const std::span all(world.entities);
    std::set<std::string> names(protocol.callbacks.begin(), protocol.callbacks.end());
    for (const EntitySpec& spec : entity == no_entity ? all : all.subspan(index_of(entity), 1)) {
        for (const PropertySpec& property : spec.properties) {
            if (is_ghosted(property.domain)) {
                names.insert("set_" + property.name);
            }
        }
    }
    return {names.begin(), names.end()};
}

}  // namespace ghostsim::scenarios::format
