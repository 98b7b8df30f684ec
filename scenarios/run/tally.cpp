#include <algorithm>

#include <fmt/format.h>

#include <ghostsim/scenarios/run/tally.hpp>

namespace ghostsim::scenarios {

void Tally::on(const Fact& fact) {
    digest_.add(index_of(fact.event) << 32U | index_of(fact.entity));
    digest_.add(index_of(fact.node) << 32U | index_of(fact.peer));
    digest_.add(fact.id + fact.version + fact.state + fact.private_state + fact.name.size());
    count(fact);
}

void Tally::count(const Fact& fact) {
    switch (fact.event) {
        case Event::real_gain:
            stats_.offloads += fact.name == cause::offload ? 1 : 0;
            stats_.teleports += fact.name == cause::teleport ? 1 : 0;
            stats_.bounces += fact.name == cause::bounce ? 1 : 0;
            stats_.restores += fact.name == cause::restore ? 1 : 0;
            break;
        case Event::death_declare:
            ++stats_.deaths;
            break;
        case Event::ghost_create:
            ++stats_.ghosts_created;
            break;
        case Event::ghost_delete:
            ++stats_.ghosts_deleted;
            break;
        case Event::ghost_store:
            ++stats_.messages_stored;
            break;
        case Event::forward:
            ++stats_.messages_forwarded;
            break;
        case Event::packet_resend:
            ++stats_.resends;
            break;
        case Event::script_error:
            ++stats_.script_errors;
            break;
        case Event::cell_delete:
            ++stats_.cells_deleted;
            break;
        case Event::assertion:
            failed_rule_ = fact.name;
            break;
        case Event::call_send:
            calls_under_way_[fact.id] = fact.t;
            break;
        case Event::call_run:
            ++stats_.calls;
            if (const auto sent = calls_under_way_.find(fact.id); sent != calls_under_way_.end()) {
                const auto delay = (fact.t - sent->second) / std::chrono::milliseconds(1);
                stats_.call_delay_max_ms = std::max<std::uint64_t>(stats_.call_delay_max_ms, delay);
                calls_under_way_.erase(sent);
            }
            break;
        case Event::discard:
            if (fact.entity != no_entity && history_of(fact.entity).move_before_drop.empty()) {
                history_of(fact.entity).move_before_drop = history_of(fact.entity).last_move;
            }
            break;
        case Event::real_lose:
            // It is no sign of trouble if a message to the dead is dropped.
            history_of(fact.entity).last_move = fact.name == cause::destroy ? "" : fact.name;
            break;
        default:
            break;
    }
}

Tally::History& Tally::history_of(EntityId entity) {
    histories_.resize(std::max(histories_.size(), index_of(entity) + 1));
    return histories_[index_of(entity)];
}

std::string Tally::symptom_of(const Violation& violation) const {
    if (violation.property == "engine-assertion") {
        return fmt::format("{}/{}", violation.property,
                           failed_rule_.substr(0, failed_rule_.find(':')));
    }
    std::string symptom = fmt::format("{}/{}", violation.property, violation.clause);
    if (const std::size_t entity = index_of(violation.entity);
        entity < histories_.size() && !histories_[entity].move_before_drop.empty()) {
        return fmt::format("{}, with a drop after {}", symptom,
                           histories_[entity].move_before_drop);
    }
    return symptom;
}

}  // namespace ghostsim::scenarios
