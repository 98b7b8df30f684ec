#include <algorithm>
#include <array>

#include <ghostsim/properties/added_checker.hpp>
#include <ghostsim/properties/log_words.hpp>
#include <ghostsim/scenarios/check/clauses.hpp>
#include <ghostsim/scenarios/check/hearing.hpp>

namespace ghostsim::check {
namespace {

using namespace std::chrono_literals;

/// A tick that seems to end later than this ends by another clock.
constexpr Duration tick_max = 500ms;

constexpr properties::EventSet process_events{
    Event::node_crash, Event::node_start,    Event::node_pause,   Event::node_wake,
    Event::node_fence, Event::death_declare, Event::death_notice, Event::lease_expire};

properties::Terms terms_of(const traces::Setting& setting) {
    return {setting.is_manual ? Placement::manual : Placement::automatic, setting.is_stock};
}

/// An engine need not have all of BigWorld's callbacks.
bool names_unlogged_callback(const Violation& violation, const Logs& logs) {
    namespace callback = properties::callback;
    constexpr std::array demanded{
        callback::on_leaving_cell,     callback::on_left_cell, callback::on_entering_cell,
        callback::on_entered_cell,     callback::on_destroy,   callback::on_teleport_success,
        callback::on_teleport_failure, callback::on_get_cell,  callback::on_lose_cell};
    return std::ranges::any_of(demanded, [&](std::string_view name) {
        return violation.message.find(name) != std::string::npos && !logs.has_callback(name);
    });
}

}  // namespace

Hearing::Hearing(const Brief& brief, Listeners listeners)
    : brief_(brief),
      listeners_(std::move(listeners)),
      roll_(*brief.logs),
      processes_(*brief.logs),
      tenures_({brief.logs, brief.timing, brief.clocks, &roll_.names(), &processes_,
                listeners_.on_finding ? listeners_.on_finding : [](const Finding&) {}}),
      judge_(roll_.names(), terms_of(brief.logs->setting()), brief.waivers) {}

void Hearing::run(NodeId laggard) {
    // Only a whole trace shows that passes owed a Witness a ghost of all in its range.
    if (!brief_.logs->is_whole()) {
        judge_.on({.event = Event::offload_disable});
    }
    merge(*brief_.logs, brief_.timing, {brief_.clocks, laggard}, *this);
    tenures_.finish(has_concluded_);
}

void Hearing::on(const Record& record, const Stamp& stamp) {
    Fact fact = roll_.enter(record);
    drop_foreign_times(fact);
    if (listeners_.on_fact) {
        listeners_.on_fact(fact, stamp, roll_.names());
    }
    if (const NodeId ended = processes_.silently_ended_by(fact); ended != no_node) {
        judge({.event = Event::node_crash, .name = reason::crash, .t = fact.t, .node = ended},
              record, stamp);
        processes_.on_end(ended, stamp);
        tenures_.on_end(ended, stamp, true);
    } else if (fact.event == Event::node_crash) {
        processes_.on_end(fact.node, stamp);
        tenures_.on_end(fact.node, stamp, false);
    }
    tenures_.on(fact, stamp);
    processes_.on(fact, stamp);
    if (fact.event == Event::cell_add) {
        known_cells_.emplace(fact.node, fact.space);
    } else if (fact.event == Event::real_lose || fact.event == Event::update) {
        begins_in_mid_life_ = begins_in_mid_life_ || !roll_[fact.entity].is_born;
    }
    has_concluded_ =
        is_conclusion(fact.event) || (has_concluded_ && fact.event != Event::real_lose);
    judge(fact, record, stamp);

    // A user's checker cannot be told to forget.
    if (const auto gone =
            properties::added_checkers().empty() ? roll_.strike_one() : std::nullopt) {
        tenures_.forget(*gone);
        judge_.forget(*gone);
    }
}

bool Hearing::is_premature(std::span<const Record> step) const {
    return std::ranges::any_of(step, [&](const Record& record) {
        const Fact& fact = record.fact;
        return processes_.is_premature(fact) || roll_.is_unfounded(record, step) ||
               (fact.event == Event::real_gain &&
                tenures_.is_held_elsewhere(roll_.find(record.entity), fact.node));
    });
}

void Hearing::on_gap(Gap gap, const Record& receipt) {
    processes_.on_gap(gap, receipt.fact);
    if (receipt.entity && gap != Gap::before_receiver && gap != Gap::overtaken) {
        roll_[roll_.id_of(receipt.entity)].has_gap = true;
    }
}

void Hearing::drop_foreign_times(Fact& fact) const {
    if (brief_.timing.skew == Duration{}) {
        return;
    }
    if (fact.event == Event::timer_add) {
        fact.due = {};
    } else if (fact.event == Event::witness_update && fact.due - fact.t > tick_max) {
        fact.due = fact.t;
    }
}

void Hearing::judge(const Fact& fact, const Record& record, const Stamp& stamp) {
    judge_.on(fact);
    if (judge_.violations().empty() && judge_.lapses().empty()) {
        return;
    }
    for (const bool is_lapse : {false, true}) {
        for (const Violation& violation : is_lapse ? judge_.lapses() : judge_.violations()) {
            if (listeners_.on_charge && violation.clause != "two-reals" &&
                !is_unknowable(violation, fact)) {
                charge(violation, is_lapse, record, stamp);
            }
        }
    }
    judge_.clear_docket();
}

void Hearing::charge(Violation violation, bool is_lapse, const Record& record,
                     const Stamp& stamp) const {
    Charge result{.finding = {.place = brief_.logs->place_of(record.file, record.line),
                              .position = stamp.position,
                              .is_at_rest = is_conclusion(record.fact.event),
                              .is_lapse = is_lapse,
                              .doubt = doubt_about(violation, record.fact)},
                  .index = record.index,
                  .nodes = nodes_bearing_on(violation)};
    if (const EntityId entity = std::exchange(violation.entity, no_entity); entity != no_entity) {
        result.finding.entity = roll_.names().of(entity);
    }
    result.finding.violation = std::move(violation);
    listeners_.on_charge(std::move(result));
}

// What the logs were never in a position to show is no doubt, only unchecked.
bool Hearing::is_unknowable(const Violation& violation, const Fact& fact) const {
    const Logs& logs = *brief_.logs;
    const Clauses* const clauses = clauses_with(violation.property, violation.clause);
    const Dossier* const dossier =
        violation.entity == no_entity ? nullptr : &roll_[violation.entity];
    if (violation.clause == "timer-early" && brief_.timing.skew != Duration{}) {
        return true;
    }
    if (logs.is_whole() || clauses == nullptr) {
        return false;
    }
    if (!clauses->lacking_in(logs).empty()) {
        return true;
    }
    if (violation.clause == "not-removed") {
        return !known_cells_.contains({fact.node, fact.space});
    }
    // A crash that is not logged may have undone the destruction.
    if (violation.clause == "revived" && fact.name == cause::restore &&
        !logs.has(Event::node_crash)) {
        return true;
    }
    // An engine need not log that a destroyed real has given up each haunt.
    if (violation.clause == "deleted-unasked" && dossier->parting_cause == cause::destroy) {
        return true;
    }
    if (violation.clause == "lost-in-place") {
        return dossier->parting_cause == "";
    }
    if (violation.property == "callback-order" && names_unlogged_callback(violation, logs)) {
        return true;
    }
    const bool has_late_node =
        violation.node != no_node && processes_[violation.node].starts_late();
    return clauses->is(Clauses::from_birth) &&
           (has_late_node || (dossier == nullptr ? begins_in_mid_life_ : !dossier->is_born));
}

std::string Hearing::doubt_about(const Violation& violation, const Fact& fact) const {
    const Logs& logs = *brief_.logs;
    const Clauses* const clauses = clauses_with(violation.property, violation.clause);
    const bool is_local = clauses != nullptr && clauses->is(Clauses::local);
    const bool has_entity = violation.entity != no_entity;
    if (!is_local && !brief_.timing.is_exact && has_entity &&
        tenures_.is_disputed(violation.entity)) {
        return "It depends on where the real was, which the logs leave open.";
    }
    if (logs.is_whole()) {
        return {};
    }

    if (!is_local && has_entity && roll_[violation.entity].has_gap) {
        return "A message about this entity is received that no log sends. Supply every node's log "
               "for the same stretch of time.";
    }
    if (const auto claim = logs.conclusions().find(fact.event);
        claim != logs.conclusions().end() && !is_local && !brief_.timing.is_exact) {
        const bool is_outdated = std::ranges::any_of(logs.nodes(), [&](const NodeLog& log) {
            return log.size > 0 && brief_.timing.is_earlier(fact.t, log.last_time);
        });
        if (claim->second.is_amid_facts || is_outdated) {
            return "The logs go on after their last rest. End them with one.";
        }
    }
    return {};
}

std::vector<NodeId> Hearing::nodes_bearing_on(const Violation& violation) const {
    std::vector<NodeId> nodes;
    const std::vector<NodeLog>& logs = brief_.logs->nodes();
    for (std::size_t index = 0; index < logs.size(); ++index) {
        const auto node = id_at<NodeId>(index);
        if (violation.entity == no_entity || node == violation.node ||
            contains(roll_[violation.entity].nodes, node) ||
            logs[index].events.intersects(process_events)) {
            nodes.push_back(node);
        }
    }
    return nodes;
}

}  // namespace ghostsim::check
