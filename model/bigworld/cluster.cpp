#include <ghostsim/model/bigworld/cluster.hpp>
#include <ghostsim/model/overloaded.hpp>

namespace ghostsim::bigworld {
namespace {

sim::World<Servers> make_world(const ClusterSetup& setup) {
    const auto settings = std::make_shared<const Settings>(setup);
    std::vector<Process> processes(setup.world->names.nodes.size());
    processes[index_of(settings->base_app)].role = BaseApp{};
    processes[index_of(settings->manager)].role = Manager{};
    Servers servers{{.settings = settings,
                     .stage = {.hosts = std::vector(setup.world->entities.size(), no_node)}}};
    return {std::move(servers), std::move(processes), setup.level, setup.strategy};
}

void describe_real(const Entity& entity, const EntitySpec& spec, EntityView& view) {
    view.space = entity.space;
    view.at = entity.replica.position;
    view.properties.clear();
    for (const PropertySpec& property : spec.properties) {
        view.properties.push_back(property.value);
    }
    for (const auto* properties : {&entity.replica.properties, &entity.real->properties}) {
        for (const Property& property : *properties) {
            view.properties[index_of(property.id)] = property.value;
        }
    }
}

}  // namespace

BigWorldCluster::BigWorldCluster(const ClusterSetup& setup) : world_(make_world(setup)) {}

std::unique_ptr<Cluster> BigWorldCluster::clone() const {
    return std::make_unique<BigWorldCluster>(*this);
}

void BigWorldCluster::serialise(sim::Writer& writer) const {
    world_.serialise(writer);
    world_.protocol().serialise(writer);
}

template <class Handler>
void BigWorldCluster::run_on(NodeId node, const Handler& handler) {
    world_.act_on(node, [&](Process& process, Servers::Kernel& kernel) {
        world_.protocol().run(process, kernel, handler);
    });
}

void BigWorldCluster::start_servers() {
    for (std::size_t index = 0; index < world_.node_count(); ++index) {
        run_on(id_at<NodeId>(index),
               Overloaded{[](BaseApp&, const Context&) {},
                          [](auto& role, const Context& context) { start(role, context); }});
    }
}

void BigWorldCluster::create_entities() {
    for (const NodeId node : {settings().base_app, settings().manager}) {
        run_on(node, Overloaded{[](CellApp&, const Context&) {},
                                [](auto& role, const Context& context) {
                                    bigworld::create_entities(role, context);
                                }});
    }
}

NodeId BigWorldCluster::host_of(EntityId entity) const {
    const NodeId host = stage().hosts[index_of(entity)];
    if (host == no_node) {
        return no_node;
    }
    const auto& entities = role_of<CellApp>(host).entities;
    const auto record = entities.find(entity);
    return record != entities.end() && record->second.real ? host : no_node;
}

NodeId BigWorldCluster::actor_of(const Action& action) const {
    const auto by_half = [&](Half half, EntityId entity) {
        return half == Half::base ? settings().base_app : host_of(entity);
    };
    return std::visit(
        Overloaded{
            [&](const action::Call& call) {
                const auto* app = std::get_if<NodeId>(&call.from);
                return app != nullptr ? *app : by_half(std::get<Half>(call.from), call.entity);
            },
            [&](const action::Teleport& teleport) {
                return by_half(teleport.from, teleport.entity);
            },
            [&](const action::CreateCellEntity&) { return settings().base_app; },
            [&](const action::DestroyCellEntity&) { return settings().base_app; },
            [&](const auto& other) {
                if constexpr (requires { other.entity; }) {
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
        stage().add_hook(*on);
        return std::nullopt;
    }
    const NodeId actor = actor_of(action);
    if (actor == no_node) {
        return "the entity has no real just now: it is in flight, destroyed or not yet created";
    }
    Refusal refusal;
    run_on(actor,
           [&](auto& role, const Context& context) { refusal = perform(role, action, context); });
    return refusal;
}

void BigWorldCluster::destroy_everything() {
    stage().hooks.clear();
    for (std::size_t index = 0; index < stage().hosts.size(); ++index) {
        apply(action::Destroy{id_at<EntityId>(index)});
    }
}

// Once the Base has reset its end, it ignores a condemned channel, which resends in vain for up
// to two minutes (CHAN-16, CHAN-18).
bool BigWorldCluster::is_heard_by_base(EntityId entity, const Channel& condemned) const {
    const std::optional<Base>& base = role_of<BaseApp>(settings().base_app).bases[index_of(entity)];
    return base && !precedes(condemned.version(), base->channel.creation_version());
}

std::optional<PendingWork> BigWorldCluster::pending_farewell(NodeId node,
                                                             const Holds& holds) const {
    for (const auto& [entity, channel] : role_of<CellApp>(node).condemned) {
        const bool is_heard = is_heard_by_base(entity, channel);
        if (const auto what = is_heard ? channel.pending_work(node, holds) : std::nullopt) {
            return PendingWork{node, entity, *what};
        }
    }
    return std::nullopt;
}

std::optional<PendingWork> BigWorldCluster::pending_work() const {
    if (const std::optional<sim::Slot> slot = world_.work_in_flight()) {
        const Packet& packet = world_.peek(*slot);
        return PendingWork{world_.link_of(*slot).from,
                           packet.messages ? packet.messages->back().entity : packet.channel,
                           "a message is still in flight"};
    }
    const Holds holds{&world_, world_.holds_any()};
    for (std::size_t index = 0; index < world_.node_count(); ++index) {
        const auto node = id_at<NodeId>(index);
        const auto pending = std::visit(
            Overloaded{
                [&](const CellApp& app) {
                    const auto own =
                        bigworld::pending_work(app, {node, world_.now(), settings(), holds});
                    return own ? own : pending_farewell(node, holds);
                },
                [&](const auto& role) { return bigworld::pending_work(role, node, holds); },
            },
            world_.nodes()[index].role);
        if (pending) {
            return pending;
        }
    }
    return std::nullopt;
}

std::vector<EntityView> BigWorldCluster::inspect() const {
    std::vector<EntityView> views(settings().world->entities.size());
    for (const NodeId node : settings().world->apps) {
        for (const auto& [id, entity] : role_of<CellApp>(node).entities) {
            EntityView& view = views[index_of(id)];
            if (entity.real) {
                view.real = node;
                describe_real(entity, settings().spec_of(id), view);
            } else {
                view.ghosts.push_back(node);
            }
        }
    }
    const auto& bases = role_of<BaseApp>(settings().base_app).bases;
    for (std::size_t index = 0; index < bases.size(); ++index) {
        if (const std::optional<Base>& base = bases[index]) {
            views[index].base_route = base->route();
        }
    }
    return views;
}

std::vector<std::uint64_t> BigWorldCluster::probe_hits() const {
    const auto& hits = world_.protocol().surroundings.probe_hits;
    return {hits.begin(), hits.end()};
}

}  // namespace ghostsim::bigworld
