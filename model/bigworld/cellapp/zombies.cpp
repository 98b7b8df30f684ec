#include <algorithm>
#include <ranges>

#include <ghostsim/model/bigworld/cellapp/forwarding.hpp>
#include <ghostsim/model/bigworld/cellapp/ghosts.hpp>
#include <ghostsim/model/bigworld/cellapp/mourning.hpp>
#include <ghostsim/model/bigworld/cellapp/zombies.hpp>
#include <ghostsim/model/lists.hpp>

namespace ghostsim::bigworld {
namespace {

constexpr std::string_view lost_real = "death";

std::vector<EntityId> ghosts_here(const Turn& turn) {
    std::vector<EntityId> ids;
    for (const auto& [id, entity] : turn.app.entities) {
        if (!entity.real) {
            ids.push_back(id);
        }
    }
    return ids;
}

Entity* find_ghost(const Turn& turn, EntityId id) {
    Entity* entity = turn.find(id);
    return entity != nullptr && !entity->real ? entity : nullptr;
}

// DEATH-12
bool is_zombie(const Turn& turn, Entity& ghost, NodeId dead) {
    const NodeId next = ghost.next_real_address;
    if (next != no_node && turn.app.channels.is_dead(next)) {
        return true;
    }
    if (ghost.real_address != dead) {
        return false;
    }
    if (next == no_node || !turn.keeps(Switch::keep_announced_ghost)) {
        return true;
    }
    turn.reach(Probe::announced_ghost_kept);
    ghost.real_address = next;
    return false;
}

/// The real is in that message, and the ghost that it needs will never be whole.
void give_up_onload(Turn& turn, const Message& message) {
    turn.reach(Probe::onload_given_up);
    const OffloadStream& stream = *message.body.get<Onload>().stream;
    const auto dead = std::ranges::find_if(
        turn.app.mourning.dead, [&](NodeId node) { return turn.settings().is_cell_app(node); });
    if (dead != turn.app.mourning.dead.end()) {
        request_emergency(turn, message.entity, stream.base, no_space,
                          {*dead, stream.channel_version});
    }
    forget_route(turn, message.entity);
}

}  // namespace

void judge_ghosts(Turn& turn, NodeId dead) {
    for (const EntityId id : ghosts_here(turn)) {
        // The zombie's end may play a stored lifespan, which is judged in its turn.
        bool has_asked = turn.keeps(Switch::report_departures);
        for (Entity* ghost = find_ghost(turn, id);
             ghost != nullptr && is_zombie(turn, *ghost, dead); ghost = find_ghost(turn, id)) {
            turn.reach(Probe::zombie_destroyed);
            if (!std::exchange(has_asked, true)) {
                request_emergency(turn, id, ghost->replica.base, ghost->space,
                                  {ghost->real_address});
            }
            destroy_ghost(turn, *ghost, lost_real);
        }
    }
}

LostGhosts sweep_ghosts(Turn& turn) {
    LostGhosts lost;
    if (!turn.keeps(Switch::sweep_ghosts)) {
        return lost;
    }
    std::vector<EntityId> stranded;
    for (const auto& [source, lists] : turn.app.buffers.take_all()) {
        for (const auto* list : {&lists.main, &lists.delayed}) {
            for (const StoredMessage& stored : *list) {
                turn.report(Event::ghost_discard, stored.message, source.sender);
            }
            if (list->empty() || list->back().message.ends_subsequence()) {
                continue;
            }
            if (const Message& last = list->back().message; last.is<Onload>()) {
                give_up_onload(turn, last);
                stranded.push_back(source.entity);
            } else if (!turn.app.channels.is_dead(source.sender)) {
                lost.push_back(source);
                turn.app.mourning.ignored.insert(source);
            }
        }
    }
    for (const EntityId id : ghosts_here(turn)) {
        Entity* ghost = find_ghost(turn, id);
        if (ghost != nullptr && (ghost->next_real_address != no_node ||
                                 turn.app.channels.is_dead(ghost->real_address) ||
                                 turn.app.mourning.ignored.contains({id, ghost->real_address}))) {
            destroy_ghost(turn, *ghost, lost_real);
        }
    }
    for (const EntityId id : stranded) {
        release_waiting_messages(turn, id);
    }
    return lost;
}

}  // namespace ghostsim::bigworld
