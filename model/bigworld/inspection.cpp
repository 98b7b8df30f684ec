#include <optional>
#include <vector>

#include <ghostsim/model/bigworld/cluster.hpp>

// The truth about each entity, for results and asserts. No handler depends on any of it.
namespace ghostsim::bigworld {
namespace {

/// Puts each value at its PropertyId.
void spread(const std::vector<Property>& properties, const EntitySpec& spec,
            std::vector<Value>& values) {
    values.resize(spec.properties.size());
    for (const Property& property : properties) {
        values[index_of(property.id)] = property.value;
    }
}

void describe_real(const Entity& entity, const EntitySpec& spec, EntityView& view) {
    view.space = entity.space;
    view.at = entity.replica.position;
    view.rides = entity.replica.vehicle;
    spread(entity.replica.properties, spec, view.properties);
    spread(entity.real->properties, spec, view.properties);
}

void describe_client(const Client& client, const Settings& settings, EntityView& view) {
    view.client_bytes = client.bytes_received.value;
    if (client.phase != Client::Phase::playing) {
        return;
    }
    view.view.emplace();
    for (const auto& [id, copy] : client.view.copies) {
        if (copy.position || id == client.player) {
            spread(copy.properties, settings.spec_of(id),
                   view.view->emplace_back(Sighted{id, copy.position}).properties);
        }
    }
}

}  // namespace

std::vector<EntityView> BigWorldCluster::inspect() const {
    std::vector<EntityView> views(settings().world->entities.size());
    for (const NodeId node : settings().world->apps) {
        const auto* app = role_of<CellApp>(node);
        if (app == nullptr) {
            continue;
        }
        for (const auto& [id, entity] : app->entities) {
            EntityView& view = views[index_of(id)];
            if (entity.real && view.real != no_node && stage().hosts[index_of(id)] != node) {
                continue;  // A process that stands still has an older one.
            }
            if (entity.real) {
                view.real = node;
                describe_real(entity, settings().spec_of(id), view);
            } else {
                view.ghosts.push_back(node);
            }
        }
    }
    for (std::size_t index = 0; index < views.size(); ++index) {
        if (const Base* base = base_of(id_at<EntityId>(index))) {
            views[index].base_route = base->route();
            if (!base->properties.empty()) {
                spread(base->properties, settings().world->entities[index],
                       views[index].properties);
            }
        }
        if (const NodeId node = settings().clients[index]; node != no_node) {
            describe_client(*role_of<Client>(node), settings(), views[index]);
        }
    }
    for (const auto& [id, record] : role_of<Database>(settings().database)->records) {
        spread(record.row->properties, settings().spec_of(id), views[index_of(id)].saved.emplace());
    }
    return views;
}

}  // namespace ghostsim::bigworld
