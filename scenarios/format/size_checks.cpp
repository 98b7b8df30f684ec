#include <map>
#include <string_view>

#include <fmt/format.h>

#include <ghostsim/scenarios/format/quantities.hpp>
#include <ghostsim/scenarios/format/read.hpp>

// The limits on sums and products, which a file can break with every value in range.
namespace ghostsim::scenarios::format {
namespace {

/// Of the properties and methods that a type, an entity or a crowd declares.
struct Bulk {
    std::uint64_t count = 0;
    std::uint64_t bytes = 0;

    void add(const Bulk& each, std::uint64_t times) {
        count += each.count * times;
        bytes += each.bytes * times;
    }
};

Bulk bulk_declared_in(const Json& kind) {
    Bulk bulk;
    for (const std::string_view key : {"properties", "methods"}) {
        for (const Json* member : kind.members_of(key)) {
            bulk.add({1, member->key.size() + member->compact().size()}, 1);
        }
    }
    return bulk;
}

}  // namespace

void check_bulk(const Json& root) {
    std::map<std::string_view, Bulk> types;
    for (const Json* type : root.members_of("types")) {
        types[type->key] = bulk_declared_in(*type);
    }
    Bulk total;
    const auto add = [&](const Json& kind, std::uint64_t times) {
        total.add(bulk_declared_in(kind), times);
        if (const Json* type = kind.find("type")) {
            total.add(types[type->text()], times);
        }
        if (total.count > declarations_max || total.bytes > declared_megabytes_max << 20U) {
            kind.last_changed().fail(fmt::format(
                "all entities together have more than {} properties and methods, or {} MB of them",
                fmt::group_digits(declarations_max), declared_megabytes_max));
        }
    };
    for (const Json* entity : root.members_of("entities")) {
        add(*entity, 1);
    }
    for (const Json* crowd : crowds_in(root)) {
        if (const Json* count = crowd->find("count")) {
            add(*crowd, read_unsigned(*count, 0, walkers_max));
        }
    }
}

void check_length(const Json& steps, const Scenario& scenario) {
    Duration waited{};
    for (const Step& step : scenario.steps) {
        if (const auto* wait = std::get_if<step::Wait>(&step.what)) {
            waited += wait->duration;
        }
    }
    if (waited > waits_max) {
        steps.last_changed().fail(
            fmt::format("the waits add up to more than {} days", waits_max.count()));
    }
    std::uint64_t ticking = scenario.world.entities.size() + scenario.world.apps.size();
    for (const Crowd& crowd : scenario.crowds) {
        ticking += crowd.count;
    }
    const std::uint64_t seconds = waited / std::chrono::seconds(1);
    if (ticking * seconds > entity_seconds_max) {
        steps.last_changed().fail(
            fmt::format("{} entities and CellApps for {} s are more than {} entity-seconds",
                        fmt::group_digits(ticking), fmt::group_digits(seconds),
                        fmt::group_digits(entity_seconds_max)));
    }
}

}  // namespace ghostsim::scenarios::format
