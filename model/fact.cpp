#include <algorithm>
#include <array>

#include <ghostsim/model/fact.hpp>

namespace ghostsim {
namespace {

constexpr std::array<EventInfo, event_count> events{{
    {Event::send, "send", "message", "to", "id entity space"},
    {Event::receive, "receive", "message", "from", "id entity space"},
    {Event::packet_drop, "packet.drop", "message", "to", "id entity"},
    {Event::packet_resend, "packet.resend", "message", "to", "id entity"},
    {Event::forward, "forward", "message", "to", "entity id"},
    {Event::discard, "discard", "message", "from", "entity space id"},
    {Event::route_expire, "route.expire", "", "", "entity"},
    {Event::offload_queue, "offload.queue", "", "to", "entity"},
    {Event::reals_leave, "reals.leave", "", "", "entity space"},
    {Event::real_gain, "real.gain", "cause", "from", "entity space version state private_state at"},
    {Event::real_lose, "real.lose", "cause", "to", "entity space version private_state bytes"},
    {Event::update, "update", "", "", "entity space version state at"},
    {Event::haunt_add, "haunt.add", "", "on", "entity"},
    {Event::haunt_remove, "haunt.remove", "", "on", "entity"},
    {Event::ghost_create, "ghost.create", "", "from", "entity space version state"},
    {Event::ghost_update, "ghost.update", "", "from", "entity space version state"},
    {Event::ghost_handover, "ghost.handover", "", "to", "entity"},
    {Event::ghost_follow, "ghost.follow", "", "from", "entity"},
    {Event::ghost_delete, "ghost.delete", "cause", "", "entity space"},
    {Event::ghost_store, "ghost.store", "message", "from", "entity space"},
    {Event::ghost_play, "ghost.play", "message", "from", "entity space"},
    {Event::ghost_discard, "ghost.discard", "message", "from", "entity space"},
    {Event::call_send, "call.send", "name", "to", "entity id version", "caller", "route"},
    {Event::call_run, "call.run", "name", "", "entity id", "caller", "route"},
    {Event::callback, "callback", "name", "", "entity", "other"},
    {Event::script_error, "script.error", "reason", "", "entity"},
    {Event::timer_add, "timer.add", "", "", "entity id due"},
    {Event::timer_fire, "timer.fire", "", "", "entity id"},
    {Event::timer_cancel, "timer.cancel", "", "", "entity id"},
    {Event::base_create, "base.create", "", "", "entity space"},
    {Event::base_route, "base.route", "", "to", "entity"},
    {Event::cell_add, "cell.add", "", "", "space"},
    {Event::cell_retire, "cell.retire", "", "", "space"},
    {Event::cell_remove, "cell.remove", "", "", "space awaiting"},
    {Event::cell_ack, "cell.ack", "", "from", "space"},
    {Event::cell_delete, "cell.delete", "", "", "space"},
    {Event::deferred_add, "deferred.add", "message", "", "entity"},
    {Event::deferred_run, "deferred.run", "message", "", "entity"},
    {Event::entity_declare, "entity.declare", "", "", "entity range", "", "flags"},
    {Event::property_declare, "property.declare", "name", "", "entity state range persistent", "",
     "flags"},
    {Event::method_declare, "method.declare", "name", "", "entity range latest_only", "", "flags"},
    {Event::property_set, "property.set", "name", "", "entity version state"},
    {Event::property_copy, "property.copy", "name", "", "entity version state", "viewer", "place"},
    {Event::call_refuse, "call.refuse", "name", "", "entity id", "caller", "route"},
    {Event::client_login, "client.login", "", "", "entity"},
    {Event::client_logout, "client.logout", "", "", "entity"},
    {Event::view_reset, "view.reset", "", "", "entity"},
    {Event::view_enter, "view.enter", "", "", "entity", "viewer"},
    {Event::view_create, "view.create", "", "", "entity at", "viewer"},
    {Event::view_leave, "view.leave", "", "", "entity", "viewer"},
    {Event::view_move, "view.move", "", "", "entity at version", "viewer"},
    {Event::view_call, "view.call", "name", "", "entity id", "viewer"},
    {Event::input_send, "input.send", "", "", "entity id at"},
    {Event::input_apply, "input.apply", "", "", "entity id"},
    {Event::witness_range, "witness.range", "", "", "entity range", "", "flags"},
    {Event::witness_stop, "witness.stop", "", "", "entity"},
    {Event::witness_rule, "witness.rule", "", "", "entity", "viewer", "flags"},
    {Event::witness_update, "witness.update", "", "", "entity id bytes budget due awaiting"},
    {Event::history_trim, "history.trim", "", "", "entity"},
    {Event::offload_disable, "offload.disable", "", "", ""},
    {Event::vehicle_board, "vehicle.board", "", "", "entity at", "vehicle"},
    {Event::vehicle_leave, "vehicle.leave", "reason", "", "entity", "vehicle"},
    {Event::base_destroy, "base.destroy", "", "", "entity"},
    {Event::db_save, "db.save", "", "", "entity id"},
    {Event::db_write, "db.write", "", "", "entity id"},
    {Event::db_ack, "db.ack", "", "", "entity id"},
    {Event::db_fail, "db.fail", "", "", "entity id"},
    {Event::db_load, "db.load", "", "", "entity"},
    {Event::assertion, "assertion", "rule", "", "entity"},
    {Event::node_crash, "node.crash", "reason", "", ""},
    {Event::node_start, "node.start", "", "", ""},
    {Event::node_pause, "node.pause", "", "", ""},
    {Event::node_resume, "node.resume", "", "", ""},
    {Event::node_wake, "node.wake", "", "", ""},
    {Event::lease_expire, "lease.expire", "", "", ""},
    {Event::death_declare, "death.declare", "reason", "of", "awaiting"},
    {Event::death_defer, "death.defer", "", "of", ""},
    {Event::death_notice, "death.notice", "", "of", ""},
    {Event::backup_keep, "backup.keep", "", "", "entity state"},
    {Event::backup_load, "backup.load", "", "", "entity state"},
    {Event::base_doom, "base.doom", "", "", "entity"},
    {Event::base_reset, "base.reset", "reason", "", "entity space"},
    {Event::base_backup, "base.backup", "reason", "from", "entity state"},
    {Event::base_forget, "base.forget", "", "from", "entity"},
    {Event::base_rehash, "base.rehash", "", "", ""},
    {Event::base_leave, "base.leave", "", "to", "entity state"},
    {Event::base_arrive, "base.arrive", "reason", "from", "entity space state"},
    {Event::space_shutdown, "space.shutdown", "reason", "", "space"},
    {Event::server_shutdown, "server.shutdown", "reason", "", ""},
    {Event::migration_begin, "migration.begin", "reason", "to", "entity id range"},
    {Event::migration_phase, "migration.phase", "name", "", "entity id"},
    {Event::migration_snapshot, "migration.snapshot", "", "", "entity bytes"},
    {Event::migration_end, "migration.end", "reason", "", "entity id"},
    {Event::alert, "alert", "reason", "of", "entity"},
    {Event::node_fence, "node.fence", "", "of", ""},
    {Event::request_send, "request.send", "", "", "entity id"},
    {Event::request_reply, "request.reply", "", "", "entity id"},
    {Event::asset_open, "asset.open", "", "", "entity balance"},
    {Event::asset_move, "asset.move", "", "", "entity amount balance", "other"},
    {Event::section_declare, "section.declare", "", "", "space id rect range state"},
    {Event::section_view, "section.view", "", "", "entity space at"},
    {Event::section_change, "section.change", "name", "", "entity id version state range"},
    {Event::preload_begin, "preload.begin", "", "", "entity id space at"},
    {Event::preload_done, "preload.done", "", "", "entity id"},
    {Event::preload_end, "preload.end", "", "", "entity id"},
    {Event::preload_accept, "preload.accept", "", "", "entity id"},
    {Event::rest, "rest", "", "", ""},
    {Event::deadline, "deadline", "reason", "", "entity"},
    {Event::drained, "drained", "", "", ""},
    {Event::cell_area, "cell.area", "", "", "space rect range"},
    {Event::real_move, "real.move", "", "", "entity at"},
    {Event::link_cut, "link.cut", "reason", "to", ""},
    {Event::link_heal, "link.heal", "reason", "to", ""},
}};
static_assert(std::ranges::is_sorted(events, {}, &EventInfo::event));

}  // namespace

bool EventInfo::has_key(std::string_view key) const {
    for (std::string_view rest = other_keys; !rest.empty();) {
        const std::string_view word = rest.substr(0, rest.find(' '));
        if (word == key) {
            return true;
        }
        rest.remove_prefix(std::min(rest.size(), word.size() + 1));
    }
    return !key.empty() &&
           (key == name_key || key == peer_key || key == entity_key || key == route_key);
}

std::span<const EventInfo> all_events() {
    return events;
}

const EventInfo& info_of(Event event) {
    return events.at(index_of(event));
}

std::optional<Event> event_named(std::string_view name) {
    const auto* const found = std::ranges::find(events, name, &EventInfo::name);
    return found == events.end() ? std::nullopt : std::optional(found->event);
}

}  // namespace ghostsim
