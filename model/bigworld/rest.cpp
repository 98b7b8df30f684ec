#include <optional>
#include <string_view>
#include <variant>

#include <ghostsim/model/bigworld/cluster.hpp>
#include <ghostsim/model/overloaded.hpp>

// Whether the world is at rest, where no single node can tell. No handler depends on any of it.
namespace ghostsim::bigworld {

// Once the Base has reset its end, it ignores a condemned channel, which resends in vain for up
// to two minutes (CHAN-16, CHAN-18).
bool BigWorldCluster::is_heard_by_base(EntityId entity, const Channel& condemned) const {
    const Base* base = base_of(entity);
    return base != nullptr && !precedes(condemned.version(), base->channel.creation_version());
}

std::optional<PendingWork> BigWorldCluster::pending_farewell(NodeId node,
                                                             const Holds& holds) const {
    for (const auto& [entity, channel] : role_of<CellApp>(node)->condemned) {
        const bool is_heard = is_heard_by_base(entity, channel);
        if (const auto what = is_heard ? channel.pending_work(node, holds) : std::nullopt) {
            return PendingWork{node, entity, *what};
        }
    }
    return std::nullopt;
}

// What is unreliable is said again each tick, so it is pending until the other end has it.
std::optional<PendingWork> BigWorldCluster::pending_unreliable(NodeId node) const {
    const auto& client = *role_of<Client>(node);
    const auto pending = [&](std::string_view what) {
        return PendingWork{node, client.player, what};
    };
    const Base* base = base_of(client.player);
    if (client.phase == Client::Phase::offline) {
        return base != nullptr && base->proxy.client
                   ? std::optional(pending("a Proxy has yet to miss its client"))
                   : std::nullopt;
    }
    if (base == nullptr || !base->proxy.client ||
        base->proxy.connection != client.channel.version()) {
        return pending("a client has yet to hear that it is logged off");
    }
    const NodeId host = host_of(client.player);
    if (host == no_node) {
        return std::nullopt;
    }
    const auto& entities = role_of<CellApp>(host)->entities;
    const Entity& viewer = entities.at(client.player);
    if (!viewer.has_witness()) {
        return std::nullopt;
    }
    const auto lags = [&](const Entity& entity) {
        const auto copy = client.view.copies.find(entity.id);
        return copy != client.view.copies.end() && copy->second.position &&
               copy->second.position != entity.replica.position;
    };
    if (lags(viewer) && (viewer.is_riding() || viewer.real->corrections == 0)) {
        return pending("a client and its real still differ on where it is");
    }
    for (const EntityCache& entry : viewer.real->witness->entries) {
        if (entry.is_updatable() && entities.at(entry.id).replica.is_volatile &&
            lags(entities.at(entry.id))) {
            return pending("a position is still on its way to a client");
        }
    }
    return std::nullopt;
}

const Roster* BigWorldCluster::roster_of(NodeId node) const {
    if (settings().is_base_app(node)) {
        return &role_of<BaseManager>(settings().base_manager)->roster;
    }
    const auto* manager = role_of<Manager>(settings().manager);
    const bool is_whole = manager != nullptr && manager->phase != Manager::Phase::recovering;
    return is_whole && settings().is_cell_app(node) ? &manager->roster : nullptr;
}

bool BigWorldCluster::is_serving(NodeId node) const {
    const auto* cell_app = role_of<CellApp>(node);
    const auto* base_app = role_of<BaseApp>(node);
    const Roster* roster = roster_of(node);
    const auto* manager = role_of<Manager>(settings().manager);
    if (cell_app != nullptr && manager != nullptr && roster != nullptr) {
        return roster->has(node) &&
               manager->channels.acquaintance(node).incarnation == cell_app->channels.incarnation();
    }
    if (base_app != nullptr) {
        return roster->has(node) && role_of<BaseManager>(settings().base_manager)
                                            ->channels.acquaintance(node)
                                            .incarnation == base_app->channels.incarnation();
    }
    // A manager that recovers hears only from those that its predecessor had admitted.
    return cell_app != nullptr && cell_app->vitals.is_admitted();
}

// In the original design it runs on for ever, and nobody listens to it (DEATH-5).
bool BigWorldCluster::is_written_off(NodeId node) const {
    const auto* cell_app = role_of<CellApp>(node);
    const auto* base_app = role_of<BaseApp>(node);
    const bool was_admitted = (cell_app != nullptr && cell_app->vitals.is_admitted()) ||
                              (base_app != nullptr && base_app->vitals.is_admitted());
    return !settings().keeps(Switch::lease) && was_admitted && !is_serving(node);
}

// A manager that hears nobody declares nobody dead (DEATH-2).
std::optional<PendingWork> BigWorldCluster::pending_verdict(NodeId node, const Holds& holds) const {
    const Roster* roster = roster_of(node);
    if (roster == nullptr || !roster->has(node) || !roster->has_timeout()) {
        return std::nullopt;
    }
    const auto is_heard = [&](const Roster::Member& other) {
        return is_serving(other.node) && !world_.is_paused(other.node) &&
               !world_.is_held({other.node, settings().manager_of(node)});
    };
    const bool may_be_deferred = holds.any && settings().is_base_app(node);
    if (may_be_deferred || world_.is_paused(settings().manager_of(node)) ||
        std::ranges::none_of(roster->members(), is_heard)) {
        return std::nullopt;
    }
    return PendingWork{node, no_entity, "a death is still to be noticed"};
}

bool BigWorldCluster::is_down() const {
    const auto serves = [&](NodeId node) { return is_serving(node); };
    const auto is_missed = [&](const auto& entry) {
        return entry.second.is_waited_for && !is_serving(entry.first);
    };
    const std::vector<NodeId>& apps = settings().world->apps;
    return stage().has_shut_down || role_of<Daemon>(settings().manager) != nullptr ||
           (!apps.empty() && std::ranges::none_of(apps, serves)) ||
           std::ranges::none_of(settings().base_apps, serves) ||
           std::ranges::any_of(role_of<BaseManager>(settings().base_manager)->apps, is_missed);
}

// A shutdown that can go on is waited for. It may hang, since nothing in it has a timeout.
std::optional<PendingWork> BigWorldCluster::pending_shutdown() const {
    const auto serves = [&](NodeId node) { return is_serving(node); };
    if (stage().has_shut_down && (std::ranges::any_of(settings().world->apps, serves) ||
                                  std::ranges::any_of(settings().base_apps, serves))) {
        return PendingWork{settings().manager, no_entity, "the server is still shutting down"};
    }
    for (std::size_t index = 0; index < world_.node_count(); ++index) {
        if (const auto* daemon = role_of<Daemon>(id_at<NodeId>(index));
            daemon != nullptr && daemon->to_tell != no_node) {
            return bigworld::pending_work(*daemon, id_at<NodeId>(index), {});
        }
    }
    return std::nullopt;
}

std::optional<PendingWork> BigWorldCluster::pending_work() const {
    if (is_down()) {
        return pending_shutdown();
    }
    if (const std::optional<sim::Slot> slot = world_.work_in_flight()) {
        const Packet& packet = world_.peek(*slot);
        return PendingWork{world_.link_of(*slot).from,
                           packet.messages ? packet.messages->back().entity : packet.channel,
                           "a message is still in flight"};
    }
    const Holds holds{&world_, world_.holds_any()};
    for (std::size_t index = 0; index < world_.node_count(); ++index) {
        const auto node = id_at<NodeId>(index);
        if (world_.is_paused(node) || is_written_off(node)) {
            continue;
        }
        const auto pending = std::visit(
            Overloaded{
                [&](const CellApp& app) {
                    const auto own =
                        bigworld::pending_work(app, {node, world_.now(), settings(), holds});
                    return own ? own : pending_farewell(node, holds);
                },
                [&](const Client& client) {
                    const auto own = bigworld::pending_work(client, node, holds);
                    return own || holds.any ? own : pending_unreliable(node);
                },
                [&](const Daemon& daemon) {
                    const auto own = bigworld::pending_work(daemon, node, holds);
                    return own ? own : pending_verdict(node, holds);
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

}  // namespace ghostsim::bigworld
