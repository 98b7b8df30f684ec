#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ghostsim/model/lists.hpp>
#include <ghostsim/scenarios/run/expectations.hpp>
#include <ghostsim/traces/sentence.hpp>

namespace ghostsim::scenarios {
namespace {

using Complaint = std::optional<std::string>;

std::string_view name_or_none(NodeId node, const Names& names) {
    return node == no_node ? std::string_view("none") : names.of(node);
}

template <class Id>
std::string list_of(const std::vector<Id>& nodes, const Names& names) {
    std::vector<std::string_view> list;
    list.reserve(nodes.size());
    for (const Id node : nodes) {
        list.emplace_back(names.of(node));
    }
    return fmt::format("[{}]", fmt::join(list, ", "));
}

/// `whose` leads up to a property's name.
Complaint compare(const std::vector<step::ExpectedEntity::Property>& expected,
                  const std::vector<Value>& actual, EntityId owner, std::string_view whose,
                  const WorldSpec& world) {
    for (const auto& [id, value] : expected) {
        const Value found = index_of(id) < actual.size() ? actual[index_of(id)] : "";
        if (found != value) {
            return fmt::format("expected {} {} to be {}, but found {}", whose,
                               world.entities[index_of(owner)].properties[index_of(id)].name, value,
                               found.empty() ? "none" : found);
        }
    }
    return std::nullopt;
}

Complaint compare_view(const step::ExpectedEntity& expected, const EntityView& actual,
                       const WorldSpec& world) {
    const std::string& viewer = world.names.of(expected.entity);
    const std::vector<Sighted> view = actual.view.value_or(std::vector<Sighted>());
    std::vector<EntityId> seen(view.size());
    std::ranges::transform(view, seen.begin(), &Sighted::entity);
    std::erase(seen, expected.entity);
    if (expected.sees && expected.sees != seen) {
        return fmt::format("expected the client of {} to see {}, but found {}", viewer,
                           list_of(*expected.sees, world.names), list_of(seen, world.names));
    }
    for (const auto& [id, values] : expected.view) {
        const Sighted* copy = find_by(view, &Sighted::entity, id);
        const std::string whose = fmt::format("{}'s view of {}'s", viewer, world.names.of(id));
        if (Complaint complaint =
                compare(values, copy == nullptr ? std::vector<Value>() : copy->properties, id,
                        whose, world)) {
            return complaint;
        }
    }
    return std::nullopt;
}

Complaint compare(const step::ExpectedEntity& expected, const EntityView& actual,
                  const WorldSpec& world) {
    const Names& names = world.names;
    const auto differs = [&](std::string_view field, std::string_view wanted,
                             std::string_view found) {
        return fmt::format("expected {}'s {} to be {}, but found {}", names.of(expected.entity),
                           field, wanted, found);
    };
    const auto space_name = [&](SpaceId space) {
        return space == no_space ? std::string_view("none") : names.of(space);
    };

    if (expected.real && expected.real != actual.real) {
        return differs("real", name_or_none(*expected.real, names),
                       name_or_none(actual.real, names));
    }
    if (expected.ghosts && expected.ghosts != actual.ghosts) {
        return differs("ghosts", list_of(*expected.ghosts, names), list_of(actual.ghosts, names));
    }
    if (expected.space && expected.space != actual.space) {
        return differs("space", space_name(*expected.space), space_name(actual.space));
    }
    if (expected.at && expected.at != actual.at) {
        return differs("position", format_point(*expected.at),
                       actual.at ? format_point(*actual.at) : "no real");
    }
    if (expected.base_route && expected.base_route != actual.base_route) {
        return differs("base_route", name_or_none(*expected.base_route, names),
                       name_or_none(actual.base_route, names));
    }
    const auto entity_name = [&](EntityId id) {
        return id == no_entity ? std::string_view("none") : names.of(id);
    };
    if (expected.rides && expected.rides != actual.rides) {
        return differs("vehicle", entity_name(*expected.rides), entity_name(actual.rides));
    }
    const std::string owner = names.of(expected.entity) + "'s";
    if (Complaint complaint =
            compare(expected.properties, actual.properties, expected.entity, owner, world)) {
        return complaint;
    }
    if (Complaint complaint = compare(expected.saved, actual.saved.value_or(std::vector<Value>()),
                                      expected.entity, owner + " saved", world)) {
        return complaint;
    }
    return compare_view(expected, actual, world);
}

Complaint compare(const step::Bounds& bounds, std::uint64_t actual, std::string_view what) {
    if (bounds.min && static_cast<double>(actual) < *bounds.min) {
        return fmt::format("expected {} to be at least {}, but it is {}", what, *bounds.min,
                           actual);
    }
    if (bounds.max && static_cast<double>(actual) > *bounds.max) {
        return fmt::format("expected {} to be at most {}, but it is {}", what, *bounds.max, actual);
    }
    return std::nullopt;
}

}  // namespace

Expectations::Expectations(const std::vector<Step>& steps, const WorldSpec& world)
    : world_(&world) {
    for (std::size_t index = 0; index < steps.size(); ++index) {
        if (const auto* expected = std::get_if<step::Assert>(&steps[index].what)) {
            watches_.emplace(index,
                             Watch{.expected = expected,
                                   .counts = std::vector<std::size_t>(expected->counts.size())});
        }
    }
}

void Expectations::on(const Fact& fact) {
    for (auto& [step_index, watch] : watches_) {
        const step::Assert& expected = *watch.expected;
        if (watch.seen_count < expected.saw.size() &&
            expected.saw[watch.seen_count].matches(fact)) {
            ++watch.seen_count;
        }
        for (const Pattern& pattern : expected.never) {
            if (!watch.forbidden && pattern.matches(fact)) {
                watch.forbidden =
                    fmt::format("expected never to see {}, but at {}: {}", pattern.text,
                                sim::format_time(fact.t), traces::sentence(fact, world_->names));
            }
        }
        for (std::size_t index = 0; index < expected.counts.size(); ++index) {
            watch.counts[index] += expected.counts[index].of.matches(fact) ? 1 : 0;
        }
    }
}

Complaint Expectations::judge(std::size_t step_index, const std::vector<EntityView>& entities,
                              const std::vector<Metric>& metrics) {
    const Watch watch = std::move(watches_.extract(step_index).mapped());
    const step::Assert& expected = *watch.expected;
    for (const step::ExpectedEntity& entity : expected.entities) {
        if (Complaint complaint = compare(entity, entities[index_of(entity.entity)], *world_)) {
            return complaint;
        }
    }
    if (watch.seen_count < expected.saw.size()) {
        return fmt::format(
            "expected to have seen {}{}", expected.saw[watch.seen_count].text,
            watch.seen_count == 0 ? "" : " after " + expected.saw[watch.seen_count - 1].text);
    }
    if (watch.forbidden) {
        return watch.forbidden;
    }
    for (std::size_t index = 0; index < expected.counts.size(); ++index) {
        const auto& [pattern, bounds] = expected.counts[index];
        if (Complaint complaint =
                compare(bounds, watch.counts[index], "the count of " + pattern.text)) {
            return complaint;
        }
    }
    for (const step::ExpectedMetric& metric : expected.metrics) {
        const std::uint64_t actual = find_by(metrics, &Metric::name, metric.name)->value;
        if (Complaint complaint = compare(metric.bounds, actual, metric.name)) {
            return complaint;
        }
    }
    return std::nullopt;
}

}  // namespace ghostsim::scenarios
