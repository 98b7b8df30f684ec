#include <ghostsim/model/bigworld/cluster.hpp>
#include <ghostsim/model/overloaded.hpp>

namespace ghostsim::bigworld {
namespace {

sim::World<Servers> make_world(const ClusterSetup& setup) {
    const auto settings = std::make_shared<const Settings>(setup);
    std::vector<Process> processes(setup.world->names.nodes.size());
    for (const NodeId app : settings->base_apps) {
        processes[index_of(app)].role = BaseApp{};
    }
    processes[index_of(settings->manager)].role = Manager{};
    processes[index_of(settings->base_manager)].role = BaseManager{};
    processes[index_of(settings->database)].role = Database{};
    for (std::size_t index = 0; index < processes.size(); ++index) {
        if (const EntityId player = settings->players[index]; player != no_entity) {
            processes[index].role = Client{.player = player};
        }
    }
    Servers servers{{.settings = settings,
                     .stage = {.hosts = std::vector(setup.world->entities.size(), no_node),
                               .base_hosts = settings->first_base_homes(),
                               .revisions = std::vector(setup.world->entities.size(), 0U),
                               .versions = std::vector(setup.world->entities.size(), no_version)}}};
    return {std::move(servers), std::move(processes), setup.level, setup.strategy};
}

/// The entity definitions, which the checkers need to know what may be seen and called by whom.
void declare(EntityId id, const EntitySpec& spec, const Context& context) {
    if (spec.appeal_radius > 0 || spec.is_server_only) {
        context.report({.event = Event::entity_declare,
                        .entity = id,
                        .route = spec.is_server_only ? flags::server_only : "",
                        .range = spec.appeal_radius});
    }
    for (const PropertySpec& property : spec.properties) {
        context.report({.event = Event::property_declare,
                        .entity = id,
                        .name = property.name,
                        .route = domain_names.at(index_of(property.domain)),
                        .state = digest_of(property.value),
                        .range = property.broadcast.detail_distance,
                        .is_persistent = property.is_persistent});
    }
    for (const MethodSpec& method : spec.methods) {
        context.report({.event = Event::method_declare,
                        .entity = id,
                        .name = method.name,
                        .route = exposure_names.at(index_of(method.exposure)),
                        .range = method.broadcast.detail_distance,
                        .is_latest_only = method.broadcast.is_latest_only});
    }
}

}  // namespace

BigWorldCluster::BigWorldCluster(const ClusterSetup& setup) : world_(make_world(setup)) {}

std::unique_ptr<Cluster> BigWorldCluster::clone() const {
    return std::make_unique<BigWorldCluster>(*this);
}

void BigWorldCluster::assign(const Cluster& other) {
    *this = static_cast<const BigWorldCluster&>(other);
}

void BigWorldCluster::serialise(sim::Writer& writer) const {
    world_.serialise(writer);
    world_.protocol().serialise(writer);
}

void BigWorldCluster::start_process(NodeId node) {
    run_on(node, [](auto& role, const Context& context) {
        if constexpr (requires { start(role, context); }) {
            start(role, context);
        }
    });
}

void BigWorldCluster::start_servers() {
    for (std::size_t index = 0; index < world_.node_count(); ++index) {
        start_process(id_at<NodeId>(index));
    }
}

void BigWorldCluster::create_entities() {
    run_on(settings().base_apps.front(), [&](auto& /*role*/, const Context& context) {
        const std::vector<EntitySpec>& specs = settings().world->entities;
        for (std::size_t index = 0; index < specs.size(); ++index) {
            declare(id_at<EntityId>(index), specs[index], context);
        }
    });
    std::vector<NodeId> makers = settings().base_apps;
    makers.insert(makers.end(), {settings().manager, settings().base_manager});
    for (const NodeId node : makers) {
        run_on(node, [](auto& role, const Context& context) {
            if constexpr (requires { bigworld::create_entities(role, context); }) {
                bigworld::create_entities(role, context);
            }
        });
    }
}

EntityId BigWorldCluster::start_players() {
    const std::vector<EntitySpec>& specs = settings().world->entities;
    EntityId unseated = no_entity;
    for (std::size_t index = 0; index < specs.size(); ++index) {
        const auto entity = id_at<EntityId>(index);
        if (specs[index].rides != no_entity && apply(action::Board{entity, specs[index].rides})) {
            unseated = std::min(unseated, entity);
        }
        if (specs[index].client == ClientStart::online) {
            apply(action::Login{entity});
        }
    }
    return unseated;
}

NodeId BigWorldCluster::host_of(EntityId entity) const {
    const NodeId host = stage().hosts[index_of(entity)];
    const CellApp* app = host == no_node ? nullptr : role_of<CellApp>(host);
    if (app == nullptr) {
        return no_node;
    }
    const Entity* record = app->entities.find(entity);
    return record != nullptr && record->real ? host : no_node;
}

NodeId BigWorldCluster::base_host_of(EntityId entity) const {
    const NodeId host = stage().base_hosts[index_of(entity)];
    return host == no_node ? settings().base_apps.front() : host;
}

const Base* BigWorldCluster::base_of(EntityId entity) const {
    const auto* app = role_of<BaseApp>(base_host_of(entity));
    if (app == nullptr || app->bases.empty()) {
        return nullptr;
    }
    const std::optional<Base>& base = app->bases[index_of(entity)];
    return base ? &*base : nullptr;
}

NodeId BigWorldCluster::actor_of(const Action& action) const {
    const auto by_party = [&](Party party, EntityId entity) {
        if (party == Party::client) {
            return settings().clients[index_of(entity)];
        }
        return party == Party::base ? base_host_of(entity) : host_of(entity);
    };
    return std::visit(
        Overloaded{
            [&](const action::Call& call) {
                const auto* app = std::get_if<NodeId>(&call.from);
                return app != nullptr ? *app : by_party(std::get<Party>(call.from), call.entity);
            },
            [&](const action::CreateCellEntity& order) { return base_host_of(order.entity); },
            [&](const action::DestroyCellEntity& order) { return base_host_of(order.entity); },
            [&](const action::DestroyBase& order) { return base_host_of(order.entity); },
            [&](const action::Login& login) { return by_party(Party::client, login.entity); },
            [&](const action::Logout& logout) { return by_party(Party::client, logout.entity); },
            [&](const action::Set& set) {
                const bool is_of_base =
                    is_on_base(settings().spec_of(set.entity, set.property).domain);
                return by_party(is_of_base ? Party::base : Party::cell, set.entity);
            },
            [&](const action::Retire& retire) {
                const NodeId manager = settings().manager_of(retire.node);
                return manager == no_node ? settings().manager : manager;
            },
            [&](const auto& other) {
                if constexpr (requires { other.node; }) {
                    return other.node;
                } else if constexpr (requires { other.from; }) {
                    return by_party(other.from, other.entity);
                } else if constexpr (requires { other.entity; }) {
                    return host_of(other.entity);
                } else {
                    return settings().manager;
                }
            },
        },
        action);
}

Refusal BigWorldCluster::apply(const Action& action) {
    if (const auto* on = std::get_if<action::On>(&action)) {
        stage().hooks.add(*on);
        return std::nullopt;
    }
    const NodeId actor = actor_of(action);
    if (actor == no_node) {
        return "the entity has no real just now: it is in flight, destroyed, not yet created or "
               "not yet restored";
    }
    const auto perform_on_actor = [&]() -> Refusal {
        if (world_.is_paused(actor)) {
            return "the process that would do that is paused";
        }
        Refusal refusal;
        run_on(actor, [&](auto& role, const Context& context) {
            refusal = perform(role, action, context);
        });
        return refusal;
    };
    return std::visit(
        [&](const auto& what) {
            if constexpr (requires { this->befall(what); }) {
                return befall(what);
            } else {
                return perform_on_actor();
            }
        },
        action);
}

void BigWorldCluster::destroy_everything() {
    stage().hooks.clear();
    for (std::size_t index = 0; index < stage().hosts.size(); ++index) {
        apply(action::Destroy{id_at<EntityId>(index)});
    }
}

std::vector<std::uint64_t> BigWorldCluster::probe_hits() const {
    const auto& hits = world_.protocol().surroundings.probe_hits;
    return {hits.begin(), hits.end()};
}

}  // namespace ghostsim::bigworld
