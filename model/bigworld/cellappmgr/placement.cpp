#include <utility>

#include <ghostsim/model/bigworld/cellappmgr/placement.hpp>

namespace ghostsim::bigworld {
namespace {

NodeId app_for(Manager& manager, SpaceId id, Point position) {
    ManagedSpace& space = manager.spaces[index_of(id)];
    if (space.is_shut_down || !space.published) {
        return no_node;
    }
    space.has_had_entities = true;  // MGR-14
    return space.published->tree.cell_at(position);
}

}  // namespace

void place_entity(Manager& manager, const Shared<Creation>& creation, const Context& context) {
    const NodeId app = app_for(manager, creation->data.space, creation->data.position);
    const bool expects_reply = creation->base != no_node && !creation->is_restore;
    if (app != no_node) {
        manager.channels.post(app, {creation->entity, CreateEntity{creation}}, context);
        if (expects_reply) {
            manager.placings.insert({{creation->entity, creation->request}, {app, creation}});
        }
    } else if (expects_reply) {
        manager.channels.post(creation->base,
                              {creation->entity, CreateEntityReply{creation->request, false}},
                              context);
    }
}

void on_placed(Manager& manager, const Message& reply, const Context& context) {
    const std::pair key(reply.entity, reply.body.get<CreateEntityReply>().request);
    const auto placing = manager.placings.lower_bound(key);
    if (placing != manager.placings.end() && placing->first == key) {
        manager.channels.post(placing->second.creation->base, reply, context);
        manager.placings.erase(placing);
    }
}

void find_restore_target(Manager& manager, NodeId base, const Message& request,
                         const Context& context) {
    const auto& find = request.body.get<FindRestoreTarget>();
    manager.channels.post(
        base,
        {request.entity,
         RestoreTarget{find.request, app_for(manager, request.space, find.position)}},
        context);
}

}  // namespace ghostsim::bigworld
