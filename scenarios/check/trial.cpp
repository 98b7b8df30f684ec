#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include <fmt/format.h>

#include <ghostsim/scenarios/check/clauses.hpp>
#include <ghostsim/scenarios/check/trial.hpp>

namespace ghostsim::check {
namespace {

/// Keeps a flood of one kind from filling memory, and from hiding another kind.
class Quota {
public:
    bool admits(const Finding& finding) {
        constexpr std::size_t entities_max = 64;
        constexpr int per_entity_max = 4;
        auto& counts =
            counts_[{finding.violation.property, finding.doubt.empty(), finding.is_lapse}];
        return (counts.size() < entities_max || counts.contains(finding.entity)) &&
               std::exchange(counts[finding.entity],
                             std::min(counts[finding.entity] + 1, per_entity_max)) < per_entity_max;
    }

private:
    std::map<std::tuple<std::string, bool, bool>, std::map<std::optional<std::string>, int>>
        counts_;
};

void doubt_for_unpaired(Finding& finding, const Logs& logs) {
    if (const std::optional<Event> event = left_out_event(finding.violation, logs)) {
        finding.doubt =
            fmt::format("The logs have no {} at all. Log that too.", info_of(*event).name);
    }
}

void doubt_for_gaps(Charge& charge, const Brief& brief, const Processes& processes) {
    const Violation& violation = charge.finding.violation;
    const Clauses* const clauses = clauses_with(violation.property, violation.clause);
    if (brief.logs->is_whole() || (clauses != nullptr && clauses->is(Clauses::local))) {
        return;
    }
    // Such a fault would turn up in any order that nothing holds together.
    if (clauses != nullptr && clauses->is(Clauses::one_fault) && !brief.timing.is_exact &&
        !(brief.logs->has(Event::send) && brief.logs->has(Event::receive))) {
        charge.finding.doubt = "It depends on the order of the messages. Log send and receive.";
    }
    for (const NodeId node : charge.nodes) {
        const Process& process = processes[node];
        const std::string& name = brief.logs->lexicon().nodes.names()[index_of(node)];
        if (process.is_missing) {
            charge.finding.doubt = fmt::format(
                "{0} may have died unseen. Log node.crash for {0} when its process ends.", name);
        } else if (process.ends_early && !brief.timing.is_exact) {
            charge.finding.doubt =
                fmt::format("The log of {} lacks its end. Supply the rest of it.", name);
        }
    }
}

void hear_again(std::vector<Charge>& charges, const Brief& brief, NodeId laggard) {
    const auto key_of = [](const Charge& charge) {
        const Violation& violation = charge.finding.violation;
        const Clauses* const clauses = clauses_with(violation.property, violation.clause);
        const bool may_shift = clauses != nullptr && clauses->is(Clauses::one_fault);
        return std::tuple(may_shift ? 0 : charge.index,
                          may_shift ? std::string_view() : violation.clause, violation.property,
                          charge.finding.entity);
    };
    std::multimap<decltype(key_of(charges.front())), Charge*> unconfirmed;
    for (Charge& charge : charges) {
        if (charge.finding.doubt.empty() && contains(charge.nodes, laggard)) {
            unconfirmed.emplace(key_of(charge), &charge);
        }
    }
    if (unconfirmed.empty()) {
        return;
    }
    Hearing(brief, {.on_charge = [&](const Charge& again) { unconfirmed.erase(key_of(again)); }})
        .run(laggard);
    for (const auto& [key, charge] : unconfirmed) {
        charge->finding.doubt = fmt::format(
            "That is so in the likeliest order, but not if the facts of {} came later. Log send "
            "and receive for its messages{}.",
            brief.logs->lexicon().nodes.names()[index_of(laggard)],
            brief.timing.skew ? "" : ", or give --max-skew if the clocks agree");
    }
}

}  // namespace

Trial try_logs(const Brief& brief) {
    Trial trial;
    std::vector<Charge> charges;
    Quota quota;
    const auto keep_charge = [&](Charge charge) {
        doubt_for_unpaired(charge.finding, *brief.logs);
        if (quota.admits(charge.finding)) {
            charges.push_back(std::move(charge));
        }
    };
    const auto keep_finding = [&](Finding finding) {
        doubt_for_unpaired(finding, *brief.logs);
        if (quota.admits(finding)) {
            trial.findings.push_back(std::move(finding));
        }
    };
    {
        Hearing first(brief, {.on_charge = keep_charge, .on_finding = keep_finding});
        first.run();
        trial.begins_in_mid_life = first.begins_in_mid_life();
        for (Charge& charge : charges) {
            if (charge.finding.doubt.empty()) {
                doubt_for_gaps(charge, brief, first.processes());
            }
        }
    }
    const std::vector<NodeLog>& logs = brief.logs->nodes();
    for (std::size_t node = 0; node < logs.size() && !brief.timing.is_exact; ++node) {
        if (logs[node].size > 0) {
            hear_again(charges, brief, id_at<NodeId>(node));
        }
    }
    for (Charge& charge : charges) {
        trial.findings.push_back(std::move(charge.finding));
    }
    std::ranges::stable_sort(trial.findings, {}, &Finding::position);
    return trial;
}

}  // namespace ghostsim::check
