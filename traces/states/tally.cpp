#include <ghostsim/traces/selection.hpp>
#include <ghostsim/traces/states/tally.hpp>
#include <ghostsim/traces/states/walk.hpp>

namespace ghostsim::traces::states {
namespace {

void place_violation(Tally& tally, const Violation& violation, const Steps& standing) {
    PlacedViolation& placed = tally.violations.emplace_back();
    placed.text = describe(violation);
    for (const Step& step : standing) {
        placed.states.push_back(step.to);
        tally.reached.insert(step.to);
        // An entity may have stood still for long, and then its last step is not to blame.
        const auto edge = tally.edges.find({step.from, step.to});
        if (edge != tally.edges.end() && (step.t == violation.t || step.is_loss)) {
            edge->second.is_violating = true;
        }
    }
}

}  // namespace

void Tally::add(const Steps& steps) {
    for (const Step& step : steps) {
        reached.insert({step.from, step.to});
        ++edges[{step.from, step.to}].counts[step.cause];
    }
}

void Tally::add(const Tally& other) {
    reached.insert(other.reached.begin(), other.reached.end());
    for (const auto& [ends, edge] : other.edges) {
        Edge& sum = edges[ends];
        sum.is_violating = sum.is_violating || edge.is_violating;
        for (const auto& [cause, count] : edge.counts) {
            sum.counts[cause] += count;
        }
    }
    violations.insert(violations.end(), other.violations.begin(), other.violations.end());
}

Tally tally_of(const Selection& selection) {
    Tally tally;
    Walk walk;
    bool has_begun = false;
    for (const Moment& moment : selection.moments) {
        if (moment.is_drawn && !std::exchange(has_begun, true)) {
            tally.reached = walk.occupied();
        }
        if (moment.fact != nullptr && selection.is_about_chosen(*moment.fact)) {
            const Steps& steps = walk.read(*moment.fact);
            if (moment.is_drawn) {
                tally.add(steps);
            }
        } else if (moment.violation != nullptr && moment.is_drawn) {
            place_violation(tally, *moment.violation, walk.standing(*moment.violation));
        }
    }
    return tally;
}

}  // namespace ghostsim::traces::states
