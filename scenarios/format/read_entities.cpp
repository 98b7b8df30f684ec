#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include <ghostsim/scenarios/crowds.hpp>
#include <ghostsim/scenarios/format/choices.hpp>
#include <ghostsim/scenarios/format/quantities.hpp>
#include <ghostsim/scenarios/format/read.hpp>
#include <ghostsim/scenarios/format/references.hpp>

// `entities` and `crowd`.
namespace ghostsim::scenarios::format {
namespace {

constexpr Distance crowd_speed = 5 * metre;

/// The names that `login` steps give, however deep they lie.
void collect_logins(const Json& json, std::set<std::string>& names) {
    if (json.key == "value" || json.key == "assert") {
        return;
    }
    if (json.key == "login") {
        const Json* entity = json.is(Json::Kind::object) ? json.find("entity") : &json;
        names.insert(entity == nullptr ? "" : entity->scalar);
    }
    for (const Json* child : json.children) {
        collect_logins(*child, names);
    }
}

std::set<std::string> read_logins(const Json& root) {
    std::set<std::string> names;
    if (const Json* steps = root.find("steps")) {
        collect_logins(*steps, names);
    }
    return names;
}

ClientStart read_client(const Json& entity, const std::set<std::string>& logins) {
    const Json* client = entity.find("client");
    if (client != nullptr && !client->is(Json::Kind::flag) && !client->is_text("offline")) {
        client->fail_type(R"(true, false or "offline")");
    }
    if (client != nullptr && client->is(Json::Kind::flag) && read_flag(*client)) {
        return ClientStart::online;
    }
    const bool is_offline =
        (client != nullptr && client->is_text("offline")) || logins.contains(entity.key);
    return is_offline ? ClientStart::offline : ClientStart::none;
}

void check_player(const Json& json, const EntitySpec& kind) {
    if (!kind.has_base || kind.is_server_only) {
        json.last_changed().fail("an entity with a client needs a Base, and cannot be server-only");
    }
}

/// A rider starts where its vehicle does, unless it says otherwise.
const Json& placer_of(const Json& entity, std::string_view key, const Json& root,
                      const WorldSpec& world) {
    const Json* rides = entity.find("rides");
    return rides == nullptr || entity.find(key) != nullptr
               ? entity
               : *root.members_of("entities")[index_of(read_entity(*rides, world))];
}

std::uint8_t read_base_app(const Json& json, const WorldSpec& world) {
    std::vector<std::string> names(world.base_app_count);
    for (std::size_t index = 0; index < names.size(); ++index) {
        names[index] = base_app_name(index);
    }
    return static_cast<std::uint8_t>(
        read_choice(json, "BaseApp", std::vector<std::string_view>(names.begin(), names.end())));
}

EntitySpec read_entity_spec(const Json& json, const Json& root, const WorldSpec& world) {
    allow_kind_keys(
        json, {"type", "space", "at", "cell", "client", "rides", "offloads", "wander", "base_app"});
    EntitySpec entity = read_kind(json, root);
    if (const Json* rides = json.find("rides")) {
        entity.rides = read_entity(*rides, world);
    }
    entity.space = read_space_of(placer_of(json, "space", root, world), world);
    entity.at = read_point(placer_of(json, "at", root, world).at("at"));
    entity.starts_with_cell = read_flag_or(json, "cell", true);
    if (!entity.has_base && !entity.starts_with_cell) {
        json.last_changed().fail(R"(an entity with "cell": false needs a Base)");
    }
    if (const Json* base_app = json.find("base_app")) {
        if (!entity.has_base) {
            base_app->fail("an entity without a Base is on no BaseApp");
        }
        entity.base_app = read_base_app(*base_app, world);
    }
    if (const Json* offloads = json.find("offloads")) {
        entity.offloads = read_integer<std::uint16_t>(*offloads);
    }
    if (const Json* speed = json.find("wander")) {
        entity.wander_speed = read_speed(*speed, 0);
    }
    return entity;
}

void note_ride(const Json& rides, const EntitySpec& rider, EntitySpec& vehicle) {
    if (vehicle.rides != no_entity) {
        fail_unmodelled(rides, "a vehicle that itself rides");
    }
    if (vehicle.space != rider.space || !vehicle.starts_with_cell || !rider.starts_with_cell) {
        rides.fail("a rider and its vehicle must start with cell entities in one space");
    }
    vehicle.is_vehicle = true;
}

/// How many walkers a crowd has, and how many of those have a client.
std::pair<std::uint32_t, std::uint32_t> read_head_count(const Json& crowd) {
    const auto count = read_integer<std::uint32_t>(crowd.at("count"), 0, walkers_max);
    const Json* clients = crowd.find("clients");
    return {count, clients == nullptr ? 0 : read_integer<std::uint32_t>(*clients, 0, count)};
}

}  // namespace

std::vector<const Json*> crowds_in(const Json& root) {
    const Json* crowds = root.find("crowd");
    return crowds == nullptr ? std::vector<const Json*>() : crowds->one_or_many();
}

std::vector<std::string> read_player_names(const Json& root) {
    const std::set<std::string> logins = read_logins(root);
    std::vector<std::string> listed;
    std::vector<std::string> players;
    for (const Json* entity : root.members_of("entities")) {
        listed.push_back(entity->key);
        if (read_client(*entity, logins) != ClientStart::none) {
            players.push_back(entity->key);
        }
    }
    std::vector<bool> has_client;
    for (const Json* crowd : crowds_in(root)) {
        allow_kind_keys(*crowd, {"type", "space", "count", "speed", "clients"});
        const auto [count, clients] = read_head_count(*crowd);
        has_client.insert(has_client.end(), clients, true);
        has_client.insert(has_client.end(), count - clients, false);
        if (has_client.size() > walkers_max) {
            root.at("crowd").last_changed().fail(
                fmt::format("more than {} walkers in all", walkers_max));
        }
    }
    const std::vector<std::string> walkers = walker_names(listed, has_client.size());
    for (std::size_t index = 0; index < walkers.size(); ++index) {
        if (has_client[index]) {
            players.push_back(walkers[index]);
        }
    }
    if (players.size() > clients_max) {
        const Json* crowd = root.find("crowd");
        (crowd != nullptr ? *crowd : root.at("entities"))
            .last_changed()
            .fail(fmt::format("more than {} clients in all", clients_max));
    }
    return players;
}

void read_listed_entities(const Json& root, WorldSpec& world) {
    check_types(root);
    check_bulk(root);
    const auto entities = root.members_of("entities");
    for (const Json* entity : entities) {
        world.names.entities.push_back(name_of(*entity));
    }
    const std::set<std::string> logins = read_logins(root);
    for (const Json* entity : entities) {
        EntitySpec& spec = world.entities.emplace_back(read_entity_spec(*entity, root, world));
        spec.client = read_client(*entity, logins);
        if (spec.has_client()) {
            check_player(*entity, spec);
        }
    }
    for (std::size_t index = 0; index < entities.size(); ++index) {
        if (const EntitySpec& rider = world.entities[index]; rider.rides != no_entity) {
            note_ride(entities[index]->at("rides"), rider, world.entities[index_of(rider.rides)]);
        }
    }
}

std::vector<Crowd> read_crowds(const Json& root, const WorldSpec& world) {
    std::vector<Crowd> crowds;
    for (const Json* item : crowds_in(root)) {
        const auto [count, clients] = read_head_count(*item);
        const Json* speed = item->find("speed");
        crowds.push_back({.space = read_space_of(*item, world),
                          .count = count,
                          .speed = speed == nullptr ? crowd_speed : read_speed(*speed, 0),
                          .clients = clients,
                          .kind = read_kind(*item, root)});
        if (clients > 0) {
            check_player(*item, crowds.back().kind);
        }
    }
    return crowds;
}

}  // namespace ghostsim::scenarios::format
