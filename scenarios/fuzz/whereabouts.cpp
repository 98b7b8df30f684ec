#include <algorithm>
#include <utility>

#include <ghostsim/model/lists.hpp>
#include <ghostsim/scenarios/fuzz/whereabouts.hpp>

namespace ghostsim::scenarios {

Whereabouts::Whereabouts(const WorldSpec& world)
    : standings_(world.names.nodes.size()),
      cells_(world.spaces.size(), std::vector(world.names.nodes.size(), Cell::none)) {
    for (const EntitySpec& entity : world.entities) {
        entities_.push_back({.space = entity.space,
                             .at = entity.at,
                             .accepted_senders = std::vector(world.names.nodes.size(), no_node)});
    }
}

void Whereabouts::on(const Fact& fact) {
    const auto entity = [&]() -> Entity& { return entities_[index_of(fact.entity)]; };
    const auto accept = [&](NodeId from) { entity().accepted_senders[index_of(fact.node)] = from; };
    const auto cell = [&]() -> Cell& { return cells_[index_of(fact.space)][index_of(fact.node)]; };
    switch (fact.event) {
        case Event::send:
        case Event::packet_resend:
            on_send(fact);
            break;
        case Event::receive:
            forget_link(std::ranges::find(last_sent_, fact.id) - last_sent_.begin());
            break;
        case Event::real_gain:
            entity().host = fact.node;
            entity().haunts.clear();
            entity().space = fact.space;
            entity().at = fact.at.value_or(entity().at);
            if (std::exchange(entity().journey, {}).to != no_node) {
                arrival_handler_ = fact.handler;
                arrival_callbacks_.clear();
            }
            accept(no_node);
            break;
        case Event::update:
            entity().at = fact.at.value_or(entity().at);
            break;
        case Event::real_lose:
            entity().former_host = std::exchange(entity().host, no_node);
            entity().journey = {fact.node, fact.peer};
            entity().haunts.clear();
            accept(fact.peer);
            break;
        case Event::haunt_add:
            entity().haunts.push_back(fact.peer);
            break;
        case Event::haunt_remove:
            erase_one(entity().haunts, fact.peer);
            break;
        case Event::ghost_create:
        case Event::ghost_handover:
        case Event::ghost_delete:
            accept(fact.peer);
            break;
        case Event::callback:
            on_callback(fact);
            break;
        case Event::base_arrive:
            entity().base_host = fact.node;
            break;
        case Event::node_crash:
            on_crash(fact.node);
            break;
        case Event::node_start:
            standings_[index_of(fact.node)] = Standing::member;
            break;
        case Event::death_declare:
            std::erase(unnoticed_, fact.peer);
            if (fact.name == reason::timeout && is_member(fact.peer)) {
                standings_[index_of(fact.peer)] = Standing::outcast;
            }
            break;
        case Event::cell_add:
            cell() = Cell::live;
            break;
        case Event::cell_retire:
            cell() = Cell::retiring;
            break;
        case Event::cell_remove:
            cell() = Cell::removed;
            break;
        case Event::cell_delete:
            cell() = Cell::none;
            break;
        default:
            break;
    }
}

void Whereabouts::note_emptied(sim::Link link) {
    forget_link(std::ranges::find(busy_links_, link) - busy_links_.begin());
}

void Whereabouts::on_crash(NodeId node) {
    if (is_member(node)) {
        unnoticed_.push_back(node);
    }
    standings_[index_of(node)] = Standing::down;
    for (std::vector<Cell>& cells : cells_) {
        cells[index_of(node)] = Cell::none;
    }
    for (Entity& entity : entities_) {
        entity.host = entity.host == node ? no_node : entity.host;
        entity.accepted_senders[index_of(node)] = no_node;
    }
}

void Whereabouts::on_callback(const Fact& fact) {
    if (fact.entity == no_entity || fact.name.starts_with("set_")) {
        return;
    }
    if (callbacks_.size() == recent_callback_count) {
        callbacks_.erase(callbacks_.begin());
    }
    callbacks_.push_back(fact.name);
    if (fact.handler == arrival_handler_) {
        arrival_callbacks_.push_back(fact.name);
    }
}

void Whereabouts::on_send(const Fact& fact) {
    const sim::Link link{fact.node, fact.peer};
    if (link.to == no_node) {
        return;
    }
    const std::size_t index = std::ranges::find(busy_links_, link) - busy_links_.begin();
    if (index == busy_links_.size()) {
        busy_links_.push_back(link);
        last_sent_.emplace_back();
    }
    last_sent_[index] = std::max(last_sent_[index], fact.id);
}

void Whereabouts::forget_link(std::ptrdiff_t index) {
    if (index < std::ssize(busy_links_)) {
        busy_links_.erase(busy_links_.begin() + index);
        last_sent_.erase(last_sent_.begin() + index);
    }
}

}  // namespace ghostsim::scenarios
