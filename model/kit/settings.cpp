#include <algorithm>

#include <ghostsim/model/kit/settings.hpp>

namespace ghostsim::kit {

Settings::Settings(const ClusterSetup& setup, const Protocol& protocol)
    : world(setup.world), switched_off(setup.switched_off), level(setup.level) {
    for (const OptionInfo& option : protocol.options) {
        const auto given = world->config.find(option.name);
        options.push_back(given == world->config.end() ? option.fallback : given->second);
    }
    for (const SpaceSpec& space : world->spaces) {
        trees.emplace_back(space.cells, world->names);
    }
    for (std::size_t index = 0; index < world->entities.size(); ++index) {
        const EntitySpec& spec = world->entities[index];
        has_clients = has_clients || spec.has_client();
        has_assets = has_assets || spec.assets > 0;
        first_hosts.push_back(trees[index_of(spec.space)].cell_at(spec.at));
        clients.push_back(spec.has_client() ? node(client_name_of(world->names.entities[index]))
                                            : no_node);
    }
    front = std::min(node(base_app_name(0)), node(gateway_name));
}

bool Settings::is_app(NodeId node) const {
    return std::ranges::binary_search(world->apps, node);
}

EntityId Settings::player_on(NodeId node) const {
    const auto found = std::ranges::find(clients, node);
    return found == clients.end() ? no_entity : id_at<EntityId>(found - clients.begin());
}

std::vector<EntityId> Settings::first_reals_on(NodeId app) const {
    std::vector<EntityId> ids;
    for (std::size_t index = 0; index < first_hosts.size(); ++index) {
        if (world->entities[index].starts_with_cell && first_hosts[index] == app) {
            ids.push_back(id_at<EntityId>(index));
        }
    }
    return ids;
}

}  // namespace ghostsim::kit
