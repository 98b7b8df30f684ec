#include <algorithm>
#include <array>
#include <ranges>
#include <utility>

#include <fmt/format.h>

#include <ghostsim/model/input_error.hpp>
#include <ghostsim/model/lists.hpp>
#include <ghostsim/scenarios/explore/plan.hpp>
#include <ghostsim/scenarios/scenario_file.hpp>

namespace ghostsim::scenarios::exploring {
namespace {

using namespace std::chrono_literals;

// Far beyond what could be exhausted. They keep a choice within 32 bits.
constexpr std::size_t apps_max = 16;
constexpr std::size_t entities_max = 16;
constexpr std::size_t cells_max = 64;

constexpr std::array default_kinds{MoveKind::offload, MoveKind::ghost,       MoveKind::unghost,
                                   MoveKind::set,     MoveKind::teleport,    MoveKind::bounce,
                                   MoveKind::destroy, MoveKind::remove_cell, MoveKind::call};

void check_size(const Scenario& scenario) {
    const WorldSpec& world = scenario.world;
    std::size_t cell_count = 0;
    for (const SpaceSpec& space : world.spaces) {
        cell_count += space.cells.size();
    }
    if (!scenario.crowds.empty() || world.apps.size() > apps_max ||
        world.entities.size() > entities_max || cell_count > cells_max) {
        throw InputError(fmt::format(
            "explore is for small worlds: no crowd, and at most {} CellApps, {} cells and {} "
            "entities. Use fuzz for this one",
            apps_max, cells_max, entities_max));
    }
    if (world.entities.empty()) {
        throw InputError("explore needs a scenario with at least one entity");
    }
}

template <class... Kinds>
bool is_one_of(const Step& step) {
    return (std::holds_alternative<Kinds>(step.what) || ...);
}

bool takes_time(const Action& action) {
    const auto* move = std::get_if<action::Move>(&action);
    return (move != nullptr && (move->speed > 0 || move->from == Party::client)) ||
           std::holds_alternative<action::AddTimer>(action);
}

/// Whether waiting can bring about more than deliveries and removals.
bool needs_clock(const Scenario& scenario) {
    const auto step_takes_time = [](const Step& step) {
        const auto* action = std::get_if<Action>(&step.what);
        return action != nullptr && takes_time(*action);
    };
    const auto script_takes_time = [](const Script& script) {
        return std::ranges::any_of(script, takes_time);
    };
    return scenario.world.placement == Placement::automatic ||
           std::ranges::any_of(scenario.steps, step_takes_time) ||
           std::ranges::any_of(scenario.world.scripts, script_takes_time);
}

void note_holds(const Step& step, std::size_t node_count, std::vector<sim::Link>& held) {
    const auto* hold = std::get_if<step::Hold>(&step.what);
    for (std::size_t index = 0; hold != nullptr && index < node_count * node_count; ++index) {
        const sim::Link link{id_at<NodeId>(index / node_count), id_at<NodeId>(index % node_count)};
        if (hold->links.contains(link) && !contains(held, link)) {
            held.push_back(link);
        }
    }
    if (const auto* release = std::get_if<step::Release>(&step.what)) {
        std::erase_if(held, [&](sim::Link link) { return release->links.contains(link); });
    }
}

/// Steps that choose one order of delivery have a place only in the part that runs once. Faults of
/// packets, and asserts of what follows from one order, have none.
void divide_steps(Plan& plan) {
    std::vector<Step>& steps = plan.scenario.steps;
    std::erase_if(steps, is_one_of<sim::PacketFault, sim::Partition, step::Heal, step::Assert>);
    const auto timed_end =
        needs_clock(plan.scenario)
            ? std::ranges::find_if(steps | std::views::reverse,
                                   is_one_of<step::Wait, step::Until, step::Settle>)
                  .base()
            : steps.begin();
    std::vector<sim::Link> held;
    for (auto step = timed_end; step != steps.end(); ++step) {
        note_holds(*step, plan.scenario.world.names.nodes.size(), held);
        if (is_one_of<Action, step::Fire, step::Settle>(*step)) {
            plan.script.push_back({*step, held});
        }
    }
    steps.erase(timed_end, steps.end());
}

std::string unused(std::string name, const std::vector<std::string>& taken) {
    while (contains(taken, name)) {
        name += '_';
    }
    return name;
}

std::string add_entity(WorldSpec& world, const std::string& name, const EntitySpec& spec) {
    world.entities.push_back(spec);
    return world.names.entities.emplace_back(unused(name, world.names.entities));
}

const PropertySpec* ghosted_property_of(const EntitySpec& entity) {
    const auto found = std::ranges::find_if(entity.properties, is_ghosted, &PropertySpec::domain);
    return found == entity.properties.end() ? nullptr : &*found;
}

void add_ghosted_property(EntitySpec& entity) {
    std::vector<std::string> names(entity.properties.size());
    std::ranges::transform(entity.properties, names.begin(), &PropertySpec::name);
    entity.properties.push_back({unused("hp", names), "100"});
}

/// What the moves need and the scenario does not declare, by name, since ids are yet to change.
struct Props {
    std::vector<std::pair<std::string, Portal>> portals;
    std::string nobody;
};

Props add_props(Scenario& scenario) {
    WorldSpec& world = scenario.world;
    const ExploreScope& scope = scenario.explore;
    Props props;
    for (const EntityId id : scope.entities) {
        EntitySpec& entity = world.entities[index_of(id)];
        if (contains(scope.kinds, MoveKind::set) && ghosted_property_of(entity) == nullptr) {
            add_ghosted_property(entity);
        }
    }
    if (contains(scope.kinds, MoveKind::bounce)) {
        props.nobody =
            add_entity(world, "nobody", {.space = SpaceId{0}, .starts_with_cell = false});
    }
    if (!contains(scope.kinds, MoveKind::teleport)) {
        return props;
    }
    for (std::size_t index = 0; index < world.spaces.size(); ++index) {
        const auto space = id_at<SpaceId>(index);
        const std::string infix = world.spaces.size() > 1 ? world.names.of(space) + '-' : "";
        for (const auto& [app, rect] : world.spaces[index].cells) {
            const Point centre{(rect.low.x + rect.high.x) / 2, (rect.low.z + rect.high.z) / 2};
            props.portals.emplace_back(
                add_entity(world, "portal-" + infix + world.names.of(app),
                           {.space = space, .at = centre, .has_base = false}),
                Portal{.space = space, .app = app});
        }
    }
    return props;
}

EntityId entity_named(const std::string& name, const WorldSpec& world) {
    const std::vector<std::string>& names = world.names.entities;
    return id_at<EntityId>(std::ranges::find(names, name) - names.begin());
}

void add_moves(Plan& plan, MoveKind kind, EntityId entity, EntityId nobody) {
    const WorldSpec& world = plan.scenario.world;
    const EntitySpec& spec = world.entities[index_of(entity)];
    const auto add_for_each_app = [&](const auto& make) {
        for (const NodeId app : world.apps) {
            plan.moves.push_back({make(app), app});
        }
    };
    const auto add_if_based = [&](const Action& first, const Action& second) {
        if (spec.has_base) {
            plan.moves.insert(plan.moves.end(), {{first}, {second}});
        }
    };
    switch (kind) {
        case MoveKind::offload:
            add_for_each_app([&](NodeId app) { return action::Offload{entity, app}; });
            break;
        case MoveKind::ghost:
            add_for_each_app([&](NodeId app) { return action::Ghost{entity, app}; });
            break;
        case MoveKind::unghost:
            add_for_each_app([&](NodeId app) { return action::Unghost{entity, app}; });
            break;
        case MoveKind::set: {
            const PropertySpec* property = ghosted_property_of(spec);
            plan.moves.push_back(
                {action::Set{entity, id_at<PropertyId>(property - spec.properties.data()),
                             property->value == "1" ? "2" : "1"}});
            break;
        }
        case MoveKind::teleport:
            for (const Portal& portal : plan.portals) {
                plan.moves.push_back({action::Teleport{entity, portal.entity}, portal.app});
            }
            break;
        case MoveKind::bounce:
            add_for_each_app([&](NodeId app) { return action::Teleport{entity, nobody, app}; });
            break;
        case MoveKind::destroy:
            plan.moves.push_back({action::Destroy{entity}});
            break;
        case MoveKind::call:
            add_if_based(action::Call{entity, "poke", Party::base, Party::cell},
                         action::Call{entity, "poke", Party::cell, Party::base});
            break;
        case MoveKind::mailbox_call:
            add_for_each_app([&](NodeId app) { return action::Call{entity, "poke", app}; });
            break;
        case MoveKind::create:
            add_if_based(action::CreateCellEntity{entity}, action::DestroyCellEntity{entity});
            break;
        case MoveKind::remove_cell:
        case MoveKind::crash:
            break;
    }
}

void add_removals(Plan& plan) {
    const std::vector<SpaceSpec>& spaces = plan.scenario.world.spaces;
    for (std::size_t index = 0; index < spaces.size(); ++index) {
        for (const CellSpec& cell : spaces[index].cells) {
            plan.moves.push_back({action::RemoveCell{id_at<SpaceId>(index), cell.app}, cell.app});
        }
    }
}

std::string_view step_for(MoveKind kind) {
    // In the order of MoveKind.
    constexpr auto steps = std::to_array<std::string_view>(
        {"offload", "ghost", "unghost", "set", "teleport", "teleport", "destroy", "remove_cell",
         "call", "call", "create_cell_entity", "crash"});
    return steps.at(index_of(kind));
}

void fill_in_scope(Scenario& scenario) {
    ExploreScope& scope = scenario.explore;
    const std::vector<EntitySpec>& entities = scenario.world.entities;
    if (scope.entities.empty()) {
        for (std::size_t index = 0; index < entities.size(); ++index) {
            scope.entities.push_back(id_at<EntityId>(index));
        }
    }
    const bool has_base = std::ranges::any_of(
        scope.entities, [&](EntityId entity) { return entities[index_of(entity)].has_base; });
    const auto lacks = [&](MoveKind kind) {
        const auto steps = scenario.protocol->steps;
        return !steps.empty() && kind != MoveKind::crash && !contains(steps, step_for(kind));
    };
    if (scope.kinds.empty()) {
        scope.kinds.assign(default_kinds.begin(), default_kinds.end());
        if (!has_base) {
            erase_one(scope.kinds, MoveKind::call);
        }
        std::erase_if(scope.kinds, lacks);
    } else if (const auto lacking = std::ranges::find_if(scope.kinds, lacks);
               lacking != scope.kinds.end()) {
        throw InputError(fmt::format(R"(explore.kinds: {} has no step "{}")",
                                     scenario.protocol->name, step_for(*lacking)));
    }
    if (!has_base &&
        (contains(scope.kinds, MoveKind::call) || contains(scope.kinds, MoveKind::create))) {
        throw InputError(R"(explore.kinds: "call" and "create" need an entity with a Base)");
    }
}

}  // namespace

Plan plan_for(const Scenario& scenario, bool has_moves) {
    check_size(scenario);
    Scenario prepared = scenario;
    prepared.level = sim::NetworkLevel::link;
    prepared.network = {.quality = {.latency_min = 1ms, .latency_max = 1ms}};
    prepared.expected_violation.reset();
    fill_in_scope(prepared);
    const Props props = has_moves ? add_props(prepared) : Props{};

    // Ids ascend with names, and a counterexample must have the same ones when it is loaded.
    Plan plan{.scenario = parse_scenario(format_scenario(prepared), "the explored scenario")};
    plan.scope = std::exchange(plan.scenario.explore, {});
    divide_steps(plan);
    if (!has_moves) {
        return plan;
    }
    const WorldSpec& world = plan.scenario.world;
    for (const auto& [name, portal] : props.portals) {
        plan.portals.push_back({entity_named(name, world), portal.space, portal.app});
    }
    for (const MoveKind kind : plan.scope.kinds) {
        for (const EntityId entity : plan.scope.entities) {
            add_moves(plan, kind, entity, entity_named(props.nobody, world));
        }
    }
    if (contains(plan.scope.kinds, MoveKind::remove_cell)) {
        add_removals(plan);
    }
    for (const NodeId app : world.apps) {
        for (const bool keeps_in_flight : {false, true}) {
            if (contains(plan.scope.kinds, MoveKind::crash)) {
                plan.moves.push_back({action::Crash{app, true, keeps_in_flight}, app});
            }
        }
    }
    return plan;
}

}  // namespace ghostsim::scenarios::exploring
