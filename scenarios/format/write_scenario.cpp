#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ghostsim/scenarios/format/quantities.hpp>
#include <ghostsim/scenarios/format/spellings.hpp>
#include <ghostsim/scenarios/format/write.hpp>
#include <ghostsim/scenarios/protocols.hpp>
#include <ghostsim/scenarios/scenario_file.hpp>

namespace ghostsim::scenarios {
namespace format {
namespace {

/// Compact JSON with a space after each comma and colon.
std::string spaced(std::string_view compact) {
    std::string text;
    bool is_in_string = false;
    bool is_escaped = false;
    for (const char letter : compact) {
        text += letter;
        if (!is_in_string && (letter == ',' || letter == ':')) {
            text += ' ';
        }
        is_in_string = is_in_string != (letter == '"' && !is_escaped);
        is_escaped = letter == '\\' && !is_escaped;
    }
    return text;
}

std::string member_line(std::string_view key, std::string_view compact) {
    return in_quotes(key) + ": " + spaced(compact);
}

/// The file's top-level keys, each on a line or, as a block, with a line for each item.
class Layout {
public:
    void add_if(bool is_wanted, std::string_view key, std::string_view compact) {
        if (is_wanted) {
            entries_.push_back(member_line(key, compact));
        }
    }

    void add_block(std::string_view key, char open, const std::vector<std::string>& lines,
                   char close) {
        if (!lines.empty()) {
            entries_.push_back(fmt::format("{}: {}\n    {}\n  {}", in_quotes(key), open,
                                           fmt::join(lines, ",\n    "), close));
        }
    }

    [[nodiscard]] std::string str() const {
        return fmt::format("{{\n  {}\n}}\n", fmt::join(entries_, ",\n  "));
    }

private:
    std::vector<std::string> entries_;
};

std::string mutants_text(const Scenario& scenario) {
    std::vector<std::string_view> names;
    for (std::size_t index = 0; index < scenario.protocol->switches.size(); ++index) {
        if (scenario.mutants.test(index)) {
            names.push_back(scenario.protocol->switches[index].mutant);
        }
    }
    return list_text(names, in_quotes);
}

// An option that equals its fallback stays, because a protocol may treat unset ones differently.
std::string config_text(const Config& config, const Protocol& protocol) {
    ObjectText fields;
    for (const OptionInfo& option : protocol.options) {
        if (const auto found = config.find(option.name); found != config.end()) {
            fields.add(shortest_name(option), option_text(found->second, option.kind));
        }
    }
    return fields.str();
}

void add_quality(ObjectText& fields, const sim::LinkQuality& quality,
                 const sim::LinkQuality& inherited) {
    if (quality.latency_min != inherited.latency_min ||
        quality.latency_max != inherited.latency_max) {
        const std::array ends{quality.latency_min, quality.latency_max};
        fields.add("latency",
                   ends[0] == ends[1] ? duration_text(ends[0]) : list_text(ends, duration_text));
    }
    const auto add_chance = [&](std::string_view key, sim::Chance sim::LinkQuality::* chance) {
        fields.add_if(quality.*chance != inherited.*chance, key,
                      millionths_text((quality.*chance).per_million));
    };
    add_chance("drop", &sim::LinkQuality::drop);
    add_chance("duplicate", &sim::LinkQuality::duplicate);
    add_chance("reorder", &sim::LinkQuality::reorder);
}

ObjectText network_object(const Scenario& scenario) {
    const sim::NetworkConditions& network = scenario.network;
    const auto write_link = [&](const sim::LinkOverride& link) {
        ObjectText link_fields = links_object(link.links, scenario.world.names);
        add_quality(link_fields, link.quality, network.quality);
        return link_fields.str();
    };
    ObjectText fields;
    fields.add_if(scenario.level != sim::NetworkLevel::packet, "level",
                  in_quotes(level_names.at(index_of(scenario.level))));
    add_quality(fields, network.quality, {});
    fields.add_if(!network.overrides.empty(), "links", list_text(network.overrides, write_link));
    return fields;
}

std::string space_text(const SpaceSpec& space, const Names& names) {
    ObjectText cells;
    for (const auto& [app, rect] : space.cells) {
        const std::array edges{rect.low.x, rect.low.z, rect.high.x, rect.high.z};
        cells.add(names.of(app), list_text(edges, format_metres));
    }
    return ObjectText().add("cells", cells.str()).str();
}

std::vector<NodeId> spare_apps(const WorldSpec& world) {
    std::vector<NodeId> spares = world.apps;
    for (const SpaceSpec& space : world.spaces) {
        for (const CellSpec& cell : space.cells) {
            std::erase(spares, cell.app);
        }
    }
    return spares;
}

ObjectText& add_broadcast(ObjectText& fields, const Broadcast& broadcast) {
    return fields
        .add_if(broadcast.detail_distance != 0, "detail_distance",
                format_metres(broadcast.detail_distance))
        .add_if(broadcast.is_latest_only, "latest_only", "true");
}

std::string property_text(const PropertySpec& property) {
    const bool has_flags = property.domain != Domain::all_clients;
    // An object could be mistaken for the long form.
    if (!has_flags && !property.is_persistent && property.broadcast == Broadcast{} &&
        !property.value.starts_with('{')) {
        return property.value;
    }
    ObjectText fields;
    fields.add("value", property.value)
        .add_if(has_flags, "flags", in_quotes(domain_names.at(index_of(property.domain))))
        .add_if(property.is_persistent, "persistent", "true");
    return add_broadcast(fields, property.broadcast).str();
}

/// A type is written out wherever it was used.
std::string with_kind(ObjectText fields, const EntitySpec& kind) {
    ObjectText properties;
    for (const PropertySpec& property : kind.properties) {
        properties.add(property.name, property_text(property));
    }
    ObjectText methods;
    for (const MethodSpec& method : kind.methods) {
        ObjectText traits;
        traits.add_if(method.exposure != Exposure::none, "exposed",
                      in_quotes(exposure_names.at(index_of(method.exposure))));
        methods.add(method.name, add_broadcast(traits, method.broadcast).str());
    }
    return fields.add_if(!kind.has_base, "base", "false")
        .add_if(!kind.is_volatile, "volatile", "false")
        .add_if(kind.is_server_only, "server_only", "true")
        .add_if(kind.appeal_radius != 0, "appeal_radius", format_metres(kind.appeal_radius))
        .add_if(kind.assets != 0, "assets", std::to_string(kind.assets))
        .add_unless_empty("properties", properties)
        .add_unless_empty("methods", methods)
        .str();
}

std::string entity_text(const EntitySpec& entity, const Names& names) {
    return with_kind(
        ObjectText()
            .add("space", name_text(entity.space, names))
            .add("at", point_text(entity.at))
            .add_if(!entity.starts_with_cell, "cell", "false")
            .add_if(entity.base_app != 0, "base_app", in_quotes(base_app_name(entity.base_app)))
            .add_if(entity.has_client(), "client",
                    entity.client == ClientStart::online ? "true" : R"("offline")")
            .add_if(entity.rides != no_entity, "rides", name_text(entity.rides, names))
            .add_if(entity.offloads != 0, "offloads", std::to_string(entity.offloads))
            .add_if(entity.wander_speed != 0, "wander", format_metres(entity.wander_speed)),
        entity);
}

std::string crowd_text(const Crowd& crowd, const Names& names) {
    return with_kind(ObjectText()
                         .add("space", name_text(crowd.space, names))
                         .add("count", std::to_string(crowd.count))
                         .add("speed", format_metres(crowd.speed))
                         .add_if(crowd.clients != 0, "clients", std::to_string(crowd.clients)),
                     crowd.kind);
}

void add_settings(Layout& file, const Scenario& scenario) {
    const Protocol& protocol = *scenario.protocol;
    const WorldSpec& world = scenario.world;
    const ObjectText network = network_object(scenario);
    // Another program has another default.
    file.add_if(protocol.is_added || &protocol != all_protocols().front(), "protocol",
                in_quotes(protocol.name));
    file.add_if(scenario.profile != Profile::repaired, "profile",
                in_quotes(profile_names.at(index_of(scenario.profile))));
    file.add_if(scenario.mutants.any(), "mutants", mutants_text(scenario));
    file.add_if(scenario.seed != 0, "seed", std::to_string(scenario.seed));
    file.add_if(!world.config.empty(), "config", config_text(world.config, protocol));
    file.add_if(!network.empty(), "network", network.str());
    file.add_if(world.placement != Placement::automatic, "placement",
                in_quotes(placement_names.at(index_of(world.placement))));
}

template <class Spec, class Write>
std::vector<std::string> named_lines(const std::vector<Spec>& specs,
                                     const std::vector<std::string>& keys, const Names& names,
                                     const Write& write) {
    std::vector<std::string> lines;
    lines.reserve(specs.size());
    for (std::size_t index = 0; index < specs.size(); ++index) {
        lines.push_back(member_line(keys.at(index), write(specs[index], names)));
    }
    return lines;
}

void add_world(Layout& file, const Scenario& scenario) {
    const WorldSpec& world = scenario.world;
    const Names& names = world.names;
    const std::vector<NodeId> spares = spare_apps(world);
    const auto write_crowd = [&](const Crowd& crowd) { return crowd_text(crowd, names); };
    file.add_block("spaces", '{', named_lines(world.spaces, names.spaces, names, space_text), '}');
    file.add_if(!spares.empty(), "apps", nodes_text(spares, names));
    file.add_if(world.base_app_count > 1, "base_apps", std::to_string(world.base_app_count));
    file.add_block("entities", '{', named_lines(world.entities, names.entities, names, entity_text),
                   '}');
    file.add_if(!scenario.crowds.empty(), "crowd", one_or_many_text(scenario.crowds, write_crowd));
}

ObjectText explore_object(const ExploreScope& scope, const Names& names) {
    const auto write_kind = [](MoveKind kind) {
        return in_quotes(move_kind_names.at(index_of(kind)));
    };
    const auto write_entity = [&](EntityId entity) { return name_text(entity, names); };
    return ObjectText()
        .add_if(!scope.kinds.empty(), "kinds", list_text(scope.kinds, write_kind))
        .add_if(!scope.entities.empty(), "entities", list_text(scope.entities, write_entity));
}

std::string scenario_text(const Scenario& scenario) {
    Layout file;
    file.add_if(true, "format", std::to_string(format_version));
    file.add_if(!scenario.name.empty(), "name", in_quotes(scenario.name));
    file.add_if(!scenario.description.empty(), "description", in_quotes(scenario.description));
    add_settings(file, scenario);
    add_world(file, scenario);
    std::vector<std::string> steps;
    steps.reserve(scenario.steps.size());
    for (const Step& step : scenario.steps) {
        steps.push_back(spaced(format_step(step, scenario)));
    }
    file.add_block("steps", '[', steps, ']');
    file.add_if(
        scenario.expected_violation.has_value(), "expect",
        ObjectText().add("violation", in_quotes(scenario.expected_violation.value_or(""))).str());
    const ObjectText scope = explore_object(scenario.explore, scenario.world.names);
    file.add_if(!scope.empty(), "explore", scope.str());
    return file.str();
}

}  // namespace
}  // namespace format

std::string format_scenario(const Scenario& scenario) {
    return format::scenario_text(scenario);
}

}  // namespace ghostsim::scenarios
