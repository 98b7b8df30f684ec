#include <fmt/format.h>

#include <ghostsim/scenarios/check/evidence.hpp>
#include <ghostsim/traces/sentence.hpp>

namespace ghostsim::check {
namespace {

constexpr std::size_t recent_facts_max = 10;

bool bears_on(const Fact& fact, const Finding& finding, const Names& names) {
    if (fact.event == Event::packet_resend || fact.event == Event::packet_drop) {
        return false;
    }
    if (!finding.entity) {
        return finding.violation.node == no_node || fact.node == finding.violation.node;
    }
    return (fact.entity != no_entity && names.of(fact.entity) == *finding.entity) ||
           fact.event == Event::node_crash || fact.event == Event::death_declare ||
           fact.event == Event::lease_expire;
}

}  // namespace

void add_recent_facts(const Brief& brief, std::span<Finding* const> findings) {
    const auto remember = [&](const Fact& fact, const Stamp& stamp, const Names& names) {
        for (Finding* const finding : findings) {
            if (stamp.position > finding->position || !bears_on(fact, *finding, names)) {
                continue;
            }
            std::vector<std::string>& recent = finding->violation.recent_facts;
            if (recent.size() == recent_facts_max) {
                recent.erase(recent.begin());
            }
            recent.push_back(fmt::format("{}  {} ({})", sim::format_time(fact.t),
                                         traces::sentence(fact, names),
                                         brief.logs->place_of(stamp.file, stamp.line)));
        }
    };
    if (!findings.empty()) {
        Hearing(brief, {.on_fact = remember}).run();
    }
}

}  // namespace ghostsim::check
