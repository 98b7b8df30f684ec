#include <ghostsim/model/bigworld/cellapp/mourning.hpp>
#include <ghostsim/model/bigworld/cellapp/offload.hpp>
#include <ghostsim/model/bigworld/cellapp/passes.hpp>
#include <ghostsim/model/bigworld/cellapp/replication.hpp>
#include <ghostsim/model/lists.hpp>

namespace ghostsim::bigworld {
namespace {

constexpr Distance ghost_margin = 20 * metre;
constexpr Duration new_real_grace = std::chrono::seconds(2);

using Apps = boost::container::small_vector<NodeId, 8>;

/// How one real's haunts and host differ from what its position calls for.
struct Survey {
    NodeId destination = no_node;
    Apps missing;
    Apps unwanted;
};

bool runs_passes(const Cell& cell, const Settings& settings) {
    return settings.world->placement == Placement::automatic && !cell.is_shutting_down;
}

Distance appeal_radius_of(const Entity& entity, const Settings& settings) {
    return settings.appeal_radius_max == 0 ? 0 : settings.spec_of(entity.id).appeal_radius;
}

/// Where a real is too far from any border to need a ghost. Most of a crowd is there, and a few
/// reals are surveyed sooner than this is worked out.
std::optional<Rect> heartland_of(const Cell& cell, NodeId self, const Settings& settings) {
    constexpr std::size_t few = 16;
    if (cell.reals.size() <= few) {
        return std::nullopt;
    }
    const Distance inset = settings.ghost_distance + settings.appeal_radius_max + 1;
    const std::optional<Rect> area =
        cell.geometry->tree.area_of(self, square_around({}, unbounded));
    return area ? std::optional(
                      Rect{area->low + Point{inset, inset}, area->high - Point{inset, inset}})
                : std::nullopt;
}

Survey survey(const CellApp& state, const Entity& entity, const Cell& cell, NodeId self,
              const Settings& settings) {
    const PartitionTree& tree = cell.geometry->tree;
    const Point position = entity.replica.position;
    Survey result;

    // GHOST-3, GHOST-4
    const bool follows_vehicle =
        entity.is_riding() && settings.keeps(Switch::rider_follows_vehicle);
    if (const NodeId home = tree.cell_at(position);
        home != self && !follows_vehicle && settings.should_offload &&
        may_offload_to(state, home, settings) && is_open_to_entities(cell, home, settings)) {
        result.destination = home;
    }

    // GHOST-5, GHOST-6
    const Distance reach = settings.ghost_distance + appeal_radius_of(entity, settings);
    if (result.destination == no_node) {
        tree.visit_touching(square_around(position, reach), [&](NodeId app) {
            if (app != self && !has_haunt(entity, app) &&
                is_open_to_entities(cell, app, settings)) {
                result.missing.push_back(app);
            }
        });
    }
    if (entity.real->haunts.empty()) {
        return result;
    }
    Apps near;
    const Distance margin = settings.keeps(Switch::ghost_margin) ? ghost_margin : 0;
    tree.visit_touching(square_around(position, reach + margin),
                        [&](NodeId app) { near.push_back(app); });
    for (const Haunt& haunt : entity.real->haunts) {
        const bool is_wanted =
            contains(near, haunt.app) && is_open_to_entities(cell, haunt.app, settings);
        if (!is_wanted && haunt.app != result.destination) {
            result.unwanted.push_back(haunt.app);
        }
    }
    return result;
}

// GHOST-7
bool may_delete_ghost(const Entity& entity, NodeId app, Tick now, const Settings& settings) {
    const Tick since = find_by(entity.real->haunts, &Haunt::app, app)->since;
    return now - entity.real->since > settings.ticks_in(new_real_grace) &&
           now - since > settings.ghost_lifespan_min;
}

void delete_old_ghosts(Turn& turn, Entity& entity, const Apps& unwanted,
                       std::int64_t& deletion_count) {
    const Settings& settings = turn.settings();
    for (const NodeId app : unwanted) {
        if (!may_delete_ghost(entity, app, turn.game_time(), settings)) {
            continue;
        }
        if (deletion_count > settings.ghost_deletions_max) {
            turn.reach(Probe::ghost_deletions_capped);
            return;
        }
        ++deletion_count;
        delete_ghost_on(turn, entity, app);
    }
}

}  // namespace

bool is_open_to_entities(const Cell& cell, NodeId app, const Settings& settings) {
    return !contains(cell.geometry->unconfirmed, app) &&
           !(contains(cell.delete_pending, app) && settings.keeps(Switch::avoid_delete_pending));
}

bool has_open_cell(const Cell& cell, NodeId app, const Settings& settings) {
    return cell.geometry->tree.has_cell(app) && is_open_to_entities(cell, app, settings);
}

// DEATH-3, DEATH-10
bool may_offload_to(const CellApp& state, NodeId app, const Settings& settings) {
    return !suspends_offloads(state, settings) && !contains(state.unreachable, app);
}

// GHOST-2
void run_pass(Turn& turn, Cell& cell) {
    if (!runs_passes(cell, turn.settings())) {
        return;
    }
    std::vector<std::pair<EntityHandle, NodeId>> offloads;
    std::int64_t deletion_count = 0;
    const std::optional<Rect> heartland = heartland_of(cell, turn.self(), turn.settings());
    for (const EntityId id : cell.reals) {
        Entity& entity = *turn.find(id);
        if (heartland && is_within(entity.replica.position, *heartland) &&
            entity.real->haunts.empty()) {
            continue;
        }
        const Survey found = survey(turn.app, entity, cell, turn.self(), turn.settings());
        if (found.destination != no_node) {
            prepare_offload(turn, entity, found.destination);
            offloads.emplace_back(EntityHandle(entity), found.destination);
        }
        for (const NodeId app : found.missing) {
            create_ghost_on(turn, entity, app);
        }
        delete_old_ghosts(turn, entity, found.unwanted, deletion_count);
    }
    for (const auto& [handle, destination] : offloads) {
        if (Entity* entity = turn.find_real(handle)) {
            offload(turn, *entity, destination);
            continue;
        }
        turn.require(turn.keeps(Switch::recheck_listed_offload),
                     "INV-2: an entity is still real when its listed offload begins", handle.id);
        turn.reach(Probe::listed_offload_skipped);
    }
}

bool would_pass_act(const CellApp& state, const Entity& entity, const Cell& cell, NodeId self,
                    Tick now, const Settings& settings) {
    if (!runs_passes(cell, settings)) {
        return false;
    }
    const Survey found = survey(state, entity, cell, self, settings);
    return found.destination != no_node || !found.missing.empty() ||
           std::ranges::any_of(found.unwanted, [&](NodeId app) {
               return may_delete_ghost(entity, app, now, settings);
           });
}

std::optional<std::string_view> pending_pass_work(const CellApp& state, const Entity& entity,
                                                  const Cell& cell, NodeId self,
                                                  const Settings& settings) {
    if (!runs_passes(cell, settings)) {
        return std::nullopt;
    }
    const Survey found = survey(state, entity, cell, self, settings);
    if (found.destination != no_node) {
        return "the real is still to be offloaded";
    }
    if (!found.missing.empty() || !found.unwanted.empty()) {
        return "a ghost is still to be created or deleted";
    }
    return std::nullopt;
}

}  // namespace ghostsim::bigworld
