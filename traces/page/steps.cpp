#include <utility>

#include <ghostsim/model/input_error.hpp>
#include <ghostsim/traces/causal_order.hpp>
#include <ghostsim/traces/page/steps.hpp>
#include <ghostsim/traces/selection.hpp>
#include <ghostsim/traces/sequence/focus.hpp>
#include <ghostsim/traces/slice.hpp>

namespace ghostsim::traces::page {
namespace {

void link_steps(Steps& steps, const Trace& trace) {
    std::vector<const Fact*> order;
    std::vector<Step*> step_at;
    for (Step& step : steps.all) {
        if (step.fact != nullptr) {
            order.push_back(step.fact);
            step_at.push_back(&step);
        }
    }
    const std::vector<std::size_t> sends = sends_of(order);
    const std::vector<bool> causes = steps.violation == nullptr
                                         ? std::vector<bool>(order.size())
                                         : causal_slice(trace, order, *steps.violation);
    for (std::size_t position = 0; position < order.size(); ++position) {
        Step& step = *step_at[position];
        step.is_cause = causes[step.fact - trace.facts.data()];
        if (sends[position] == no_position) {
            continue;
        }
        Step& send = *step_at[sends[position]];
        step.other_end = &send;
        if (step.fact->event == Event::receive && send.other_end == nullptr) {
            send.other_end = &step;
        }
    }
}

}  // namespace

Steps steps_of(const Trace& trace, const RenderOptions& options) {
    // The page has its own switch for the cause, and room for set-up.
    RenderOptions filters = options;
    filters.draws_everything = true;
    std::string caption = sequence::focus_on(trace, filters).selection.caption;
    filters.from = options.from.value_or(Time::min());
    const sequence::Focus focus = sequence::focus_on(trace, filters);
    const Selection& selection = focus.selection;
    Steps steps{
        .caption = std::move(caption), .violation = focus.violation, .entity = selection.entity};

    auto chosen = selection.moments.begin();
    for (const Moment& moment : select(trace, {}).moments) {
        Step step{.fact = moment.fact, .violation = moment.violation, .number = steps.listed};
        if (chosen != selection.moments.end() && chosen->fact == moment.fact &&
            chosen->violation == moment.violation) {
            step.is_listed = chosen++->is_drawn;
        }
        steps.listed += step.is_listed ? 1 : 0;
        steps.all.push_back(step);
    }
    if (steps.listed == 0) {
        throw InputError(trace.facts.empty() ? "the trace has no facts to show"
                                             : "the filters leave no facts to show");
    }
    link_steps(steps, trace);
    return steps;
}

}  // namespace ghostsim::traces::page
