#include <algorithm>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include <ghostsim/model/lists.hpp>
#include <ghostsim/properties/client_view.hpp>
#include <ghostsim/properties/log_words.hpp>

namespace ghostsim::properties {

void ClientView::on(const Fact& fact, const Census& census, const Report& report) {
    switch (fact.event) {
        case Event::client_login:
        case Event::client_logout:
        case Event::view_reset:
            on_session(fact, census);
            break;
        case Event::view_enter:
        case Event::view_create:
        case Event::view_leave:
            on_handshake(fact, report);
            break;
        case Event::property_copy:
        case Event::view_move:
        case Event::view_call:
        case Event::input_send:
            on_news(fact, report);
            break;
        case Event::base_reset:
        case Event::witness_range:
        case Event::witness_stop:
        case Event::witness_rule:
        case Event::witness_update:
            on_witness(fact, report);
            break;
        case Event::history_trim:
        case Event::discard:
            on_mishap(fact);
            break;
        case Event::offload_disable:
            terms_.offloads = false;
            break;
        case Event::call_send:
            on_broadcast(fact, census);
            break;
        case Event::real_gain:
        case Event::real_lose:
        case Event::ghost_create:
            on_copy_of_entity(fact, census);
            break;
        default:
            check_pictures(pictures_, terms_, fact.t, census, report);
            break;
    }
}

void ClientView::on_session(const Fact& fact, const Census& census) {
    ClientPicture& picture = pictures_[fact.entity];
    std::vector<ClientPicture::Value> kept = std::move(picture.held[fact.entity].values);
    std::erase_if(kept, [&](const ClientPicture::Value& value) {
        const DefinedProperty* defined = census.definition_of(fact.entity).property(value.name);
        return fact.event != Event::view_reset || defined == nullptr || !defined->is_on_base;
    });
    picture.held = {{fact.entity, {.values = std::move(kept)}}};
    picture.client = fact.event == Event::client_logout ? no_node : fact.node;
}

// WINV-1, WINV-2
void ClientView::on_handshake(const Fact& fact, const Report& report) {
    auto& held = pictures_[fact.other].held;
    const auto known = held.find(fact.entity);
    const auto complain = [&](std::string_view clause, std::string_view what,
                              std::string_view why) {
        report.violation(clause, fact, "The client of {} was told to {} {} at {}, {}.", fact.other,
                         what, fact.entity, fact.t, why);
    };
    if (fact.event == Event::view_create) {
        if (known == held.end()) {
            complain("create-without-enter", "create", "without having been told of it");
        } else if (known->second.is_created) {
            complain("second-create", "create", "but had it already");
        }
        held[fact.entity].is_created = true;
        held[fact.entity].at = fact.at;
    } else if (fact.entity == fact.other) {
        complain("own-player", fact.event == Event::view_enter ? "expect" : "drop",
                 "but that is its own player");
    } else if (fact.event == Event::view_enter) {
        const ClientPicture::Held entered{.trims_before = terms_.mishaps_of(fact.entity).trims};
        if (!held.try_emplace(fact.entity, entered).second) {
            complain("second-enter", "expect", "but had it already");
        }
    } else if (held.erase(fact.entity) == 0) {
        complain("leave-without-enter", "drop", "without having been told of it");
    }
}

void ClientView::on_news(const Fact& fact, const Report& report) {
    if (fact.event == Event::property_copy && fact.route != place::client) {
        return;
    }
    const EntityId viewer = fact.event == Event::input_send ? fact.entity : fact.other;
    auto& all_held = pictures_[viewer].held;
    const auto known = all_held.find(fact.entity);
    if (known == all_held.end() || (!known->second.is_created && fact.entity != viewer)) {
        report.violation("news-before-create", fact,
                         "The client of {} got news of {} at {}, but had not created it.", viewer,
                         fact.entity, fact.t);
        return;
    }
    ClientPicture::Held& held = known->second;
    if (fact.event == Event::view_call) {
        erase_one(held.owed_calls, fact.id);
    }
    if (fact.event == Event::property_copy) {
        ensure_entry(held.values, &ClientPicture::Value::name, fact.name).state = fact.state;
    } else if (fact.event != Event::view_call) {
        held.at = fact.at;
        if (const std::int64_t last = std::exchange(held.version, fact.version);
            fact.version != no_version && fact.version < last) {
            report.violation("regressed", fact,
                             "The client of {} went back to an older state of {} at {}.", viewer,
                             fact.entity, fact.t);
        }
    } else if (const std::uint64_t last = std::exchange(held.last_call, fact.id);
               fact.id <= last &&
               fact.id > std::max(repeatable_[viewer], repeatable_[fact.entity])) {
        report.violation("event-repeated", fact,
                         "The client of {} ran call {} ({}) of {} at {}, after call {}, though "
                         "neither entity had moved since it was made.",
                         viewer, fact.id, fact.name, fact.entity, fact.t, last);
    }
}

void ClientView::on_broadcast(const Fact& fact, const Census& census) {
    if (fact.route != route::broadcast) {
        return;
    }
    last_broadcast_ = fact.id;
    const DefinedMethod* method =
        find_by(census.definition_of(fact.entity).methods, &DefinedMethod::name, fact.name);
    if (method != nullptr && method->may_be_skipped) {
        return;
    }
    for (auto& [viewer, picture] : pictures_) {
        const auto held = picture.held.find(fact.entity);
        if (viewer != fact.entity && held != picture.held.end() && held->second.is_created) {
            held->second.owed_calls.push_back(fact.id);
        }
    }
}

void ClientView::on_mishap(const Fact& fact) {
    if (!terms_.terms.allows_stuck_views) {
        return;
    }
    if (fact.event == Event::history_trim) {
        ++terms_.mishaps[fact.entity].trims;
    } else if (fact.event == Event::real_gain) {
        terms_.mishaps[fact.entity].was_created_again = true;
    } else if (fact.name == message::request_entity_update) {
        terms_.mishaps[fact.entity].had_request_ignored = true;
    }
}

void ClientView::on_witness(const Fact& fact, const Report& report) {
    if (fact.event == Event::base_reset && !pictures_.contains(fact.entity)) {
        return;
    }
    ClientPicture& picture =
        pictures_[fact.event == Event::witness_rule ? fact.other : fact.entity];
    if (fact.event == Event::witness_range) {
        picture.radius = fact.range;
        picture.is_by_grid = fact.route == flags::grid;
    } else if (fact.event == Event::witness_stop || fact.event == Event::base_reset) {
        picture = {.client = picture.client, .held = std::move(picture.held)};
    } else if (fact.event == Event::witness_rule) {
        picture.rules[fact.entity] = fact.route;
        std::erase_if(picture.rules, [](const auto& rule) { return rule.second == flags::none; });
    } else if (!fact.awaiting.empty() && fact.t < fact.due) {
        // AOI-14
        report.violation("ran-early", fact,
                         "The Witness of {} ran on {} at {}, but should have waited until {} for "
                         "{} to complete the tick.",
                         fact.entity, fact.node, fact.t, fact.due, fact.awaiting.front());
    } else if (picture.lavish_update != 0 && fact.id == picture.lavish_update + 1) {
        // AOI-15
        report.violation("overspent", fact,
                         "The Witness of {} on {} sent {} bytes at {}, though its last update had "
                         "spent this one's budget too.",
                         fact.entity, fact.node, std::uint64_t{fact.bytes}, fact.t);
    } else {
        picture.lavish_update = fact.budget > 0 && fact.bytes / 2 >= fact.budget ? fact.id : 0;
    }
}

void ClientView::on_copy_of_entity(const Fact& fact, const Census& census) {
    if (pictures_.empty()) {
        return;
    }
    if (last_broadcast_ != 0) {
        repeatable_[fact.entity] = last_broadcast_;
    }
    if (fact.event == Event::real_gain && !is_move(fact) &&
        census[fact.entity].life != Life::unborn) {
        on_mishap(fact);
    }
    ClientPicture* own = pictures_.find(fact.entity);
    // A real that went with its process took its Witness along, unreported.
    if (fact.event != Event::ghost_create && own != nullptr &&
        (fact.event == Event::real_lose || !is_move(fact))) {
        own->lavish_update = 0;
        if (!is_move(fact)) {
            own->radius.reset();
            own->rules.clear();
        }
    }
}

}  // namespace ghostsim::properties
