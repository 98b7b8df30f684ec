#include <span>

#include <ghostsim/traces/states/walk.hpp>

namespace ghostsim::traces::states {

const Steps& Walk::read(const Fact& fact) {
    steps_.clear();
    design_.read(fact);
    if (fact.entity != no_entity) {
        read_about(subjects_[fact.entity], fact);
    } else if (Event::cell_add <= fact.event && fact.event <= Event::cell_delete) {
        if (!design_.rival()) {
            cells_[{fact.node, fact.space}].read(fact, steps_);
        }
    } else {
        read_process(fact);
    }
    return steps_;
}

void Walk::read_about(Subject& subject, const Fact& fact) {
    if (const std::optional<Machine> rival = design_.rival()) {
        if (!fenced_.contains(fact.node)) {
            subject.entity.read(fact, dormant_, steps_);
            subject.rival.read(*rival, fact, steps_);
        }
        return;
    }
    Copy& copy = subject.copies[fact.node];
    copy.hand.read(fact);
    subject.entity.read(fact, dormant_, steps_);
    subject.base.read(fact, steps_);
    copy.ghost.read(fact, copy.hand, steps_);
    const std::size_t before = steps_.size();
    subject.handoffs.read(fact, copy.hand, steps_);
    for (const Step& step : std::span(steps_).subspan(before)) {
        copy.handoff = step;
        if (step.to == State::real_on_dest || step.to == State::teleport_arrived) {
            copy.arrival = step;
        }
    }
}

void Walk::read_process(const Fact& fact) {
    const bool is_crash = fact.event == Event::node_crash;
    if (fact.event == Event::node_pause || fact.event == Event::lease_expire) {
        dormant_.insert(fact.node);
    } else if (fact.event == Event::node_fence) {
        fenced_.insert(fact.peer);
        for (auto& [entity, subject] : subjects_) {
            subject.entity.read(fact, dormant_, steps_);
        }
    } else if (fact.event == Event::node_start) {
        fenced_.erase(fact.node);
    } else if (is_crash || fact.event == Event::node_wake) {
        dormant_.erase(fact.node);
        for (auto& [entity, subject] : subjects_) {
            read_about(subject, fact);
        }
    }
    if ((is_crash || fact.event == Event::death_notice) && !design_.rival()) {
        for (auto& [place, cell] : cells_) {
            if (place.first == fact.node) {
                cell.read(fact, steps_);
            }
        }
    }
}

std::set<State> Walk::occupied() const {
    std::set<State> states;
    if (design_.rival() == Machine::region) {
        states.insert(State::region_idle);
    }
    for (const auto& [entity, subject] : subjects_) {
        states.insert(subject.entity.last().to);
        if (const std::optional<Step> base = subject.base.last()) {
            states.insert(base->to);
        }
        if (const std::optional<Step>& move = subject.rival.last()) {
            states.insert(move->to);
        }
        if (const Move* const move = subject.handoffs.moves().latest_with(no_node)) {
            states.insert(move->state());
        }
        for (const auto& [node, copy] : subject.copies) {
            if (copy.ghost.exists()) {
                states.insert(copy.ghost.last().to);
            }
        }
    }
    for (const auto& [place, cell] : cells_) {
        if (cell.exists()) {
            states.insert(cell.last().to);
        }
    }
    return states;
}

Steps Walk::standing(const Violation& violation) const {
    const std::string_view property = violation.property;
    Steps steps;
    const auto add = [&steps](const std::optional<Step>& step) {
        if (step) {
            steps.push_back(*step);
        }
    };
    if (property == "cell-deletion" && !design_.rival()) {
        add(latest_cell_step(violation.node));
    }
    const auto found = subjects_.find(violation.entity);
    if (found == subjects_.end()) {
        return steps;
    }
    const Subject& subject = found->second;
    if (design_.rival()) {
        add(subject.rival.last());
    } else if (property.starts_with("base-") || property == "persistence") {
        add(subject.base.last());
    } else {
        add(subject.migration_at(violation));
    }
    if (steps.empty() || property == "single-real" || property == "entity-survival") {
        add(subject.entity.last());
    }
    return steps;
}

std::optional<Step> Walk::Subject::migration_at(const Violation& violation) const {
    const auto found = copies.find(violation.node);
    if (found != copies.end()) {
        const Copy& copy = found->second;
        // A packet may bring more after onload. An assertion ends it, but other verdicts come
        // early.
        if (copy.arrival && copy.arrival->t == violation.t &&
            violation.property != "engine-assertion") {
            return copy.arrival;
        }
        if (copy.handoff && copy.handoff->t == violation.t) {
            return copy.handoff;
        }
        if (copy.ghost.last().t == violation.t) {
            return copy.ghost.last();
        }
        if (const Move* const move = handoffs.moves().latest_with(violation.node)) {
            return move->last();
        }
        // Without a ghost, a stored or discarded message may still be to blame.
        const Step& ghost = copy.ghost.last();
        if (copy.ghost.exists() || (ghost.to == State::no_ghost && !ghost.cause.empty())) {
            return ghost;
        }
    }
    const Move* const move = handoffs.moves().latest_with(no_node);
    return move != nullptr ? std::optional(move->last()) : std::nullopt;
}

std::optional<Step> Walk::latest_cell_step(NodeId node) const {
    std::optional<Step> latest;
    for (const auto& [place, cell] : cells_) {
        if (place.first == node && (!latest || cell.last().t >= latest->t)) {
            latest = cell.last();
        }
    }
    return latest;
}

}  // namespace ghostsim::traces::states
