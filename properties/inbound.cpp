#include <algorithm>

#include <ghostsim/properties/inbound.hpp>
#include <ghostsim/properties/log_words.hpp>

namespace ghostsim::properties {

void Inbound::on_send(const Fact& fact, const Census& census) {
    const bool is_onload = fact.name == message::onload;
    if ((!is_onload && fact.name != message::create_ghost) || fact.peer == no_node) {
        return;
    }
    ++ensure_entry(traffic_.edit(fact.peer), &Traffic::kind, Kind{fact.node, is_onload, fact.space})
          .count;
    if (is_onload && fact.entity != no_entity) {
        const bool is_bounce = census[fact.entity].life == Life::moving;
        journeys_.edit(fact.entity) = {.space = fact.space,
                                       .is_space_final = fact.space != no_space || is_bounce};
    }
}

void Inbound::on_receive(const Fact& fact) {
    if (fact.name == message::onload_teleported && fact.entity != no_entity) {
        journeys_.edit(fact.entity) = {};
        return;
    }
    const bool is_onload = fact.name == message::onload;
    if ((!is_onload && fact.name != message::create_ghost) || fact.node == no_node) {
        return;
    }
    auto& traffic = traffic_.edit(fact.node);
    auto found = std::ranges::find(traffic, Kind{fact.peer, is_onload, fact.space}, &Traffic::kind);
    if (found == traffic.end()) {
        // A log may name the space at one end only.
        found = std::ranges::find_if(traffic, [&](const Traffic& candidate) {
            return candidate.kind.sender == fact.peer && candidate.kind.is_onload == is_onload;
        });
    }
    if (found != traffic.end() && --found->count == 0) {
        traffic.erase(found);
    }
}

void Inbound::on_store(const Fact& fact, const Census& census) {
    if (fact.name == message::onload) {
        Journey& journey = journeys_.edit(fact.entity);
        journey.stored = {.from = fact.peer, .to = fact.node};
        journey.is_space_final = true;
    } else if (fact.name == message::create_ghost) {
        const Whereabouts& entity = census[fact.entity];
        Journey& journey = journeys_.edit(fact.entity);
        if (!journey.is_space_final && entity.life == Life::moving && entity.host == fact.peer &&
            (entity.destination == fact.node || entity.destination == no_node)) {
            journey.space = fact.space;
        }
    }
}

void Inbound::on_unstore(const Fact& fact) {
    if (fact.name == message::onload) {
        journeys_.edit(fact.entity).stored = {};
    }
}

void Inbound::on_gain(const Fact& fact) {
    journeys_.edit(fact.entity) = {};
}

void Inbound::on_crash(NodeId node) {
    traffic_.edit(node).clear();
    traffic_.edit_each([&](auto& inbound) {
        erase_where(inbound, [&](const Traffic& traffic) { return traffic.kind.sender == node; });
    });
    journeys_.edit_each([&](Journey& journey) {
        journey.stored = journey.stored.to == node ? sim::Link{} : journey.stored;
    });
}

void Inbound::on_parting(NodeId survivor, NodeId dead) {
    for (const sim::Link link : {sim::Link{survivor, dead}, sim::Link{dead, survivor}}) {
        if (link.to != no_node) {
            erase_where(traffic_.edit(link.to),
                        [&](const Traffic& traffic) { return traffic.kind.sender == link.from; });
        }
    }
}

std::optional<Arrival> Inbound::on_the_wire(NodeId node, SpaceId space) const {
    if (space == no_space) {
        return std::nullopt;
    }
    for (const Traffic& traffic : traffic_[node]) {
        if (traffic.kind.space == space) {
            return Arrival{traffic.kind.is_onload ? message::onload : message::create_ghost,
                           traffic.kind.sender};
        }
    }
    return std::nullopt;
}

std::optional<Arrival> Inbound::stored(NodeId node, SpaceId space) const {
    std::optional<Arrival> found;
    journeys_.for_each([&](EntityId id, const Journey& journey) {
        if (!found && journey.stored.to == node && journey.space == space) {
            found = Arrival{message::onload, journey.stored.from, id};
        }
    });
    return found;
}

}  // namespace ghostsim::properties
