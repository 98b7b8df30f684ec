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

// What is unreliable is said again each tick, so it is pending until the other end has it.
std::optional<PendingWork> BigWorldCluster::pending_unreliable(NodeId node) const {
    const auto& client = role_of<Client>(node);
    const auto pending = [&](std::string_view what) {
        return PendingWork{node, client.player, what};
    };
    if (client.phase == Client::Phase::offline) {
        return std::nullopt;
    }
    if (!base_of(client.player).proxy.client) {
        return pending("a client has yet to hear that it is logged off");
    }
    const NodeId host = host_of(client.player);
    if (host == no_node) {
        return std::nullopt;
    }
    const auto& entities = role_of<CellApp>(host).entities;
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
                [&](const Client& client) {
                    const auto own = bigworld::pending_work(client, node, holds);
                    return own || holds.any ? own : pending_unreliable(node);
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
