#include <algorithm>
#include <chrono>

#include <ghostsim/model/lists.hpp>
#include <ghostsim/scenarios/run/migration_log.hpp>

namespace ghostsim::scenarios {
namespace {

// RH-22
constexpr Duration alert_window = std::chrono::seconds(60);
constexpr std::uint64_t failure_percent_max = 2;
constexpr std::uint64_t p99_ms_max = 1500;
constexpr std::uint64_t soft_percent_min = 90;

bool is_by_move(const Fact& fact) {
    return fact.name == cause::offload || fact.name == cause::teleport;
}

}  // namespace

MigrationLog::Attempt* MigrationLog::Traveller::attempt_on(NodeId node) {
    const auto own = std::ranges::find(open.rbegin(), open.rend(), node, &Attempt::source);
    if (own != open.rend()) {
        return &*own;
    }
    return open.empty() ? nullptr : &open.back();
}

void MigrationLog::on(const Fact& fact) {
    if (fact.entity != no_entity && fenced_.contains(fact.node)) {
        return;
    }
    switch (fact.event) {
        case Event::node_fence:
            fenced_.insert(fact.peer);
            break;
        case Event::node_start:
            fenced_.erase(fact.node);
            break;
        case Event::migration_begin:
            is_announced_ = true;
            open_attempt(fact);
            break;
        case Event::real_lose:
            on_lose(fact);
            break;
        case Event::migration_snapshot:
            on_snapshot(fact);
            break;
        case Event::real_gain:
            on_gain(fact);
            break;
        case Event::migration_end:
            on_end(fact);
            break;
        case Event::preload_begin:
        case Event::preload_done:
            on_preload(fact);
            break;
        case Event::call_send:
        case Event::call_run:
        case Event::call_refuse:
            calls_.on(fact);
            break;
        case Event::alert:
            totals_.alerts.load += fact.name == reason::load ? 1 : 0;
            totals_.alerts.late_message += fact.name == reason::late_message ? 1 : 0;
            break;
        default:
            break;
    }
}

MigrationLog::Attempt& MigrationLog::open_attempt(const Fact& fact) {
    ++totals_.attempts;
    return travellers_[fact.entity].open.emplace_back(
        Attempt{.id = fact.id, .source = fact.node, .began = fact.t});
}

void MigrationLog::on_lose(const Fact& fact) {
    if (!is_by_move(fact)) {
        return;
    }
    if (!is_announced_) {
        open_attempt(fact).frozen = fact.t;
        on_snapshot(fact);
    } else if (Attempt* attempt = travellers_[fact.entity].attempt_on(fact.node)) {
        attempt->frozen = attempt->frozen.value_or(fact.t);
    }
}

void MigrationLog::on_snapshot(const Fact& fact) {
    totals_.snapshot_bytes.add(fact.bytes);
    if (Attempt* attempt = travellers_[fact.entity].attempt_on(fact.node)) {
        attempt->snapshot_sent = attempt->snapshot_sent.value_or(fact.t);
    }
}

void MigrationLog::on_gain(const Fact& fact) {
    Traveller& traveller = travellers_[fact.entity];
    if (fact.name == cause::restore) {
        traveller.undone.resize(traveller.open.size());
        std::ranges::transform(traveller.open, traveller.undone.begin(), &Attempt::id);
        end_all(traveller, Ending::hard_rollback, fact.t);
    } else if (!is_announced_ && !traveller.open.empty()) {
        // An entity that is created anew never arrived.
        const Ending otherwise = fact.name == cause::bounce ? Ending::soft_rollback : Ending::never;
        end(traveller.open.back(), is_by_move(fact) ? Ending::success : otherwise, fact.t);
        traveller.open.pop_back();
    }
}

void MigrationLog::on_end(const Fact& fact) {
    if (fact.name == reason::hard_rollback) {
        on_hard_end(fact);
        return;
    }
    std::vector<Attempt>& open = travellers_[fact.entity].open;
    if (const auto found = std::ranges::find(open, fact.id, &Attempt::id); found != open.end()) {
        end(*found, fact.name == reason::done ? Ending::success : Ending::soft_rollback, fact.t);
        open.erase(found);
    }
}

// It may come before or after its restore, and need not name an attempt.
void MigrationLog::on_hard_end(const Fact& fact) {
    Traveller& traveller = travellers_[fact.entity];
    const std::vector<std::uint64_t> undone = std::exchange(traveller.undone, {});
    if (traveller.open.empty()) {
        totals_.hard_rollbacks += undone.empty() ? 1 : 0;
    } else if (!contains(undone, fact.id)) {
        end_all(traveller, Ending::hard_rollback, fact.t);
    }
}

void MigrationLog::on_preload(const Fact& fact) {
    const std::pair key{fact.entity, fact.id};
    if (fact.event == Event::preload_begin) {
        preloads_.emplace(key, fact.t);
    } else if (const auto begun = preloads_.extract(key)) {
        totals_.preload_ms.add(in_ms(fact.t - begun.mapped()));
    }
}

void MigrationLog::end_all(Traveller& traveller, Ending ending, Time now) {
    for (const Attempt& attempt : traveller.open) {
        end(attempt, ending, now);
    }
    traveller.open.clear();
}

void MigrationLog::end(const Attempt& attempt, Ending ending, Time now) {
    Window& window = windows_[{attempt.source, (now - start_) / alert_window}];
    ++window.ended;
    if (ending == Ending::success) {
        ++totals_.successes;
    } else {
        ++totals_.failures;
        ++window.failures;
    }
    if (ending == Ending::never) {
        return;
    }
    if (ending == Ending::soft_rollback) {
        ++totals_.soft_rollbacks;
        ++window.soft_rollbacks;
    }
    totals_.hard_rollbacks += ending == Ending::hard_rollback ? 1 : 0;
    totals_.duration_ms.add(in_ms(now - attempt.began));
    window.duration_ms.add(in_ms(now - attempt.began));
    if (attempt.frozen) {
        totals_.freeze_ms.add(in_ms(now - *attempt.frozen));
    }
    if (attempt.snapshot_sent) {
        totals_.confirm_wait_ms.add(in_ms(now - *attempt.snapshot_sent));
    }
}

void MigrationLog::close(Time now) {
    for (auto& [entity, traveller] : travellers_) {
        end_all(traveller, Ending::never, now);
    }
}

Migrations MigrationLog::migrations() const {
    Migrations result = totals_;
    result.calls = calls_.counts();
    Alerts& alerts = result.alerts;
    for (const auto& [key, window] : windows_) {
        alerts.failure_rate += window.failures * 100 > window.ended * failure_percent_max ? 1 : 0;
        alerts.slow += window.duration_ms.percentile(99) > p99_ms_max ? 1 : 0;
        alerts.hard_rollbacks +=
            window.soft_rollbacks * 100 < window.failures * soft_percent_min ? 1 : 0;
    }
    return result;
}

}  // namespace ghostsim::scenarios
