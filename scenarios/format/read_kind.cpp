#include <algorithm>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/format.h>

#include <ghostsim/model/lists.hpp>
#include <ghostsim/scenarios/format/choices.hpp>
#include <ghostsim/scenarios/format/limits.hpp>
#include <ghostsim/scenarios/format/quantities.hpp>
#include <ghostsim/scenarios/format/read.hpp>

// What an entity is, as opposed to where it starts: its type, and what it adds to that.
namespace ghostsim::scenarios::format {
namespace {

/// The outermost detail level has no distance (AOI-13).
constexpr std::size_t detail_distances_max = 3;

Broadcast read_broadcast(const Json& json, Broadcast broadcast) {
    if (const Json* distance = json.find("detail_distance")) {
        broadcast.detail_distance = read_distance(*distance, 1);
    }
    broadcast.is_latest_only = read_flag_or(json, "latest_only", broadcast.is_latest_only);
    return broadcast;
}

/// The entry of that name, added if need be. The list stays sorted.
template <class Spec>
Spec& spec_named(const Json& member, std::vector<Spec>& specs) {
    const auto found = std::ranges::lower_bound(specs, name_of(member), {}, &Spec::name);
    return found != specs.end() && found->name == member.key
               ? *found
               : *specs.insert(found, {.name = member.key});
}

/// Flags with no value beside them are a mistake, rather than an object that the property holds.
bool is_long_form(const Json& json) {
    if (!json.is(Json::Kind::object)) {
        return false;
    }
    const Json* flags = json.find("flags");
    return json.find("value") != nullptr ||
           (flags != nullptr && contains(domain_names, flags->scalar));
}

void read_property(const Json& json, PropertySpec& property) {
    if (!is_long_form(json)) {
        property.value = json.compact();
        return;
    }
    allow_keys(json, {"value", "flags", "persistent", "detail_distance", "latest_only"});
    property.value = json.at("value").compact();
    property.is_persistent = read_flag_or(json, "persistent", property.is_persistent);
    property.broadcast = read_broadcast(json, property.broadcast);
    if (const Json* flags = json.find("flags")) {
        property.domain = id_at<Domain>(read_choice(*flags, "flags", domain_names));
    }
    if (property.broadcast != Broadcast{} && !is_seen_by_other_clients(property.domain)) {
        json.last_changed().fail(
            R"("detail_distance" and "latest_only" are for properties that other clients see)");
    }
}

void read_method(const Json& json, MethodSpec& method) {
    allow_keys(json, {"exposed", "detail_distance", "latest_only"});
    method.broadcast = read_broadcast(json, method.broadcast);
    const Json* exposed = json.find("exposed");
    if (exposed != nullptr && exposed->is(Json::Kind::flag)) {
        // BASE-11: a bare tag admits anyone.
        method.exposure = read_flag(*exposed) ? Exposure::all_clients : Exposure::none;
    } else if (exposed != nullptr) {
        method.exposure = id_at<Exposure>(read_choice(*exposed, "exposure", exposure_names));
    }
}

void read_members(const Json& json, EntitySpec& kind) {
    for (const Json* member : json.members_of("properties")) {
        read_property(*member, spec_named(*member, kind.properties));
        if (kind.properties.size() > properties_max) {
            member->fail(fmt::format("more than {} properties", properties_max));
        }
    }
    std::set<Distance> limits{0};
    for (const PropertySpec& property : kind.properties) {
        limits.insert(property.broadcast.detail_distance);
    }
    if (limits.size() > detail_distances_max + 1) {
        json.at("properties")
            .last_changed()
            .fail(fmt::format("the engine has {} detail levels, so properties can have only {} "
                              "different detail distances",
                              detail_distances_max + 1, detail_distances_max));
    }
    for (const Json* member : json.members_of("methods")) {
        read_method(*member, spec_named(*member, kind.methods));
    }
}

EntitySpec read_over(const Json& json, EntitySpec kind) {
    kind.has_base = read_flag_or(json, "base", kind.has_base);
    kind.is_volatile = read_flag_or(json, "volatile", kind.is_volatile);
    kind.is_server_only = read_flag_or(json, "server_only", kind.is_server_only);
    if (const Json* radius = json.find("appeal_radius")) {
        kind.appeal_radius = read_distance(*radius);
    }
    if (const Json* assets = json.find("assets")) {
        kind.assets = read_signed(*assets, 0, assets_max);
    }
    read_members(json, kind);
    for (const PropertySpec& property : kind.properties) {
        if (is_on_base(property.domain) && !kind.has_base) {
            json.last_changed().fail(
                fmt::format("the property {} would live on the Base, and this entity has none",
                            excerpt(property.name)));
        }
    }
    return kind;
}

}  // namespace

EntitySpec read_kind(const Json& json, const Json& root) {
    const Json* type = json.find("type");
    if (type == nullptr) {
        return read_over(json, {});
    }
    const auto types = root.members_of("types");
    const auto names =
        names_of(types, [](const Json* member) -> std::string_view { return member->key; });
    return read_over(json, read_over(*types[read_choice(*type, "type", names)], {}));
}

void allow_kind_keys(const Json& json, std::vector<std::string_view> others) {
    others.insert(others.end(), {"base", "volatile", "server_only", "appeal_radius", "assets",
                                 "properties", "methods"});
    for (const Json* member : json.members()) {
        read_key_choice(*member, "key", others);
    }
}

void check_types(const Json& root) {
    for (const Json* type : root.members_of("types")) {
        name_of(*type);
        allow_kind_keys(*type, {});
        read_over(*type, {});
    }
}

const std::string& name_of(const Json& member) {
    if (member.key.empty()) {
        member.fail("a name cannot be empty");
    }
    return member.key;
}

}  // namespace ghostsim::scenarios::format
