#include <algorithm>
#include <array>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ghostsim/model/lists.hpp>
#include <ghostsim/scenarios/check/clauses.hpp>

namespace ghostsim::check {
namespace {

constexpr int birth = Clauses::from_birth;
constexpr int local = Clauses::local;
constexpr int one_clock = Clauses::one_clock;

// clang-format off
constexpr auto clause_table = std::to_array<Clauses>({
    {"single-real", "two-reals", "real.gain"},
    {"single-real", "ran-on-copy", "real.gain call.run", local},
    {"single-real", "woke-with-real", "real.gain node.pause|lease.expire"},
    {"single-real", "outlived-fence", "node.fence"},
    {"subsequence-order", "real-skips-version", "update:version"},
    {"subsequence-order", "real-from-old-version", "real.gain:version"},
    {"subsequence-order", "real-from-wrong-state", "real.gain:state"},
    {"subsequence-order", "real-without-ghost", "real.gain ghost.create", birth},
    {"subsequence-order", "created-over-copy", "ghost.create", local},
    {"subsequence-order", "update-without-ghost", "ghost.create ghost.update real.gain", birth},
    {"subsequence-order", "update-out-of-order", "ghost.update:version", local},
    {"subsequence-order", "update-from-wrong-owner ghost-ahead-of-real", "update:version ghost.create:version|ghost.update:version", birth},
    {"subsequence-order", "ghost-with-wrong-state", "update:state|real.gain:state ghost.create:state|ghost.update:state"},
    {"subsequence-order", "deleted-unasked", "haunt.remove|haunt.add ghost.delete", birth},
    {"subsequence-order", "deleted-at-wrong-version", "haunt.remove ghost.delete update:version", birth},
    {"cell-deletion", "not-removed", "cell.add cell.delete", local},
    {"cell-deletion", "not-acknowledged", "cell.remove cell.delete", local},
    {"cell-deletion", "not-empty", "cell.delete real.gain|ghost.create", local},
    {"cell-deletion", "entered-deleted", "cell.add cell.delete real.gain", local},
    {"cell-deletion", "deferred-left", "cell.delete deferred.add", local},
    {"cell-deletion", "message-inbound", "cell.delete send receive"},
    {"cell-deletion", "onload-stored", "cell.delete ghost.store"},
    {"cell-deletion", "never-emptied never-acknowledged never-deleted", "cell.remove|cell.retire rest"},
    {"entity-survival", "revived", "real.gain real.lose"},
    {"entity-survival", "rolled-back", "real.gain node.crash"},
    {"entity-survival", "lost-in-flight lost-in-place", "real.gain rest"},
    {"entity-survival", "creation-unanswered", "base.create real.gain callback rest"},
    {"entity-survival", "never-destroyed", "base.doom real.gain rest"},
    {"entity-survival", "all-declared-dead", "death.declare:awaiting"},
    {"entity-survival", "needless-shutdown", "server.shutdown death.declare"},
    {"entity-survival", "space-gone-unused", "space.shutdown", birth},
    {"ghost-convergence", "unknown-ghost", "ghost.create haunt.add rest", birth},
    {"ghost-convergence", "missing-ghost", "ghost.create haunt.add rest", birth},
    {"ghost-convergence", "stale-version wrong-state", "ghost.create:version update:version|real.lose:version rest"},
    {"ghost-convergence", "ghost-of-destroyed", "ghost.create real.lose rest"},
    {"ghost-convergence", "ghost-in-empty-world", "ghost.create drained"},
    {"ghost-convergence", "leaked-buffer", "ghost.store drained"},
    {"base-route", "stale-route route-to-destroyed orphan", "base.route real.gain rest"},
    {"base-route", "no-route", "base.route real.gain rest", birth},
    {"call-once", "ran-twice", "call.run:id", local},
    {"call-once", "never-ran met-expired-route", "call.send:id rest"},
    {"call-order", "overtaken", "call.send:id call.run:route"},
    {"callback-order", "omitted misplaced", "callback real.gain", birth | local},
    {"callback-order", "late-reply", "request.send request.reply real.gain"},
    {"state-preserved", "private-state-changed", "real.gain:private_state real.lose:private_state"},
    {"state-preserved", "not-as-backed-up", "backup.keep backup.load"},
    {"state-preserved", "timer-not-armed", "timer.add timer.fire", birth},
    {"state-preserved", "timer-early", "timer.add:due timer.fire", one_clock},
    {"state-preserved", "timer-lost", "timer.add:due rest", one_clock},
    {"engine-assertion", "assertion", "assertion", local},
    {"progress", "no-rest", "deadline", local},
    {"progress", "move-unfinished", "real.gain rest"},
    {"client-view", "create-without-enter leave-without-enter news-before-create", "client.login view.create|view.leave", birth | local},
    {"client-view", "second-enter second-create own-player regressed", "client.login view.create|view.enter", local},
    {"client-view", "event-repeated", "view.call call.send real.gain"},
    {"client-view", "ran-early overspent", "witness.update", local},
    {"client-view", "no-cell-player orphan-witness never-created lingers unseen wrong-position stale-value call-lost", "client.login witness.range view.create real.gain rest", birth},
    {"data-domains", "on-real on-ghost on-own-client on-other-client in-row", "property.declare property.copy", local},
    {"exposed-only", "unexposed foreign-caller refused", "method.declare call.run|call.refuse", birth | local},
    {"riders-together", "vehicle-destroyed other-space apart left-behind", "vehicle.board real.gain rest"},
    {"persistence", "not-stored overwritten lost", "property.declare property.copy db.save db.ack", Clauses::one_fault},
    {"base-survival", "two-bases woke-with-base revived", "base.arrive"},
    {"base-survival", "base-state-changed", "base.arrive:state base.leave|base.backup", birth},
    {"base-survival", "base-lost backup-of-destroyed", "base.arrive rest"},
    {"assets-conserved", "duplicated lost overdrawn", "asset.open asset.move", local},
    {"one-handoff", "handed-back", "migration.begin real.gain"},
    {"streaming", "out-of-turn too-many-loads too-many-merges detail-first wrong-reference thrashing unpinned done-early", "section.declare section.change", birth | local},
    {"streaming", "done-for-another", "preload.done preload.accept", birth},
    {"streaming", "never-loaded", "section.view section.change rest", birth},
});

struct Pair {
    Event first;
    Event second;
    /// The properties and clauses that it bears on, between spaces, or empty for all.
    std::string_view concerns;
};

constexpr auto event_pairs = std::to_array<Pair>({
    {Event::real_gain, Event::real_lose, ""},
    {Event::ghost_create, Event::ghost_delete, "subsequence-order ghost-convergence cell-deletion callback-order"},
    {Event::ghost_create, Event::ghost_update, "subsequence-order ghost-convergence"},
    {Event::haunt_add, Event::haunt_remove, "subsequence-order ghost-convergence"},
    {Event::ghost_store, Event::ghost_play, "cell-deletion leaked-buffer"},
    {Event::cell_remove, Event::cell_ack, "cell-deletion"},
    {Event::cell_remove, Event::cell_delete, "cell-deletion"},
    {Event::cell_delete, Event::cell_remove, "cell-deletion"},
    {Event::deferred_add, Event::deferred_run, "cell-deletion"},
    {Event::call_send, Event::call_run, "call-once"},
    {Event::timer_add, Event::timer_fire, "state-preserved"},
    {Event::base_arrive, Event::base_leave, "base-survival"},
    {Event::view_create, Event::view_enter, "client-view"},
    {Event::view_create, Event::view_leave, "client-view"},
    {Event::view_create, Event::view_move, "client-view"},
    {Event::view_create, Event::update, "client-view"},
    {Event::view_create, Event::property_copy, "client-view"},
});
// clang-format on

/// So many of one event with none of its counterpart are no coincidence.
constexpr std::uint64_t unpaired_min = 20;

std::vector<std::string_view> parts_of(std::string_view text, char separator) {
    std::vector<std::string_view> parts;
    while (!text.empty()) {
        parts.push_back(text.substr(0, text.find(separator)));
        text.remove_prefix(std::min(text.size(), parts.back().size() + 1));
    }
    return parts;
}

bool is_met(std::string_view need, const Logs& logs) {
    const std::vector<std::string_view> parts = parts_of(need, ':');
    const Event event = event_named(parts.front()).value();
    if (event == Event::rest) {
        return !logs.conclusions().empty();
    }
    return parts.size() == 1 ? logs.has(event) : logs.has(event, parts.back());
}

}  // namespace

std::vector<std::string_view> Clauses::listed() const {
    return parts_of(names, ' ');
}

std::vector<std::string> Clauses::lacking_in(const Logs& logs) const {
    std::vector<std::string> lacking;
    for (const std::string_view need : parts_of(needs, ' ')) {
        const std::vector<std::string_view> ways = parts_of(need, '|');
        if (std::ranges::none_of(ways, [&](std::string_view way) { return is_met(way, logs); })) {
            lacking.push_back(fmt::format("{}", fmt::join(parts_of(ways.front(), ':'), " with ")));
        }
    }
    return lacking;
}

std::optional<Event> left_out_event(const Violation& violation, const Logs& logs) {
    for (const Pair& pair : event_pairs) {
        const std::vector<std::string_view> concerns = parts_of(pair.concerns, ' ');
        if (!logs.is_whole() && !logs.has(pair.second) &&
            logs.count_of(pair.first) >= (logs.lacks_lines() ? 1 : unpaired_min) &&
            (concerns.empty() || contains(concerns, std::string_view(violation.property)) ||
             contains(concerns, violation.clause))) {
            return pair.second;
        }
    }
    return std::nullopt;
}

std::span<const Clauses> all_clauses() {
    return clause_table;
}

const Clauses* clauses_with(std::string_view property, std::string_view clause) {
    const auto* const found = std::ranges::find_if(clause_table, [&](const Clauses& clauses) {
        return clauses.property == property && contains(clauses.listed(), clause);
    });
    return found == clause_table.end() ? nullptr : found;
}

}  // namespace ghostsim::check
