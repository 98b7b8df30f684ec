#include <algorithm>
#include <set>

#include <fmt/format.h>

#include <ghostsim/model/input_error.hpp>
#include <ghostsim/traces/causal_order.hpp>
#include <ghostsim/traces/page/steps.hpp>
#include <ghostsim/traces/selection.hpp>
#include <ghostsim/traces/slice.hpp>

namespace ghostsim::traces::page {
namespace {

/// What `select` leaves to the views: --node and --message.
class TrafficFilter {
public:
    TrafficFilter(const Trace& trace, const RenderOptions& options)
        : messages_(options.messages.begin(), options.messages.end()) {
        for (const std::string& name : options.nodes) {
            nodes_.insert(id_at<NodeId>(index_among(trace.names.nodes, name, "node")));
        }
    }

    [[nodiscard]] bool passes(const Fact& fact) const {
        const bool is_message = info_of(fact.event).name_key == "message";
        return (nodes_.empty() || fact.node == no_node || nodes_.contains(fact.node)) &&
               (messages_.empty() || !is_message || messages_.contains(fact.name));
    }

private:
    std::set<NodeId> nodes_;
    std::set<std::string_view> messages_;
};

void link_messages(std::vector<Step>& steps, const Trace& trace) {
    std::vector<const Fact*> order;
    std::vector<Step*> step_at;
    for (Step& step : steps) {
        if (step.fact != nullptr) {
            order.push_back(step.fact);
            step_at.push_back(&step);
        }
    }
    const std::vector<std::size_t> sends = sends_of(order);
    const std::vector<bool> causes = trace.violations.empty()
                                         ? std::vector<bool>(order.size())
                                         : causal_slice(trace, order, trace.violations.front());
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

std::string caption_for(const Selection& selection, const RenderOptions& options) {
    std::string caption = selection.caption;
    for (const auto& [kind, names] :
         {std::pair("nodes", &options.nodes), std::pair("messages", &options.messages)}) {
        if (!names->empty()) {
            caption += fmt::format(" Only the {} {}.", kind, fmt::join(*names, ", "));
        }
    }
    return caption;
}

}  // namespace

Steps steps_of(const Trace& trace, const RenderOptions& options) {
    const Selection selection = select(trace, options);
    const TrafficFilter filter(trace, options);
    Steps steps{.caption = caption_for(selection, options), .entity = selection.entity};

    auto chosen = selection.moments.begin();
    for (const Moment& moment : select(trace, {}).moments) {
        Step step{.fact = moment.fact, .violation = moment.violation, .number = steps.listed};
        if (chosen != selection.moments.end() && chosen->fact == moment.fact &&
            chosen->violation == moment.violation) {
            // A picture has no room for set-up, but the page has.
            const bool is_set_up = !options.from && moment.t() < selection.from;
            step.is_listed = (chosen->is_drawn || is_set_up) &&
                             (moment.fact == nullptr || filter.passes(*moment.fact));
            ++chosen;
        }
        steps.listed += step.is_listed ? 1 : 0;
        steps.all.push_back(step);
    }
    if (steps.listed == 0) {
        throw InputError(trace.facts.empty() ? "the trace has no facts to show"
                                             : "the filters leave no facts to show");
    }
    link_messages(steps.all, trace);
    return steps;
}

}  // namespace ghostsim::traces::page
