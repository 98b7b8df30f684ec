#include <fmt/core.h>

#include <ghostsim/scenarios/run/recent_facts.hpp>
#include <ghostsim/traces/sentence.hpp>

namespace ghostsim::scenarios {
namespace {

constexpr std::size_t fact_count = 10;

}  // namespace

void RecentFacts::on(const Fact& fact) {
    // A stall resends for two minutes, which would push out the facts that explain it.
    if (fact.event == Event::packet_resend) {
        return;
    }
    for (Violation& violation : *violations_) {
        const bool is_about = violation.entity != no_entity
                                  ? fact.entity == violation.entity
                                  : violation.node == no_node || fact.node == violation.node;
        if (!is_about) {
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
