#include <ghostsim/traces/states/entity_walk.hpp>
#include <ghostsim/traces/states/machine.hpp>

namespace ghostsim::traces::states {
namespace {

void place(Machine& machine, const Violation& violation, const std::optional<Step>& standing) {
    machine.violations.push_back({.text = describe(violation)});
    if (!standing) {
        return;
    }
    machine.violations.back().state = standing->to;
    machine.states.insert(standing->to);
    // An entity may have stood still for long, and then its last step is not to blame.
    const auto edge = machine.edges.find({standing->from, standing->to});
    if (edge != machine.edges.end() && (standing->t == violation.t || standing->is_loss)) {
        edge->second.is_violating = true;
    }
}

void follow(Machine& machine, EntityWalk& walk, const Moment& moment) {
    for (const Step& step : walk.read(*moment.fact)) {
        if (moment.is_drawn) {
            machine.states.insert({step.from, step.to});
            ++machine.edges[{step.from, step.to}].counts[step.cause];
        }
    }
}

}  // namespace

Machine walked_machine(const Selection& selection) {
    Machine machine{.title = selection.trace->title, .caption = selection.caption};
    std::map<EntityId, EntityWalk> walks;
    bool has_real = false;
    for (const Moment& moment : selection.moments) {
        if (moment.violation != nullptr) {
            const Violation& violation = *moment.violation;
            if (moment.is_drawn) {
                place(machine, violation, walks[violation.entity].standing(violation));
            }
            continue;
        }
        const Fact& fact = *moment.fact;
        has_real = has_real || fact.event == Event::real_gain;
        if (fact.entity != no_entity) {
            follow(machine, walks[fact.entity], moment);
        } else if (fact.event == Event::node_crash) {
            for (auto& [entity, walk] : walks) {
                follow(machine, walk, moment);
            }
        }
    }
    if (machine.states.empty() && has_real) {
        machine.states.insert(State::real_on_source);
    }
    return machine;
}

}  // namespace ghostsim::traces::states
