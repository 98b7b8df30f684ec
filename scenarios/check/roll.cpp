#include <algorithm>
#include <ranges>

#include <ghostsim/model/lists.hpp>
#include <ghostsim/properties/log_words.hpp>
#include <ghostsim/scenarios/check/roll.hpp>

namespace ghostsim::check {
namespace {

constexpr std::size_t recent_runs_max = 64;
/// Numbers that people might know are kept where they can be, and hashes are not.
constexpr std::uint64_t kept_number_max = std::uint64_t{1} << 48U;
/// So many entities that are gone stay on the roll, for what may still come.
constexpr std::size_t departed_max = 1024;

bool is_gone(const Dossier& dossier) {
    return dossier.parting_cause == cause::destroy && dossier.ghosts.empty() &&
           dossier.viewers <= 0 && !dossier.has_base && !dossier.has_route &&
           !dossier.has_lasting_books;
}

bool is_known_cause(const Fact& fact) {
    return properties::is_move(fact) || fact.name == cause::create || fact.name == cause::restore ||
           fact.name == cause::destroy || fact.name == "dropped" || fact.name == "deleted";
}

}  // namespace

void CallNumbers::renumber(Fact& fact) {
    if (fact.event == Event::call_send) {
        fact.id = pending_.emplace(fact.id, next_number(fact.id))->second;
        return;
    }
    const bool is_run = fact.event == Event::call_run || fact.event == Event::call_refuse;
    const auto sent = pending_.lower_bound(fact.id);
    const bool is_pending = sent != pending_.end() && sent->first == fact.id;
    if (const Renumbered* run = recent_run_of(fact.id); run != nullptr && !is_pending) {
        fact.id = run->second;
    } else if (!is_run) {
        fact.id = is_pending ? sent->second : fact.id;
    } else {
        if (recent_runs_.size() == recent_runs_max) {
            recent_runs_.erase(recent_runs_.begin());
        }
        recent_runs_.emplace_back(fact.id, is_pending ? sent->second : next_number(fact.id));
        fact.id = recent_runs_.back().second;
        if (is_pending) {
            pending_.erase(sent);
        } else {
            // Without its sending it has no place in any order.
            fact.route = {};
        }
    }
}

bool CallNumbers::knows(std::uint64_t id) const {
    return pending_.contains(id) || recent_run_of(id) != nullptr;
}

std::uint64_t CallNumbers::next_number(std::uint64_t id) {
    last_number_ = id > last_number_ && id <= kept_number_max ? id : last_number_ + 1;
    return last_number_;
}

const CallNumbers::Renumbered* CallNumbers::recent_run_of(std::uint64_t id) const {
    const std::ranges::reverse_view latest_first(recent_runs_);
    return find_by(latest_first, &Renumbered::first, id);
}

Roll::Roll(const Logs& logs)
    : logs_(&logs), names_{logs.lexicon().nodes.names(), {}, logs.lexicon().spaces.names()} {}

EntityId Roll::find(const std::optional<std::string>& name) const {
    const auto found = name ? ids_.find(*name) : ids_.end();
    return found == ids_.end() ? no_entity : found->second;
}

EntityId Roll::id_of(const std::optional<std::string>& name) {
    if (const EntityId known = find(name); known != no_entity || !name) {
        return known;
    }
    if (free_ids_.empty()) {
        free_ids_.push_back(id_at<EntityId>(dossiers_.size()));
        dossiers_.emplace_back();
        names_.entities.emplace_back();
    }
    const EntityId id = free_ids_.back();
    free_ids_.pop_back();
    names_.entities[index_of(id)] = *name;
    ids_.emplace(*name, id);
    return id;
}

Fact Roll::enter(const Record& record) {
    Fact fact = record.fact;
    fact.entity = id_of(record.entity);
    fact.other = id_of(record.other);
    if (fact.other != no_entity && fact.event != Event::callback) {
        (*this)[fact.other].has_lasting_books = true;
    }
    if (fact.entity == no_entity) {
        return fact;
    }
    Dossier& dossier = (*this)[fact.entity];
    if (fact.node != no_node && !contains(dossier.nodes, fact.node)) {
        dossier.nodes.push_back(fact.node);
    }
    constexpr properties::EventSet about_calls{Event::call_send, Event::call_run,
                                               Event::call_refuse, Event::forward, Event::discard};
    if (about_calls.contains(fact.event) && fact.id != 0 && fact.route != route::broadcast) {
        dossier.calls.renumber(fact);
    }
    note_life(fact, dossier);
    note_ties(fact, dossier);
    if (!dossier.is_queued && is_gone(dossier)) {
        dossier.is_queued = true;
        departed_.push_back(fact.entity);
    }
    return fact;
}

void Roll::note_life(Fact& fact, Dossier& dossier) const {
    if (fact.event == Event::real_gain) {
        const Fact parting{.name = dossier.parting_cause.value_or("")};
        if (!is_known_cause(fact) && (fact.peer != no_node || properties::is_move(parting))) {
            fact.name = cause::offload;
        }
        dossier.is_born =
            dossier.is_born || (!properties::is_move(fact) && fact.name != cause::restore);
        dossier.parting_cause.reset();
        dossier.is_asked_for = false;
        erase_one(dossier.ghosts, fact.node);
    } else if (fact.event == Event::real_lose) {
        if (!is_known_cause(fact) && fact.peer != no_node) {
            fact.name = cause::offload;
        }
        dossier.parting_cause = is_known_cause(fact) ? fact.name : "";
    } else if (fact.event == Event::ghost_delete) {
        erase_one(dossier.ghosts, fact.node);
    }
    const bool leaves_ghost = fact.event == Event::ghost_create ||
                              (fact.event == Event::real_lose && properties::is_move(fact));
    if (leaves_ghost && logs_->has(Event::ghost_delete) && !contains(dossier.ghosts, fact.node)) {
        dossier.ghosts.push_back(fact.node);
    }
    if (fact.event == Event::real_gain || fact.event == Event::real_lose ||
        fact.event == Event::update) {
        dossier.version_max = std::max(dossier.version_max, fact.version);
        dossier.has_lived = true;
    }
}

void Roll::note_ties(const Fact& fact, Dossier& dossier) {
    switch (fact.event) {
        case Event::base_create:
        case Event::base_arrive:
            dossier.is_born =
                dossier.is_born || (dossier.nodes.size() == 1 && fact.name != reason::offload &&
                                    fact.name != reason::restore);
            dossier.has_base = true;
            dossier.is_asked_for = dossier.is_asked_for || fact.event == Event::base_create;
            break;
        case Event::call_run:
            dossier.has_lived = true;
            break;
        case Event::base_destroy:
            dossier.has_base = dossier.has_route = false;
            break;
        case Event::base_route:
            dossier.has_route = fact.peer != no_node;
            break;
        case Event::view_enter:
        case Event::view_leave:
            dossier.viewers += fact.event == Event::view_enter ? 1 : -1;
            break;
        case Event::client_login:
        case Event::db_save:
        case Event::asset_open:
            dossier.has_lasting_books = true;
            break;
        default:
            break;
    }
}

std::optional<EntityId> Roll::strike_one() {
    while (departed_.size() > departed_max) {
        const EntityId id = departed_.front();
        departed_.pop_front();
        Dossier& dossier = (*this)[id];
        dossier.is_queued = false;
        if (is_gone(dossier)) {
            dossier = {};
            ids_.erase(names_.of(id));
            free_ids_.push_back(id);
            return id;
        }
    }
    return std::nullopt;
}

bool Roll::is_unfounded(const Record& record, std::span<const Record> step) const {
    const Fact& fact = record.fact;
    const auto step_has = [&](Event event) {
        return std::ranges::any_of(step, [&](const Record& other) {
            return other.fact.event == event && other.entity == record.entity;
        });
    };
    const auto dossier = [&]() -> const Dossier& {
        static const Dossier blank;
        const EntityId id = find(record.entity);
        return id == no_entity ? blank : (*this)[id];
    };
    switch (fact.event) {
        case Event::real_gain:
            return fact.name == cause::create
                       ? logs_->has(Event::base_create) && !dossier().is_asked_for
                       : properties::is_move(fact) && !dossier().has_lived;
        case Event::call_send:
            return logs_->has(Event::real_gain) && !dossier().has_lived &&
                   !step_has(Event::real_gain);
        case Event::call_run:
            return fact.id != 0 && logs_->has(Event::call_send, "id") &&
                   !dossier().calls.knows(fact.id) && !step_has(Event::call_send);
        case Event::ghost_create:
        case Event::ghost_update:
            return logs_->has(Event::update, "version") && fact.version > dossier().version_max &&
                   !step_has(Event::update);
        default:
            return false;
    }
}

}  // namespace ghostsim::check
