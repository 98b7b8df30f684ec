#include <ghostsim/scenarios/shrink/edits.hpp>
#include <ghostsim/scenarios/shrink/layout.hpp>
#include <ghostsim/scenarios/shrink/passes.hpp>

namespace ghostsim::scenarios::shrinking {
namespace {

/// Calls `visit(index)` from the last index down, while the list shrinks.
template <class List, class Visit>
void backwards(const Trials& trials, const List WorldSpec::* list, const Visit& visit) {
    const auto size = [&] { return (trials.world().*list).size(); };
    for (std::size_t end = size(); end > 0 && !trials.is_spent(); end = std::min(end - 1, size())) {
        visit(end - 1);
    }
}

/// Calls `merge(index, heir)` with each other index of the list, until one is kept.
template <class List, class Merge>
void merge_each(const Trials& trials, const List WorldSpec::* list, const Merge& merge) {
    backwards(trials, list, [&](std::size_t index) {
        for (std::size_t heir = 0; heir < (trials.world().*list).size(); ++heir) {
            if (heir != index && merge(index, heir)) {
                return;
            }
        }
    });
}

bool try_without_app(Trials& trials, NodeId app, NodeId heir) {
    Scenario candidate = trials.best();
    return remove_app(candidate, app, heir) && trials.offer(candidate);
}

void thin_crowds(Trials& trials) {
    trials.remove_stretches([&] { return trials.best().crowds.size(); },
                            [](Scenario& scenario, std::size_t first, std::size_t count) {
                                erase_at(scenario.crowds, first, count);
                            });
    for (std::size_t index = 0; index < trials.best().crowds.size(); ++index) {
        const auto count = [&] { return trials.best().crowds[index].count; };
        for (std::uint32_t fewer = count() / 2; fewer > 0; fewer /= 2) {
            while (fewer < count() && trials.attempt([&](Scenario& scenario) {
                Crowd& crowd = scenario.crowds[index];
                crowd.count -= fewer;
                crowd.clients = std::min(crowd.clients, crowd.count);
            })) {
            }
        }
    }
}

void restore_default_options(Trials& trials) {
    for (const auto& option : Config(trials.world().config)) {
        trials.attempt([&](Scenario& scenario) { scenario.world.config.erase(option.first); });
    }
}

void simplify_entity(Trials& trials, std::size_t index) {
    const auto spec = [&]() -> const EntitySpec& { return trials.world().entities[index]; };
    const auto restore = [&]<class Field>(Field EntitySpec::* field) {
        if (spec().*field != EntitySpec{}.*field) {
            trials.attempt([&](Scenario& scenario) {
                scenario.world.entities[index].*field = EntitySpec{}.*field;
            });
        }
    };
    restore(&EntitySpec::wander_speed);
    restore(&EntitySpec::has_base);
    restore(&EntitySpec::base_app);
    restore(&EntitySpec::starts_with_cell);
    restore(&EntitySpec::is_volatile);
    restore(&EntitySpec::appeal_radius);
    restore(&EntitySpec::offloads);
    restore(&EntitySpec::is_server_only);
    restore(&EntitySpec::rides);
    if (spec().has_client()) {
        trials.attempt(
            [&](Scenario& scenario) { remove_client(scenario, id_at<EntityId>(index)); });
    }
    trials.remove_stretches([&] { return spec().methods.size(); },
                            [&](Scenario& scenario, std::size_t first, std::size_t count) {
                                erase_at(scenario.world.entities[index].methods, first, count);
                            });
    trials.remove_stretches([&] { return spec().properties.size(); },
                            [&](Scenario& scenario, std::size_t first, std::size_t count) {
                                for (std::size_t property = first + count; property-- > first;) {
                                    remove_property(scenario, id_at<EntityId>(index),
                                                    id_at<PropertyId>(property));
                                }
                            });
    for (std::size_t property = 0; property < spec().properties.size(); ++property) {
        trials.attempt([&](Scenario& scenario) {
            PropertySpec& plain = scenario.world.entities[index].properties[property];
            plain = {.name = plain.name, .value = "0"};
        });
    }
}

}  // namespace

void remove_world_parts(Trials& trials) {
    thin_crowds(trials);
    trials.remove_stretches([&] { return trials.world().entities.size(); },
                            [](Scenario& scenario, std::size_t first, std::size_t count) {
                                remove_entities(scenario, first, count);
                            });
    backwards(trials, &WorldSpec::spaces, [&](std::size_t index) {
        trials.attempt([&](Scenario& scenario) { remove_space(scenario, id_at<SpaceId>(index)); });
    });
    backwards(trials, &WorldSpec::apps, [&](std::size_t index) {
        try_without_app(trials, trials.world().apps[index], no_node);
    });
    while (trials.world().base_app_count > 1 && trials.attempt(remove_last_base_app)) {
    }
    restore_default_options(trials);
}

void merge_world_parts(Trials& trials) {
    merge_each(trials, &WorldSpec::spaces, [&](std::size_t index, std::size_t heir) {
        return trials.attempt([&](Scenario& scenario) {
            remove_space(scenario, id_at<SpaceId>(index), id_at<SpaceId>(heir));
        });
    });
    merge_each(trials, &WorldSpec::apps, [&](std::size_t index, std::size_t heir) {
        return try_without_app(trials, trials.world().apps[index], trials.world().apps[heir]);
    });
    merge_each(trials, &WorldSpec::entities, [&](std::size_t index, std::size_t heir) {
        return trials.attempt([&](Scenario& scenario) {
            remove_entities(scenario, index, 1, id_at<EntityId>(heir));
        });
    });
    backwards(trials, &WorldSpec::spaces, [&](std::size_t space) {
        for (const CellSpec& cell : std::vector(trials.world().spaces[space].cells)) {
            trials.attempt([&](Scenario& scenario) {
                remove_cell(scenario.world, id_at<SpaceId>(space), cell.app);
            });
        }
    });
}

void simplify_entities(Trials& trials) {
    backwards(trials, &WorldSpec::entities,
              [&](std::size_t index) { simplify_entity(trials, index); });
}

}  // namespace ghostsim::scenarios::shrinking
