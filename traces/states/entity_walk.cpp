#include <ghostsim/traces/states/entity_walk.hpp>

namespace ghostsim::traces::states {

void EntityWalk::read(const Fact& fact, const std::set<NodeId>& dormant, Steps& steps) {
    if (fact.event == Event::real_gain) {
        on_gain(fact, dormant, steps);
    } else if (fact.event == Event::real_lose) {
        on_lose(fact, steps);
    } else if (fact.event == Event::node_crash) {
        replaced_.erase(fact.node);
        if (hosts_.erase(fact.node) > 0) {
            count(State::entity_lost, "its process ends", fact, steps);
        }
    } else if (fact.event == Event::node_fence) {
        if (hosts_.erase(fact.peer) > 0) {
            count(State::entity_lost, "its process is shut out", fact, steps);
        }
    } else if (fact.event == Event::node_wake && replaced_.erase(fact.node) > 0) {
        hosts_.insert(fact.node);
        count(State::entity_real, "its old process wakes", fact, steps);
    }
}

void EntityWalk::on_gain(const Fact& fact, const std::set<NodeId>& dormant, Steps& steps) {
    const bool is_new = fact.name == cause::create || fact.name == cause::restore;
    // Only now is it known that the old real is given up.
    if (is_new && position_.state() == State::entity_in_flight) {
        position_.go(State::entity_lost, "never arrives", fact, steps);
    }
    for (const NodeId node : dormant) {
        if (is_new && hosts_.erase(node) > 0) {
            replaced_.insert(node);
            count(State::entity_lost, "its process stands still", fact, steps);
        }
    }
    hosts_.insert(fact.node);
    std::string_view cause = fact.name == cause::bounce ? "bounces back" : "arrives";
    if (is_new) {
        cause = fact.name == cause::create ? "created" : "restored";
    }
    count(State::entity_real, std::string(cause), fact, steps);
}

void EntityWalk::on_lose(const Fact& fact, Steps& steps) {
    // A log may begin in the middle of a life.
    if (position_.state() == State::entity_absent) {
        position_ = Position(State::entity_real);
    }
    hosts_.erase(fact.node);
    if (fact.name == cause::offload || fact.name == cause::teleport) {
        count(State::entity_in_flight, std::string(fact.name), fact, steps);
    } else {
        count(State::entity_destroyed, fact.name == "dropped" ? "dropped" : "destroyed", fact,
              steps);
    }
}

void EntityWalk::count(State otherwise, std::string cause, const Fact& fact, Steps& steps) {
    const State with_some = hosts_.size() > 1 ? State::entity_real_twice : State::entity_real;
    position_.go(hosts_.empty() ? otherwise : with_some, std::move(cause), fact, steps);
}

}  // namespace ghostsim::traces::states
