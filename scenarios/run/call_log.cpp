#include <algorithm>

#include <ghostsim/scenarios/run/call_log.hpp>

namespace ghostsim::scenarios {

void CallLog::on(const Fact& fact) {
    const std::pair key{fact.entity, fact.id};
    if (fact.event == Event::call_send) {
        const Call call{{fact.node, fact.entity, fact.route}, calls_.size()};
        if (fact.route != route::broadcast && calls_.emplace(key, call).second) {
            ++counts_.lost;
        }
        return;
    }
    const auto found = calls_.find(key);
    if (found == calls_.end()) {
        return;
    }
    Call& call = found->second;
    if (!std::exchange(call.is_answered, true)) {
        --counts_.lost;
    }
    if (fact.event == Event::call_run) {
        note_run(call);
    }
}

void CallLog::note_run(Call& call) {
    if (std::exchange(call.has_run, true)) {
        ++counts_.repeated;
        return;
    }
    std::size_t& front = fronts_[call.stream];
    counts_.reordered += call.rank < front ? 1 : 0;
    front = std::max(front, call.rank);
}

}  // namespace ghostsim::scenarios
