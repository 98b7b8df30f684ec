// From a trigger to the freeze: RH-2, RH-4, RH-7 and RH-34.

#include <ghostsim/model/handoff/region.hpp>

namespace ghostsim::handoff {

Distance RegionTurn::band() const {
    return turn_.keeps(Switch::band) ? turn_.option(Option::band) : 0;
}

Refusal RegionTurn::teleport(const action::Teleport& order) {
    if (find_real(order.entity) == nullptr) {
        return kit::not_real_here;
    }
    const NodeId target = target_of(order);
    if (target == turn_.self()) {
        find(order.entity)->is_on_old_map = true;  // A jump is no crossing either.
        teleport_locally(order);
        return std::nullopt;
    }
    return order_handoff(order.entity, {.target = target, .near = order.near, .to = order.to});
}

Refusal RegionTurn::order_handoff(EntityId id, Attempt attempt) {
    if (find_real(id) == nullptr) {
        return kit::not_real_here;
    }
    Copy& copy = *find(id);
    if (region_.is_paused) {
        return "handoffs are paused for a hot update";
    }
    if (!copy.is_playing() || (copy.attempt && copy.attempt->is_ordered)) {
        return "a handoff of that entity is under way";
    }
    if (attempt.target == turn_.self() || turn_.is_closed(attempt.target) ||
        (attempt.near == no_entity &&
         !region_.territory.has_cell(copy.player.avatar.space, attempt.target))) {
        return "the target is the host itself, is dead, or has no cell in that space";
    }
    cancel(id, copy);
    attempt.is_ordered = true;
    open(id, copy, attempt);
    review(id);
    return std::nullopt;
}

// The region that it is heading into, from within the band on; and whether it must go there now.
std::pair<NodeId, bool> RegionTurn::destination_of(const Avatar& avatar) const {
    const kit::Territory& territory = region_.territory;
    const PartitionTree& tree = territory.map().of(avatar.space);
    const bool waits_for_far_edge = turn_.keeps(Switch::freeze_at_far_edge);
    if (waits_for_far_edge && territory.is_beyond(turn_.self(), avatar.space, avatar.at, band())) {
        return {tree.cell_at(avatar.at), true};
    }
    const Point ahead{avatar.heading.x * band(), avatar.heading.z * band()};
    return {tree.cell_at(avatar.at + ahead), !waits_for_far_edge};
}

void RegionTurn::review(EntityId id) {
    Copy* copy = find(id);
    if (copy == nullptr || !copy->is_playing()) {
        return;
    }
    bool must_go = true;
    if (!copy->attempt || !copy->attempt->is_ordered) {
        if (turn_.world().placement == Placement::manual || copy->phase != Phase::idle ||
            turn_.is_armed(Timer::retry, id)) {
            return;
        }
        const auto [target, is_due] = destination_of(copy->player.avatar);
        const bool is_open = target != turn_.self() && target != copy->awaited_room &&
                             !turn_.is_closed(target) && !region_.is_paused;
        if (copy->attempt && (!is_open || copy->attempt->target != target)) {
            cancel(id, *copy);
        }
        if (is_open && !copy->attempt) {
            open(id, *copy, {.target = target});
        }
        must_go = is_open && is_due;
    }
    if (must_go && !region_.is_paused && !copy->attempt->awaits_lock &&
        !(copy->attempt->awaits_done && turn_.keeps(Switch::freeze_at_far_edge))) {
        freeze(id, *copy);
    }
}

void RegionTurn::open(EntityId id, Copy& copy, Attempt attempt) {
    attempt.sid = ++copy.player.last_sid;
    attempt.awaits_lock = uses_lock();
    attempt.awaits_done = copy.player.session != 0 && turn_.keeps(Switch::early_preload);
    copy.attempt = attempt;
    if (attempt.is_ordered) {
        begin(id, copy);
    }
    if (attempt.awaits_lock) {
        turn_.send(turn_.settings().node(lock_name), id, Lock{attempt.sid});
    }
    if (attempt.awaits_done) {
        send_preload(id, copy);
    }
    if (attempt.awaits_done && turn_.keeps(Switch::preload_timeout)) {
        turn_.arm(Timer::preload, id, turn_.duration(Option::preload_wait));
    }
}

// A teleport's source knows only where the other entity was listed.
void RegionTurn::send_preload(EntityId id, const Copy& copy) const {
    const Attempt& attempt = *copy.attempt;
    Entry entry{copy.player.avatar.space, copy.player.avatar.at};
    if (attempt.near != no_entity) {
        const EntitySpec& near = turn_.settings().spec_of(attempt.near);
        entry = {near.space, attempt.to.value_or(near.at)};
    }
    turn_.send(gateway(), id, Preload{attempt.sid, entry});
}

void RegionTurn::begin(EntityId id, Copy& copy) const {
    Attempt& attempt = *copy.attempt;
    if (std::exchange(attempt.has_begun, true)) {
        return;
    }
    std::string_view why = copy.is_on_old_map ? reason::map : reason::border;
    if (attempt.is_ordered) {
        why = attempt.near == no_entity ? reason::asked : reason::teleport;
    }
    turn_.report({.event = Event::migration_begin,
                  .entity = id,
                  .peer = attempt.target,
                  .name = why,
                  .id = attempt.sid,
                  .range = turn_.option(Option::band)});
}

// Ends the attempt, if there is one, with the player still here.
void RegionTurn::cancel(EntityId id, Copy& copy) const {
    const std::optional<Attempt> attempt = std::exchange(copy.attempt, std::nullopt);
    if (!attempt) {
        return;
    }
    turn_.cancel(Timer::preload, id);
    if (copy.player.session != 0) {
        turn_.send(gateway(), id, Stay{attempt->sid});
    }
    unlock(id);
    if (attempt->has_begun) {
        turn_.report({.event = Event::migration_end,
                      .entity = id,
                      .name = reason::soft_rollback,
                      .id = attempt->sid});
    } else {
        turn_.reach(Probe::preload_cancelled);
    }
}

bool RegionTurn::uses_lock() const {
    return turn_.is_on(Option::uses_lock) && !turn_.keeps(Switch::one_decider);
}

void RegionTurn::unlock(EntityId id) const {
    if (uses_lock()) {
        turn_.send(turn_.settings().node(lock_name), id, Unlock{});
    }
}

// RH-10
void RegionTurn::on_done(EntityId id, Sid sid) {
    Copy* copy = find(id);
    if (copy == nullptr || !copy->attempt || !copy->attempt->awaits_done) {
        return;
    }
    if (sid != copy->attempt->sid) {
        turn_.reach(Probe::stale_done);
        if (turn_.keeps(Switch::filter_by_sid)) {
            return;
        }
    }
    turn_.report({.event = Event::preload_accept, .entity = id, .id = copy->attempt->sid});
    end_preload(id, *copy);
}

void RegionTurn::end_preload(EntityId id, Copy& copy) {
    turn_.cancel(Timer::preload, id);
    copy.attempt->awaits_done = false;
    copy.is_playing() ? review(id) : advance(id, copy);
}

void RegionTurn::on_preload_timeout(EntityId id) {
    Copy& copy = *find(id);
    turn_.reach(Probe::preload_timed_out);
    if (!turn_.is_on(Option::preload_timeout_fails)) {
        end_preload(id, copy);
    } else if (copy.is_playing()) {
        give_up(id, copy);
    } else {
        fail(id, copy);
    }
}

void RegionTurn::give_up(EntityId id, Copy& copy) const {
    cancel(id, copy);
    turn_.arm(Timer::retry, id, turn_.duration(Option::retry_delay));
}

void RegionTurn::on_lock_reply(EntityId id, const LockReply& reply) {
    if (Copy* copy = attempt_of(id, reply.sid)) {
        copy->attempt->awaits_lock = false;
        reply.is_granted ? review(id) : give_up(id, *copy);
    }
}

}  // namespace ghostsim::handoff
