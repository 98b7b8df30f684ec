#include <memory>
#include <utility>

#include <ghostsim/model/epoch/cell_app.hpp>

namespace ghostsim::epoch {
namespace {

constexpr Duration retry_delay = std::chrono::seconds(1);

}  // namespace

void CellTurn::report_step(EntityId id, std::string_view name, Epoch epoch) const {
    turn_.report({.event = Event::migration_phase, .entity = id, .name = name, .id = epoch});
}

// A walk, a moved border and a split for load all leave an entity outside its cell.
bool CellTurn::must_leave(EntityId id) {
    const Avatar* avatar = find_real(id);
    return avatar != nullptr && turn_.world().placement == Placement::automatic &&
           app_.territory.is_beyond(turn_.self(), avatar->space, avatar->at,
                                    turn_.option(Option::hysteresis));
}

void CellTurn::on_changed(EntityId id) {
    if (must_leave(id) && !turn_.is_armed(Timer::retry, id)) {
        const Avatar& avatar = *find_real(id);
        migrate(id, app_.territory.map().of(avatar.space).cell_at(avatar.at), reason::map);
    }
}

Refusal CellTurn::teleport(const action::Teleport& order) {
    if (find_real(order.entity) == nullptr) {
        return kit::not_real_here;
    }
    const NodeId target = target_of(order);
    if (target == turn_.self()) {
        teleport_locally(order);
        return std::nullopt;
    }
    return migrate(order.entity, target, reason::teleport, {.near = order.near, .to = order.to});
}

// RW-30, RW-31, RW-36
Refusal CellTurn::migrate(EntityId id, NodeId target, std::string_view why, Transfer transfer) {
    if (find_real(id) == nullptr) {
        return kit::not_real_here;
    }
    Entity& entity = *find(id);
    const bool is_teleport = transfer.near != no_entity;
    if (target == turn_.self() || turn_.is_closed(target) ||
        (!is_teleport && !app_.territory.has_cell(entity.passenger.avatar.space, target))) {
        return "the target is the host itself, is dead, or has no cell in that space";
    }
    const Epoch epoch = ++entity.passenger.last_attempt;
    turn_.report(
        {.event = Event::migration_begin, .entity = id, .peer = target, .name = why, .id = epoch});
    report_step(id, step::prepare, epoch);
    kit::report_loss(turn_, id, entity.passenger.avatar,
                     is_teleport ? cause::teleport : cause::offload, target);
    entity.target = app_.routes[id] = target;
    entity.is_teleporting = is_teleport;
    turn_.arm(Timer::route, id, turn_.duration(Option::route_lifetime));
    turn_.send(target, id, Prepare{epoch});

    transfer.snapshot = std::make_shared<Passenger>(entity.passenger);
    if (turn_.keeps(Switch::snapshot_first)) {
        send_transfer(id, transfer);
    } else {
        app_.unsent[id] = std::move(transfer);
        turn_.arm(Timer::transfer, id, kit::tick_period);
    }
    return std::nullopt;
}

void CellTurn::send_transfer(EntityId id, const Transfer& transfer) {
    if (const Entity* copy = find(id); copy != nullptr && !copy->is_real()) {
        report_step(id, step::serialize, transfer.snapshot->last_attempt);
        turn_.report({.event = Event::migration_snapshot, .entity = id, .bytes = transfer.size()});
        turn_.send(copy->target, id, transfer);
    }
}

// RW-32, RW-33, RW-43
void CellTurn::on_transfer(NodeId source, EntityId id, const Transfer& transfer) {
    const Epoch epoch = transfer.snapshot->last_attempt;
    const bool is_teleport = transfer.near != no_entity;
    const Avatar* near = find_real(transfer.near);
    const Entity* old = find(id);
    if (old != nullptr) {
        turn_.reach(Probe::transfer_met_copy);
    }
    const bool is_in_the_way =
        old != nullptr && (old->is_real() || !turn_.keeps(Switch::attempt_outlives_route));
    const bool has_place =
        is_teleport ? near != nullptr
                    : app_.territory.has_cell(transfer.snapshot->avatar.space, turn_.self());
    if (is_in_the_way || !has_place) {
        turn_.reach(Probe::refused);
        turn_.send(source, id, Refuse{epoch});
        return;
    }
    if (old != nullptr) {
        turn_.report({.event = Event::migration_end,
                      .entity = id,
                      .name = reason::done,
                      .id = old->passenger.last_attempt});
    }
    Entity& entity = app_.entities[id];
    const std::vector<Mail> inbox = std::move(entity.inbox);
    entity = {*transfer.snapshot, epoch};
    if (turn_.keeps(Switch::entity_outranks_route)) {
        drop_route(id);
    }
    report_step(id, step::restore, epoch);
    kit::report_gain(turn_, id, entity.passenger.avatar,
                     is_teleport ? cause::teleport : cause::offload, source);
    if (near != nullptr) {
        kit::land(turn_, id, entity.passenger.avatar, near->space, transfer.to.value_or(near->at));
    }
    turn_.send(source, id, Commit{epoch});
    report_step(id, step::route_update, epoch);
    announce(id, entity.passenger, {turn_.self(), epoch});
    run_callback(id,
                 is_teleport ? kit::callback::on_teleport_success : kit::callback::on_entered_cell);
    run_due_mail(id);
    for (const Mail& mail : inbox) {
        receive(id, mail);
    }
    // Two CellApps whose maps differ would otherwise pass it to and fro as fast as they can.
    if (must_leave(id)) {
        turn_.arm(Timer::retry, id, kit::tick_period);
    }
}

// The known holders of its address are the Base, and whoever has called it.
void CellTurn::announce(EntityId id, const Passenger& passenger, const Rebind& news) const {
    const NodeId base = turn_.settings().front;
    turn_.send(base, id, news);
    for (const auto& [holder, count] : passenger.delivered) {
        if (holder != base) {
            turn_.send(holder, id, news);
        }
    }
}

// Without RW-43a the route is the only record of the attempt.
Entity* CellTurn::attempt_of(EntityId id, Epoch epoch) {
    Entity* copy = find(id);
    const bool is_open = copy != nullptr && !copy->is_real() &&
                         copy->passenger.last_attempt == epoch &&
                         (app_.routes.contains(id) || turn_.keeps(Switch::attempt_outlives_route));
    return is_open ? copy : nullptr;
}

// RW-34, RW-36, RW-44
void CellTurn::clean_up(EntityId id, Entity& copy) {
    const Epoch epoch = copy.passenger.last_attempt;
    report_step(id, step::cleanup, epoch);
    for (const Mail& mail : copy.inbox) {
        forward(copy.target, id, mail);
    }
    if (turn_.is_on(Option::route_cleared_on_commit)) {
        drop_route(id);
        turn_.report({.event = Event::route_expire, .entity = id});
    } else if (!turn_.keeps(Switch::route_outlives_copy)) {
        drop_route(id);
    } else if (turn_.keeps(Switch::bounce_late_messages)) {
        app_.routes[id] = copy.target;
        turn_.arm(Timer::route, id, turn_.duration(Option::route_lifetime));
    }
    app_.entities.erase(id);
    kit::report_copy_deleted(turn_, id);
    turn_.report({.event = Event::migration_end, .entity = id, .name = reason::done, .id = epoch});
}

void CellTurn::resume(EntityId id, Entity& copy) {
    const NodeId target = std::exchange(copy.target, no_node);
    drop_route(id);
    kit::report_gain(turn_, id, copy.passenger.avatar, cause::bounce, target);
    turn_.report({.event = Event::migration_end,
                  .entity = id,
                  .name = reason::soft_rollback,
                  .id = copy.passenger.last_attempt});
    // Mail that a refusing target bounced may be waiting at the Base for news.
    if (!turn_.keeps(Switch::hold_until_answer) && turn_.keeps(Switch::bounce_late_messages)) {
        announce(id, copy.passenger, {turn_.self(), copy.passenger.last_attempt});
    }
    turn_.arm(Timer::retry, id, retry_delay);
    const std::vector<Mail> inbox = std::exchange(copy.inbox, {});
    if (std::exchange(copy.is_teleporting, false)) {
        run_callback(id, kit::callback::on_teleport_failure);
    }
    run_due_mail(id);
    for (const Mail& mail : inbox) {
        receive(id, mail);
    }
}

void CellTurn::drop_route(EntityId id) {
    app_.routes.erase(id);
    turn_.cancel(Timer::route, id);
}

void CellTurn::on_route_expired(EntityId id) {
    app_.routes.erase(id);
    turn_.report({.event = Event::route_expire, .entity = id});
    if (Entity* copy = find(id);
        copy != nullptr && !copy->is_real() && !turn_.keeps(Switch::never_resume_on_timeout)) {
        resume(id, *copy);
    }
}

}  // namespace ghostsim::epoch
