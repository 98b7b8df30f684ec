#include <algorithm>
#include <utility>

#include <ghostsim/model/lists.hpp>
#include <ghostsim/scenarios/fuzz/whereabouts.hpp>

namespace ghostsim::scenarios {

void Whereabouts::on(const Fact& fact) {
    const auto entity = [&]() -> Entity& { return entities_[index_of(fact.entity)]; };
    switch (fact.event) {
        case Event::send:
            on_send(fact);
            break;
        case Event::receive:
            on_receive(fact);
            break;
        case Event::real_gain:
            entity().host = fact.node;
            entity().journey = {};
            break;
        case Event::real_lose:
            entity().former_host = std::exchange(entity().host, no_node);
            entity().journey = {fact.node, fact.peer};
            entity().haunts.clear();
            break;
        case Event::haunt_add:
            entity().haunts.push_back(fact.peer);
            break;
        case Event::haunt_remove:
            erase_one(entity().haunts, fact.peer);
            break;
        default:
            break;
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
    last_sent_[index] = fact.id;
}

void Whereabouts::on_receive(const Fact& fact) {
    if (const auto last = std::ranges::find(last_sent_, fact.id); last != last_sent_.end()) {
        busy_links_.erase(busy_links_.begin() + (last - last_sent_.begin()));
        last_sent_.erase(last);
    }
}

}  // namespace ghostsim::scenarios
