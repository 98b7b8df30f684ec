#include <algorithm>

#include <ghostsim/model/lists.hpp>
#include <ghostsim/properties/call_once.hpp>
#include <ghostsim/properties/log_words.hpp>

namespace ghostsim::properties {

void CallOnce::Page::remember(Remembered call) {
    ensure_entry(remembered, &Remembered::id, call.id) = call;
    if (remembered.size() > remembered_max) {
        forgotten_id = std::max(forgotten_id, remembered.front().id);
        remembered.erase(remembered.begin());
    }
}

template <class Test>
void CallOnce::Page::release_if(const Test& is_released) {
    for (const Call& call : owed) {
        if (is_released(call)) {
            remember({.id = call.id});
        }
    }
    erase_where(owed, is_released);
}

void CallOnce::Page::add_carriers(std::initializer_list<NodeId> nodes) {
    for (const NodeId node : nodes) {
        if (node != no_node) {
            insert_once(carriers, node);
        }
    }
}

void CallOnce::Page::release(Promise promise) {
    release_if([&](const Call& call) { return call.promise == promise; });
}

void CallOnce::on(const Fact& fact, const Census& census, const Report& report) {
    switch (fact.event) {
        case Event::call_send:
            on_send(fact, census);
            break;
        case Event::send:
        case Event::forward:
            on_hop(fact);
            break;
        case Event::call_run:
        case Event::call_refuse:
            on_run(fact, report);
            break;
        case Event::real_gain:
            on_gain(fact);
            break;
        case Event::real_lose:
            if (fact.name == cause::destroy) {
                pages_.edit(fact.entity).release(Promise::real_lives);
                pages_.edit(fact.entity).release(Promise::route_lasts);
                pages_.edit(fact.entity).release(Promise::client_and_real_stay);
            }
            break;
        case Event::client_login:
        case Event::client_logout:
        case Event::view_create:
        case Event::view_reset:
            on_client(fact);
            break;
        case Event::base_destroy:
        case Event::db_load:
            pages_.edit(fact.entity).release(Promise::base_lives);
            pages_.edit(fact.entity).is_base_destroyed = fact.event == Event::base_destroy;
            break;
        case Event::route_expire:
            insert_once(pages_.edit(fact.entity).without_route, fact.node);
            break;
        case Event::discard:
            on_discard(fact, census);
            break;
        case Event::node_crash:
        case Event::death_notice:
            on_death(fact, census);
            break;
        case Event::base_arrive:
            if (fact.name == reason::restore ||
                (fact.name == reason::create && census[fact.entity].base.is_gone())) {
                pages_.edit(fact.entity).release_if([](const Call&) { return true; });
            }
            pages_.edit(fact.entity).is_base_destroyed = false;
            break;
        case Event::base_reset:
            pages_.edit(fact.entity).release_if([](const Call& call) { return call.needs_real; });
            break;
        case Event::callback:
            if (fact.name == callback::on_create_cell_failure) {
                pages_.edit(fact.entity).release(Promise::creation_succeeds);
            }
            break;
        default:
            check_at_rest(fact.t, census, report);
            break;
    }
}

std::optional<CallOnce::Promise> CallOnce::promise_of(const Fact& send,
                                                      const Census& census) const {
    const std::string_view way = send.route;
    const Whereabouts& entity = census[send.entity];
    if (entity.base.is_behind && way != route::local) {
        return std::nullopt;
    }
    if (way == route::cell_to_base || way == route::app_to_base || way == route::local) {
        return pages_[send.entity].is_base_destroyed ? std::nullopt
                                                     : std::optional(Promise::base_lives);
    }
    const Page& page = pages_[send.entity];
    if (way == route::client_to_base || (way == route::base_to_client && page.is_logged_in) ||
        (way == route::cell_to_client && page.has_cell_player)) {
        return Promise::client_stays;
    }
    if (way == route::base_to_cell && entity.creator != no_node) {
        return Promise::creation_succeeds;
    }
    const bool has_no_real =
        entity.life == Life::destroyed || (entity.life == Life::unborn && census.logs_reals());
    const bool is_by_mailbox = way == route::mailbox || way == route::via_cell;
    const bool is_mailbox_stale =
        is_by_mailbox &&
        (entity.is_exposed || (send.version != no_version && send.version < entity.first_version));
    if (has_no_real || is_mailbox_stale || way == route::client_to_other ||
        way.ends_with("-to-client")) {
        return std::nullopt;
    }
    if (way == route::client_to_cell) {
        return Promise::client_and_real_stay;
    }
    return is_by_mailbox ? Promise::route_lasts : Promise::real_lives;
}

void CallOnce::on_send(const Fact& fact, const Census& census) {
    if (fact.id == 0 || fact.route == route::broadcast) {
        return;
    }
    const std::optional<Promise> promise = promise_of(fact, census);
    Page& page = pages_.edit(fact.entity);
    page.last_sent_id = std::max(page.last_sent_id, fact.id);
    if (promise == Promise::route_lasts) {
        page.add_carriers(
            {fact.node, fact.peer, census[fact.entity].host, census[fact.entity].destination});
    }
    if (promise) {
        const std::string_view way = fact.route;
        const bool needs_real = way != route::app_to_base && way != route::client_to_base &&
                                way != route::base_to_client;
        const bool is_on_own_way = way == route::app_to_base || way == route::via_base;
        page.owed.push_back({fact.id,
                             *promise,
                             needs_real,
                             is_on_own_way ? fact.node : no_node,
                             {fact.name},
                             {fact.node},
                             {fact.t}});
    } else {
        page.remember({.id = fact.id});
    }
}

void CallOnce::on_run(const Fact& fact, const Report& report) {
    Page& page = pages_.edit(fact.entity);
    if (const Call* call = find_by(page.owed, &Call::id, fact.id)) {
        erase_entry(page.owed, *call);
        if (page.owed.empty()) {
            page.carriers.clear();
        }
        return;
    }
    const Remembered* known = find_by(page.remembered, &Remembered::id, fact.id);
    if (known != nullptr && !known->has_run) {
        erase_entry(page.remembered, *known);
    } else if (known == nullptr && fact.id > page.last_sent_id) {
        page.remember({.id = fact.id, .has_run = true});
    } else if (fact.id > page.forgotten_id) {
        report.violation("ran-twice", fact,
                         "Call {} ({}) to {} ran on {} at {}, but it had already run once.",
                         fact.id, fact.name, fact.entity, fact.node, fact.t);
    }
}

void CallOnce::on_hop(const Fact& send) {
    const bool may_carry_call =
        send.event == Event::forward ? send.id != 0 : contains(message::call_carriers, send.name);
    if (may_carry_call && send.entity != no_entity && !pages_[send.entity].carriers.empty()) {
        pages_.edit(send.entity).add_carriers({send.node, send.peer});
    }
}

void CallOnce::on_client(const Fact& fact) {
    if (fact.event == Event::view_create && fact.other != fact.entity) {
        return;
    }
    Page& page = pages_.edit(fact.entity);
    page.is_logged_in = fact.event != Event::client_logout;
    page.has_cell_player = fact.event == Event::view_create;
    if (!page.is_logged_in) {
        page.release(Promise::client_stays);
        page.release(Promise::client_and_real_stay);
    }
}

void CallOnce::on_gain(const Fact& fact) {
    Page& page = pages_.edit(fact.entity);
    erase_one(page.without_route, fact.node);
    if (is_move(fact)) {
        return;
    }
    for (Call& call : page.owed) {
        if (call.promise == Promise::creation_succeeds) {
            call.promise = Promise::real_lives;
        }
    }
}

void CallOnce::on_death(const Fact& fact, const Census& census) {
    const NodeId node = fact.event == Event::node_crash ? fact.node : fact.peer;
    const Health& dead = census.health_of(node);
    if (dead.is_base_app && (dead.has_retired || fact.event == Event::node_crash)) {
        return;
    }
    const bool is_orderly = fact.name == reason::retired && !dead.has_failed;
    census.for_each([&](EntityId id, const Whereabouts& entity) {
        Page& page = pages_.edit(id);
        const bool breaks_route =
            dead.is_base_app || entity.is_exposed || contains(page.carriers, node);
        page.release_if([&](const Call& call) {
            return (call.promise == Promise::route_lasts && breaks_route) ||
                   (fact.event == Event::node_crash && call.origin == node && !is_orderly) ||
                   (dead.is_base_app && call.origin != no_node);
        });
        insert_once(page.without_route, node);
    });
}

void CallOnce::on_discard(const Fact& fact, const Census& census) {
    Page& page = pages_.edit(fact.entity);
    if (Call* call = find_by(page.owed, &Call::id, fact.id)) {
        call->is_stranded = contains(page.without_route, fact.node);
    } else if (contains(page.without_route, fact.node) ||
               (contains(page.without_route, fact.peer) && census.health_of(fact.peer).has_died)) {
        page.release(Promise::route_lasts);
    }
}

void CallOnce::check_at_rest(Time now, const Census& census, const Report& report) const {
    pages_.for_each([&](EntityId id, const Page& page) {
        for (const Call& call : page.owed) {
            if (call.promise != Promise::creation_succeeds && !census[id].base.is_gone()) {
                report.violation(call.is_stranded ? "met-expired-route" : "never-ran",
                                 {id, call.sender.value, now},
                                 "Call {} ({}) to {}, sent from {} at {}, should have run once "
                                 "but has not run by {}.",
                                 call.id, call.name.value, id, call.sender.value, call.sent.value,
                                 now);
            }
        }
    });
}

}  // namespace ghostsim::properties
