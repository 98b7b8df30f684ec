#include <map>

#include <fmt/format.h>

#include <ghostsim/scenarios/format/quantities.hpp>
#include <ghostsim/scenarios/format/spellings.hpp>
#include <ghostsim/scenarios/format/write.hpp>
#include <ghostsim/scenarios/scenario_file.hpp>

namespace ghostsim::scenarios {
namespace format {
namespace {

std::string keyed(std::string_view key, std::string_view value) {
    return ObjectText().add(key, value).str();
}

std::string node_set_text(const sim::NodeSet& set, const Names& names) {
    return set.is_everyone
               ? R"("*")"
               : one_or_many_text(set.nodes, [&](NodeId node) { return name_text(node, names); });
}

std::string with_bounds(ObjectText fields, const step::Bounds& bounds) {
    if (bounds.min) {
        fields.add("min", fmt::format("{}", *bounds.min));
    }
    if (bounds.max) {
        fields.add("max", fmt::format("{}", *bounds.max));
    }
    return fields.str();
}

ObjectText values_object(const std::vector<step::ExpectedEntity::Property>& values, EntityId owner,
                         const WorldSpec& world) {
    ObjectText fields;
    for (const auto& [id, value] : values) {
        fields.add(world.entities.at(index_of(owner)).properties.at(index_of(id)).name, value);
    }
    return fields;
}

void add_player_fields(ObjectText& fields, const step::ExpectedEntity& expected,
                       const WorldSpec& world) {
    if (expected.rides) {
        fields.add("rides", name_text(*expected.rides, world.names));
    }
    if (expected.sees) {
        fields.add("sees", list_text(*expected.sees,
                                     [&](EntityId id) { return name_text(id, world.names); }));
    }
    ObjectText view;
    for (const auto& [id, values] : expected.view) {
        view.add(world.names.of(id), values_object(values, id, world).str());
    }
    fields.add_unless_empty("view", view)
        .add_unless_empty("saved", values_object(expected.saved, expected.entity, world));
}

/// Adds `real`, `ghosts` and `entity`. An entity may be listed more than once, but a key may not.
void add_entities(ObjectText& fields, std::span<const step::ExpectedEntity> entities,
                  const WorldSpec& world) {
    const Names& names = world.names;
    ObjectText reals;
    ObjectText ghosts;
    std::map<EntityId, ObjectText> others;
    std::map<EntityId, ObjectText> properties;
    for (const step::ExpectedEntity& expected : entities) {
        ObjectText& rest = others[expected.entity];
        if (expected.real) {
            reals.add(names.of(expected.entity), name_text(*expected.real, names));
        }
        if (expected.ghosts) {
            ghosts.add(names.of(expected.entity), nodes_text(*expected.ghosts, names));
        }
        if (expected.space) {
            rest.add("space", name_text(*expected.space, names));
        }
        if (expected.at) {
            rest.add("at", point_text(*expected.at));
        }
        if (expected.base_route) {
            rest.add("base_route", name_text(*expected.base_route, names));
        }
        add_player_fields(rest, expected, world);
        const EntitySpec& spec = world.entities.at(index_of(expected.entity));
        for (const auto& [id, value] : expected.properties) {
            properties[expected.entity].add(spec.properties.at(index_of(id)).name, value);
        }
    }
    ObjectText by_name;
    for (auto& [entity, rest] : others) {
        by_name.add_unless_empty(names.of(entity),
                                 rest.add_unless_empty("properties", properties[entity]));
    }
    fields.add_unless_empty("real", reals)
        .add_unless_empty("ghosts", ghosts)
        .add_unless_empty("entity", by_name);
}

/// Visits a Step, and gives its text.
class StepWriter {
public:
    explicit StepWriter(const Scenario& scenario)
        : protocol_(scenario.protocol), world_(&scenario.world) {}

    std::string operator()(const step::Wait& wait) const {
        return keyed("wait", duration_text(wait.duration));
    }

    std::string operator()(const step::Until& until) const {
        return keyed("until", pattern_text(until.pattern, names()));
    }

    std::string operator()(const step::Settle& /*settle*/) const { return keyed("settle", "true"); }

    std::string operator()(const Action& action) const { return action_text(action, *world_); }

    std::string operator()(const step::Hold& hold) const {
        return keyed("hold", links_object(hold.links, names()).str());
    }

    std::string operator()(const step::Release& release) const {
        return keyed("release", links_object(release.links, names()).str());
    }

    std::string operator()(const step::Deliver& deliver) const {
        ObjectText fields = links_object(deliver.links, names());
        if (deliver.count) {
            fields.add("count", std::to_string(*deliver.count));
        }
        if (deliver.channel) {
            fields.add("channel", name_text(*deliver.channel, names()));
        }
        return keyed("deliver", fields.str());
    }

    std::string operator()(const step::Flush& flush) const {
        return keyed("flush", name_text(flush.node, names()));
    }

    std::string operator()(const sim::PacketFault& fault) const {
        std::vector<std::string_view> messages;
        for (std::size_t bit = 0; bit < protocol_->messages.size(); ++bit) {
            if (((fault.messages >> bit) & 1U) != 0) {
                messages.push_back(protocol_->messages[bit]);
            }
        }
        const bool is_all = fault.count == sim::PacketFault::all;
        return keyed(
            fault_names.at(index_of(fault.kind)),
            links_object(fault.links, names())
                .add_if(!messages.empty(), "message", one_or_many_text(messages, in_quotes))
                .add_if(fault.count != 1, "count",
                        is_all ? R"("all")" : std::to_string(fault.count))
                .add_if(fault.kind == sim::PacketFault::Kind::delay, "by",
                        duration_text(fault.delay))
                .str());
    }

    std::string operator()(const sim::Partition& partition) const {
        const std::string sides =
            list_text(partition.sides, [&](const auto& side) { return nodes_text(side, names()); });
        if (!partition.is_one_way && !partition.flapping) {
            return keyed("partition", sides);
        }
        ObjectText fields;
        fields.add("between", sides).add_if(partition.is_one_way, "one_way", "true");
        if (partition.flapping) {
            fields.add("flap", ObjectText()
                                   .add("down", duration_text(partition.flapping->down))
                                   .add("up", duration_text(partition.flapping->up))
                                   .str());
        }
        return keyed("partition", fields.str());
    }

    std::string operator()(const step::Heal& /*heal*/) const { return keyed("heal", "true"); }

    std::string operator()(const step::Fire& fire) const {
        return keyed("fire", ObjectText()
                                 .add("node", name_text(fire.node, names()))
                                 .add("timer", in_quotes(protocol_->timers[fire.timer]))
                                 .str());
    }

    std::string operator()(const step::Assert& checks) const {
        const auto write_pattern = [&](const Pattern& each) { return pattern_text(each, names()); };
        const auto write_count = [&](const step::ExpectedCount& count) {
            return with_bounds(ObjectText().add("of", write_pattern(count.of)), count.bounds);
        };
        ObjectText metrics;
        for (const step::ExpectedMetric& metric : checks.metrics) {
            metrics.add(metric.name, with_bounds({}, metric.bounds));
        }
        ObjectText fields;
        add_entities(fields, checks.entities, *world_);
        fields.add_if(!checks.saw.empty(), "saw", list_text(checks.saw, write_pattern))
            .add_if(!checks.never.empty(), "never", one_or_many_text(checks.never, write_pattern))
            .add_if(!checks.counts.empty(), "count", one_or_many_text(checks.counts, write_count))
            .add_unless_empty("metric", metrics);
        return keyed("assert", fields.str());
    }

private:
    [[nodiscard]] const Names& names() const { return world_->names; }

    const Protocol* protocol_;
    const WorldSpec* world_;
};

}  // namespace

std::string nodes_text(std::span<const NodeId> nodes, const Names& names) {
    return list_text(nodes, [&](NodeId node) { return name_text(node, names); });
}

ObjectText links_object(const sim::LinkSet& links, const Names& names) {
    return ObjectText()
        .add("from", node_set_text(links.from, names))
        .add("to", node_set_text(links.to, names));
}

std::string pattern_text(const Pattern& pattern, const Names& names) {
    ObjectText fields;
    if (pattern.event) {
        fields.add("event", in_quotes(info_of(*pattern.event).name));
    }
    if (pattern.node) {
        fields.add("node", name_text(*pattern.node, names));
    }
    if (pattern.entity) {
        fields.add("entity", name_text(*pattern.entity, names));
    }
    if (pattern.space) {
        fields.add("space", name_text(*pattern.space, names));
    }
    if (pattern.peer) {
        fields.add(pattern.peer->key, name_text(pattern.peer->value, names));
    }
    if (pattern.name) {
        fields.add(pattern.name->key, in_quotes(pattern.name->value));
    }
    if (pattern.route) {
        fields.add(pattern.route->key, in_quotes(pattern.route->value));
    }
    if (pattern.other) {
        fields.add(pattern.other->key, name_text(pattern.other->value, names));
    }
    if (pattern.id) {
        fields.add("id", std::to_string(*pattern.id));
    }
    if (pattern.version) {
        fields.add("version", std::to_string(*pattern.version));
    }
    if (pattern.awaiting) {
        fields.add("awaiting", nodes_text(*pattern.awaiting, names));
    }
    if (pattern.t) {
        fields.add("t", std::to_string(pattern.t->count()));
    }
    return fields.str();
}

}  // namespace format

std::string format_step(const Step& step, const Scenario& scenario) {
    const std::string text = std::visit(format::StepWriter(scenario), step.what);
    return step.is_optional ? format::keyed("try", text) : text;
}

}  // namespace ghostsim::scenarios
