#include <algorithm>

#include <ghostsim/traces/map/scene.hpp>

namespace ghostsim::traces::map {
namespace {

/// A bounce sends the real back, and a discard ends its flight.
void follow_flight(const Fact& fact, Flight& flight) {
    if (fact.node != flight.to || !fact.name.starts_with("onload")) {
        return;
    }
    if (fact.event == Event::send) {
        flight.from = std::exchange(flight.to, fact.peer);
    } else {
        flight.is_discarded = true;
    }
}

}  // namespace

const Process& Scene::process(NodeId node) const {
    static const Process untroubled;
    const auto found = processes.find(node);
    return found == processes.end() ? untroubled : found->second;
}

void SceneBuilder::read(const Fact& fact) {
    if (fact.node == no_node) {
        return;
    }
    if (fact.entity != no_entity) {
        read_entity(fact, scene_.entities[fact.entity], memories_[fact.entity]);
    } else if (info_of(fact.event).name.starts_with("cell.")) {
        read_cell(fact);
    } else {
        read_process(fact);
    }
}

void SceneBuilder::forget_paths() {
    for (auto& [id, entity] : scene_.entities) {
        if (!entity.path.empty()) {
            entity.path.erase(entity.path.begin(), entity.path.end() - 1);
        }
    }
}

void SceneBuilder::read_cell(const Fact& fact) {
    const std::pair place(fact.space, fact.node);
    Cell& cell = scene_.cells[place];
    if (fact.event == Event::cell_add) {
        cell.phase = Cell::Phase::active;
    } else if (fact.event == Event::cell_retire) {
        cell.phase = Cell::Phase::retiring;
    } else if (fact.event == Event::cell_remove) {
        cell.phase = Cell::Phase::removed;
    } else if (fact.event == Event::cell_area) {
        cell.area = fact.rect();
        cell.ghost_distance = std::max(fact.range, Distance{0});
    } else if (fact.event == Event::cell_delete) {
        scene_.cells.erase(place);
    }
}

void SceneBuilder::read_process(const Fact& fact) {
    using enum Process::Health;
    const auto links = [&]() -> std::set<NodeId>& {
        Process& process = scene_.processes[fact.node];
        return fact.name == reason::hold ? process.held_links : process.cut_links;
    };
    const auto set_health = [&](Process::Health health) {
        scene_.processes[fact.node].health = health;
    };
    switch (fact.event) {
        case Event::node_crash:
            set_health(fact.name.empty() || fact.name == reason::crash ? crashed : exited);
            on_end(fact.node);
            break;
        case Event::node_start:
            set_health(running);
            scene_.processes[fact.node].is_declared_dead = false;
            std::erase_if(scene_.cells,
                          [&](const auto& cell) { return cell.first.second == fact.node; });
            break;
        case Event::node_pause:
            set_health(paused);
            break;
        case Event::lease_expire:
            set_health(without_lease);
            break;
        case Event::node_resume:
            if (scene_.process(fact.node).health == paused) {
                set_health(running);
            }
            break;
        case Event::node_wake:
            set_health(running);
            break;
        case Event::death_declare:
            // The process that is declared `replaced` is not the one that has the name now.
            if (fact.peer != no_node && fact.name != reason::replaced) {
                scene_.processes[fact.peer].is_declared_dead = true;
            }
            break;
        case Event::server_shutdown:
            scene_.is_server_stopping = true;
            break;
        case Event::link_cut:
            links().insert(fact.peer);
            links().erase(no_node);
            break;
        case Event::link_heal:
            links().erase(fact.peer);
            break;
        default:
            break;
    }
}

void SceneBuilder::on_end(NodeId node) {
    for (auto& [id, entity] : scene_.entities) {
        entity.ghosts.erase(node);
        entity.stored.erase(node);
        if (entity.reals.erase(node) > 0) {
            entity.lost_with = node;
        } else if (entity.flight && entity.flight->to == node) {
            entity.flight.reset();
            entity.lost_with = node;
        }
    }
}

void SceneBuilder::read_entity(const Fact& fact, Entity& entity, Memory& memory) {
    switch (fact.event) {
        case Event::real_gain:
            on_gain(fact, entity, memory);
            break;
        case Event::real_lose:
            on_lose(fact, entity, memory);
            break;
        case Event::update:
        case Event::real_move:
            // A log may begin in the middle of a life.
            entity.reals.try_emplace(fact.node, Copy{space_in(fact, entity.latest.space)});
            memory.last_update = {fact.t, entity.latest.at, entity.path.size()};
            on_move(fact, entity, memory, false);
            break;
        case Event::callback:
            if (fact.name == "onLeavingCell") {
                const bool has_just_moved = memory.last_update && memory.last_update->t == fact.t;
                memory.departure = has_just_moved ? memory.last_update : std::nullopt;
            }
            break;
        case Event::ghost_create:
        case Event::ghost_update:
            on_ghost(fact, entity, memory);
            break;
        case Event::ghost_delete:
            entity.ghosts.erase(fact.node);
            break;
        case Event::ghost_store:
            ++entity.stored[fact.node];
            break;
        case Event::ghost_play:
        case Event::ghost_discard:
            if (entity.stored[fact.node]-- <= 1) {
                entity.stored.erase(fact.node);
            }
            break;
        case Event::base_route:
            entity.base_route = fact.peer;
            break;
        default:
            break;
    }
    if (entity.flight && (fact.event == Event::send || fact.event == Event::discard ||
                          fact.event == Event::ghost_discard)) {
        follow_flight(fact, *entity.flight);
    }
}

void SceneBuilder::on_gain(const Fact& fact, Entity& entity, Memory& memory) const {
    const bool is_offload = fact.name == cause::offload;
    entity.handoff_count += is_offload || fact.name == cause::teleport ? 1 : 0;
    entity.ghosts.erase(fact.node);
    entity.flight.reset();
    entity.lost_with = no_node;
    entity.is_destroyed = false;
    entity.reals[fact.node] = {space_in(fact, entity.latest.space),
                               fact.name == cause::teleport ? std::nullopt : entity.latest.at};
    on_move(fact, entity, memory, !is_offload);
}

void SceneBuilder::on_move(const Fact& fact, Entity& entity, Memory& memory, bool is_jump) {
    Copy& real = entity.reals.at(fact.node);
    const SpaceId space = fact.space != no_space ? fact.space : real.space;
    is_jump = std::exchange(real.space, space) != space || is_jump || !real.at;
    real.at = fact.at ? fact.at : real.at;
    real.version = fact.version != no_version ? fact.version : real.version;
    entity.latest = real;
    entity.latest_host = fact.node;
    if (!real.at) {
        return;
    }
    if (fact.version != no_version) {
        memory.positions[fact.version] = *real.at;
    }
    if (entity.path.empty() || entity.path.back().at != *real.at ||
        entity.path.back().space != real.space) {
        entity.path.push_back({real.space, *real.at, is_jump});
    }
}

void SceneBuilder::on_lose(const Fact& fact, Entity& entity, Memory& memory) {
    const bool is_teleport = fact.name == cause::teleport;
    const auto real = entity.reals.extract(fact.node);
    Copy left = real.empty() ? entity.latest : real.mapped();
    if (const auto before = std::exchange(memory.departure, {}); before && is_teleport) {
        left.at = before->at;
        entity.path.resize(std::min(entity.path.size(), before->path_size));
    }
    const bool is_handoff = is_teleport || fact.name == cause::offload;
    if (is_handoff) {
        entity.ghosts[fact.node] = left;
    }
    if (entity.reals.empty()) {
        entity.latest = left;
        entity.is_destroyed = !is_handoff;
        if (is_handoff) {
            entity.flight = {fact.node, fact.peer, is_teleport};
        }
    }
}

void SceneBuilder::on_ghost(const Fact& fact, Entity& entity, const Memory& memory) const {
    Copy& ghost = entity.ghosts[fact.node];
    ghost.space = space_in(fact, ghost.space != no_space ? ghost.space : entity.latest.space);
    ghost.version = fact.version;
    const auto known = memory.positions.find(fact.version);
    ghost.at = known != memory.positions.end() ? known->second : entity.latest.at;
}

SpaceId SceneBuilder::space_in(const Fact& fact, SpaceId known) const {
    if (fact.space != no_space) {
        return fact.space;
    }
    return known != no_space ? known : usual_space_;
}

}  // namespace ghostsim::traces::map
