#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include <ghostsim/properties/log_words.hpp>
#include <ghostsim/scenarios/check/tenures.hpp>

namespace ghostsim::check {
namespace {

/// While one real lingers, any number of others may come and go.
constexpr std::size_t disputes_max = 8;
/// Of one crash and one fence.
constexpr std::size_t obituaries_max = 2;

/// The `rest` with which the logs end, if they do.
const Fact* final_rest(const Logs& logs) {
    const auto found = logs.conclusions().find(Event::rest);
    const bool is_final = found != logs.conclusions().end() && !found->second.is_followed &&
                          !found->second.is_amid_facts;
    return is_final ? &found->second.record.fact : nullptr;
}

}  // namespace

void Tenures::on(const Fact& fact, const Stamp& stamp) {
    if (stamp.node == no_node || (*context_.processes)[stamp.node].is_fenced) {
        return;
    }
    switch (fact.event) {
        case Event::real_gain:
            pages_.edit(fact.entity).departure.reset();
            begin(fact.entity, {fact.node, stamp, fact.name == cause::restore});
            break;
        case Event::real_lose:
            lose(fact, stamp);
            break;
        case Event::update:
        case Event::call_run:
        case Event::timer_fire:
            if (Tenure* const tenure = tenure_on(fact.node, fact.entity);
                tenure != nullptr && !tenure->end) {
                tenure->last = stamp;
            }
            break;
        case Event::node_pause:
        case Event::lease_expire:
            end_all_on(fact.node, nullptr, [&](Tenure& tenure) {
                tenure.end = tenure.last = stamp;
                tenure.ends_with_process = tenure.is_dormant = true;
            });
            break;
        case Event::node_wake:
            wake(fact.node, stamp);
            break;
        case Event::node_fence:
            end_all_on(fact.peer, std::make_shared<std::optional<Stamp>>(stamp),
                       [&](Tenure& tenure) { tenure.end = tenure.last = stamp; });
            break;
        case Event::server_shutdown:
            is_shutting_down_ = true;
            break;
        default:
            break;
    }
}

void Tenures::on_end(NodeId node, const Stamp& stamp, bool is_silent) {
    const Process& process = (*context_.processes)[node];
    end_all_on(node, process.obituary, [&](Tenure& tenure) {
        tenure.end = stamp;
        tenure.last = is_silent ? *process.last : stamp;
        tenure.ends_with_process = true;
    });
}

Tenures::Tenure* Tenures::tenure_on(NodeId node, EntityId entity) const {
    const auto* const found = find_by(pages_[entity].tenures, &Tenure::node, node);
    return found == nullptr ? nullptr : found->get();
}

void Tenures::begin(EntityId entity, Tenure tenure) {
    Page& page = pages_.edit(entity);
    tenure.last = tenure.start;
    const auto newer = std::make_shared<Tenure>(std::move(tenure));
    const Logs& logs = *context_.logs;
    const Fact* const rest = final_rest(logs);
    for (const std::shared_ptr<Tenure>& older : page.tenures) {
        // A restore is then the only sign of a death, unless that node lives to log the rest.
        if (newer->is_restored && !older->end && !logs.has(Event::death_declare) &&
            !logs.has(Event::node_crash) && (rest == nullptr || rest->node != older->node)) {
            (*context_.processes)[older->node].is_missing = true;
        }
        if (older->node == newer->node && !older->end) {
            settle(entity, {older, newer});
            older->end = newer->start;
            page.was_disputed = true;
        } else if (older->node != newer->node && logs.has(Event::real_gain) &&
                   !is_over_before(*older, *newer)) {
            page.was_disputed = true;
            if (page.disputes.size() < disputes_max) {
                page.disputes.push_back({older, newer});
            }
        }
    }
    std::erase_if(page.tenures, [&](const auto& older) { return older->node == newer->node; });
    page.tenures.push_back(newer);
}

void Tenures::lose(const Fact& fact, const Stamp& stamp) {
    if (tenure_on(fact.node, fact.entity) == nullptr) {
        begin(fact.entity, {.node = fact.node,
                            .start = (*context_.processes)[fact.node].first.value_or(stamp),
                            .is_inherited = true});
    }
    Tenure& tenure = *tenure_on(fact.node, fact.entity);
    tenure.is_dormant = false;
    if (tenure.end) {
        return;
    }
    tenure.end = tenure.last = stamp;
    settle_ended(fact.entity);
    const bool is_final =
        fact.name == cause::destroy || fact.name == "dropped" || fact.name == "deleted";
    if (!is_final && !is_held_elsewhere(fact.entity, fact.node)) {
        pages_.edit(fact.entity).departure = {stamp, fact.peer, properties::is_move(fact)};
    }
}

void Tenures::end_all_on(NodeId node, const Obituary& obituary,
                         const std::function<void(Tenure&)>& describe) {
    pages_.for_each([&](EntityId entity, const Page& /*page*/) {
        Tenure* const tenure = tenure_on(node, entity);
        if (tenure != nullptr && obituary && tenure->obituaries.size() < obituaries_max) {
            tenure->obituaries.push_back(obituary);
        }
        if (tenure != nullptr && !tenure->end) {
            describe(*tenure);
            settle_ended(entity);
        }
    });
}

void Tenures::wake(NodeId node, const Stamp& stamp) {
    const std::uint64_t crashed_at = (*context_.processes)[node].crashed_at;
    pages_.for_each([&](EntityId entity, const Page& /*page*/) {
        const Tenure* const tenure = tenure_on(node, entity);
        if (tenure != nullptr && tenure->is_dormant && tenure->end->position > crashed_at) {
            begin(entity, {node, stamp});
        }
    });
}

void Tenures::settle_ended(EntityId entity) {
    std::erase_if(pages_.edit(entity).disputes, [&](const Dispute& dispute) {
        if (!dispute.older->end || !dispute.newer->end) {
            return false;
        }
        settle(entity, dispute);
        return true;
    });
}

void Tenures::finish(bool is_at_rest) {
    pages_.for_each([&](EntityId entity, const Page& page) {
        for (const Dispute& dispute : page.disputes) {
            settle(entity, dispute);
        }
        if (page.departure) {
            doubt_departure(entity, *page.departure, is_at_rest);
        }
    });
}

void Tenures::forget(EntityId entity) {
    for (const Dispute& dispute : pages_[entity].disputes) {
        settle(entity, dispute);
    }
    pages_.edit(entity) = {};
}

bool Tenures::is_held_elsewhere(EntityId entity, NodeId node) const {
    return std::ranges::any_of(pages_[entity].tenures, [node](const auto& tenure) {
        return tenure->node != node && !tenure->end;
    });
}

bool Tenures::is_disputed(EntityId entity) const {
    return pages_[entity].was_disputed;
}

bool Tenures::is_over_before(const Tenure& tenure, const Tenure& other) const {
    if (!tenure.end || other.is_inherited) {
        return false;
    }
    const Stamp& end = *tenure.end;
    const Stamp& start = other.start;
    const bool is_reported = std::ranges::any_of(tenure.obituaries, [&](const Obituary& obituary) {
        return *obituary && context_.timing.precedes(**obituary, start);
    });
    // A process that ends or stands still tells nobody, so durations count for that and a restore.
    return context_.timing.precedes(end, start) || is_reported ||
           ((tenure.ends_with_process || other.is_restored) &&
            context_.clocks->is_earlier(end.node, end.t, start.node, start.t));
}

bool Tenures::lasts_until(const Tenure& tenure, const Tenure& other, EntityId entity) const {
    if (tenure.end) {
        return context_.timing.precedes(other.start, tenure.last);
    }
    // A real that its log never gives up stays, unless there is a sign that the log lacks its end.
    const Process& host = (*context_.processes)[tenure.node];
    const bool may_be_cut =
        !context_.timing.is_exact && (host.ends_early || (host.last_sent_entity == entity &&
                                                          final_rest(*context_.logs) == nullptr));
    // Later facts of its node may be those of a successor.
    const bool may_have_restarted = other.is_restored && !context_.logs->has(Event::node_start) &&
                                    !context_.logs->has(Event::death_declare);
    return context_.logs->is_whole() || (!host.is_missing && !may_be_cut) ||
           (tenure.node != other.node &&
            context_.timing.precedes(other.start, may_have_restarted ? tenure.last : *host.last));
}

void Tenures::settle(EntityId entity, const Dispute& dispute) const {
    const Tenure& older = *dispute.older;
    const Tenure& newer = *dispute.newer;
    if (is_over_before(older, newer) || is_over_before(newer, older)) {
        return;
    }
    // A tenure lasts beyond its own start, whatever becomes of its log.
    const bool is_proven =
        lasts_until(older, newer, entity) &&
        (context_.timing.precedes(older.start, newer.start) || lasts_until(newer, older, entity));
    const Names& names = *context_.names;
    Finding finding = finding_at(entity, newer.start);
    finding.violation.property = "single-real";
    finding.violation.clause = "two-reals";
    const std::string arrival =
        fmt::format("{} {} real on {} at {}", names.of(entity),
                    newer.is_inherited ? "was" : "became", names.of(newer.node), cite(newer.start));
    if (!is_proven) {
        finding.violation.message =
            fmt::format("{}, and may still have been real on {}.", arrival, names.of(older.node));
        finding.doubt = doubt_about(entity, dispute);
    } else {
        finding.violation.message = fmt::format(
            "{} while still real on {}, which held it from {} {}.", arrival, names.of(older.node),
            cite(older.start), older.end ? "until " + cite(*older.end) : "and had not given it up");
    }
    context_.file(std::move(finding));
}

std::string Tenures::doubt_about(EntityId entity, const Dispute& dispute) const {
    const Tenure& older = *dispute.older;
    const std::string& host = context_.names->of(older.node);
    const std::string_view by_clocks =
        context_.timing.skew ? "" : ", or give --max-skew if the clocks agree";
    if (!older.end && lasts_until(older, *dispute.newer, entity)) {
        return fmt::format(
            "Nothing orders the end of that real and the real.gain on {} at {}. Log send and "
            "receive for the message that hands it over{}.",
            host, cite(older.start), by_clocks);
    }
    if (!older.end) {
        return fmt::format(
            "The log of {0} stops at {1} with no end to its real. Supply the rest of it, or log "
            "node.crash for {0} when its process ends.",
            host, cite(*(*context_.processes)[older.node].last));
    }
    if (dispute.newer->is_inherited) {
        return fmt::format("The log of {} begins after its real.gain. Supply what came before.",
                           context_.names->of(dispute.newer->node));
    }
    if (older.ends_with_process) {
        return fmt::format(
            "Nothing orders that and the stop of {} at {}. Log a death.declare with reason daemon "
            "or a node.fence, and the messages that lead from there to the real.gain{}.",
            host, cite(*older.end), by_clocks);
    }
    return fmt::format(
        "Nothing orders that and the end of the real on {} at {}. Log send and receive for the "
        "message that hands it over, with real.lose before that send or under the same handler{}.",
        host, cite(*older.end), by_clocks);
}

void Tenures::doubt_departure(EntityId entity, const Departure& departure, bool is_at_rest) const {
    const auto has_failed = [&](NodeId node, std::uint64_t since) {
        return node != no_node && ((*context_.processes)[node].is_down ||
                                   (*context_.processes)[node].crashed_at > since);
    };
    const Stamp& stamp = departure.stamp;
    if ((is_at_rest && departure.is_move) || is_shutting_down_ ||
        has_failed(stamp.node, stamp.position) || has_failed(departure.to, stamp.position)) {
        return;
    }
    const Names& names = *context_.names;
    Finding finding = finding_at(entity, stamp);
    finding.violation.property = "entity-survival";
    finding.violation.clause = "lost-in-flight";
    finding.violation.message =
        fmt::format("The logs end in mid-move: {} left {} at {}, and is real nowhere.",
                    names.of(entity), names.of(stamp.node), cite(stamp));
    finding.doubt = fmt::format(
        "Supply the log of {} up to its real.gain, or log rest once nothing is in flight.{}",
        departure.to == no_node ? "the destination" : names.of(departure.to),
        departure.is_move ? "" : " If it was destroyed, give real.lose the cause destroy.");
    context_.file(std::move(finding));
}

std::string Tenures::cite(const Stamp& stamp) const {
    return fmt::format("{} ({})", sim::format_time(stamp.t),
                       context_.logs->place_of(stamp.file, stamp.line));
}

Finding Tenures::finding_at(EntityId entity, const Stamp& stamp) const {
    return {.violation = {.node = stamp.node, .t = stamp.t},
            .entity = context_.names->of(entity),
            .place = context_.logs->place_of(stamp.file, stamp.line),
            .position = stamp.position};
}

}  // namespace ghostsim::check
