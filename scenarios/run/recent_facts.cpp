#include <fmt/format.h>

#include <ghostsim/model/lists.hpp>
#include <ghostsim/scenarios/run/recent_facts.hpp>
#include <ghostsim/traces/sentence.hpp>

namespace ghostsim::scenarios {
namespace {

constexpr std::size_t fact_count = 10;

bool is_process_failure(const Fact& fact) {
    return fact.event == Event::node_crash || fact.event == Event::death_declare ||
           fact.event == Event::lease_expire;
}

}  // namespace

bool RecentFacts::is_repetition(const Fact& fact, std::vector<Hop>& hops) {
    if (fact.event == Event::forward || fact.event == Event::discard) {
        const Hop hop{{fact.node, fact.peer}, fact.name, fact.event};
        if (contains(hops, hop)) {
            return true;
        }
        hops.push_back(hop);
        return false;
    }
    if (fact.event == Event::packet_resend || find_by(hops, &Hop::message, fact.name) != nullptr) {
        return true;
    }
    hops.clear();
    return false;
}

void RecentFacts::on(const Fact& fact) {
    for (std::size_t index = 0; index < violations_->size(); ++index) {
        Violation& violation = (*violations_)[index];
        const bool is_about = violation.entity != no_entity
                                  ? fact.entity == violation.entity || is_process_failure(fact)
                                  : violation.node == no_node || fact.node == violation.node;
        const bool is_past = until_ == Until::its_time && fact.t > violation.t;
        if (!is_about || is_past || is_repetition(fact, hops_[index])) {
            continue;
        }
        std::vector<std::string>& recent = violation.recent_facts;
        if (recent.size() == fact_count) {
            recent.erase(recent.begin());
        }
        recent.push_back(
            fmt::format("{}  {}", sim::format_time(fact.t), traces::sentence(fact, *names_)));
    }
}

}  // namespace ghostsim::scenarios
