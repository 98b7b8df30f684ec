#include <algorithm>

#include <ghostsim/model/kit/host.hpp>

namespace ghostsim::kit {
namespace {

/// No rival states a limit, but a script whose timers multiply must meet one.
constexpr std::size_t timers_max = 1000;

Distance sign_of(Distance distance) {
    return std::clamp<Distance>(distance, -1, 1);
}

Point random_point_in(SpaceId space, const Context& context) {
    const Rect bounds = context.settings().extent_of(space);
    Point point = bounds.low;
    for (const Axis axis : {Axis::x, Axis::z}) {
        point.along(axis) +=
            static_cast<Distance>(context.choose(bounds.high.along(axis) - bounds.low.along(axis)));
    }
    return point;
}

}  // namespace

Refusal Host::perform(const Action& action) {
    const auto* teleport = std::get_if<action::Teleport>(&action);
    if (teleport != nullptr && teleport->near == no_entity) {
        return perform(action::Move{teleport->entity, teleport->to.value_or(Point{})});
    }
    return std::visit(
        [&](const auto& what) -> Refusal {
            if constexpr (requires(Avatar& avatar) { this->act(what, avatar); }) {
                Avatar* avatar = find_real(what.entity);
                return avatar == nullptr ? not_real_here : act(what, *avatar);
            } else {
                return perform_own(action);
            }
        },
        action);
}

Refusal Host::act(const action::Move& move, Avatar& avatar) {
    alight(*context_, move.entity, avatar);
    if (move.speed > 0) {
        avatar.walk = {move.to, move.speed};
        context_->arm_periodic(Timer::tick, tick_period);
    } else {
        avatar.walk.reset();
        place(move.entity, avatar, move.to);
    }
    return std::nullopt;
}

Refusal Host::act(const action::Set& set, Avatar& avatar) {
    set_property(*context_, set.entity, avatar, set.property, set.value);
    report_update(*context_, set.entity, avatar);
    on_changed(set.entity);
    return std::nullopt;
}

Refusal Host::act(const action::AddTimer& add, Avatar& avatar) {
    if (avatar.timers.size() >= timers_max) {
        return "the entity has 1,000 timers already";
    }
    const Avatar::ScriptTimer timer{++context_->stage().last_id, context_->now() + add.after,
                                    add.every};
    avatar.timers.push_back(timer);
    context_->report(
        {.event = Event::timer_add, .entity = add.entity, .id = timer.id, .due = timer.due});
    context_->arm_periodic(Timer::tick, tick_period);
    return std::nullopt;
}

Refusal Host::act(const action::CancelTimers& cancel, Avatar& avatar) {
    for (const Avatar::ScriptTimer& timer : std::exchange(avatar.timers, {})) {
        context_->report({.event = Event::timer_cancel, .entity = cancel.entity, .id = timer.id});
    }
    return std::nullopt;
}

Refusal Host::act(const action::Board& board, Avatar& avatar) {
    const Avatar* vehicle = find_real(board.vehicle);
    if (vehicle == nullptr || vehicle->space != avatar.space ||
        context_->settings().spec_of(board.entity).is_vehicle) {
        return "the vehicle is not real beside the rider, or the rider is a vehicle itself";
    }
    avatar.vehicle = board.vehicle;
    avatar.seat = avatar.at - vehicle->at;
    context_->report({.event = Event::vehicle_board,
                      .entity = board.entity,
                      .other = board.vehicle,
                      .at = avatar.seat});
    context_->arm_periodic(Timer::tick, tick_period);
    return std::nullopt;
}

Refusal Host::act(const action::Alight& order, Avatar& avatar) {
    alight(*context_, order.entity, avatar);
    avatar.walk.reset();
    return std::nullopt;
}

void Host::place(EntityId id, Avatar& avatar, Point to) {
    if (to != avatar.at) {
        avatar.heading = {sign_of(to.x - avatar.at.x), sign_of(to.z - avatar.at.z)};
    }
    avatar.at = to;
    report_update(*context_, id, avatar);
    if (context_->settings().spec_of(id).is_vehicle) {
        for (const EntityId other : reals()) {
            if (Avatar* rider = find_real(other); rider != nullptr && rider->vehicle == id) {
                keep_seat(other, *rider, avatar);
            }
        }
    }
    on_changed(id);
}

// Each is moved on its own, so a rider keeps its vehicle's course while they are apart.
void Host::keep_seat(EntityId id, Avatar& rider, const Avatar& vehicle) {
    if (rider.space != vehicle.space) {
        return;
    }
    rider.walk = vehicle.walk;
    if (rider.walk) {
        rider.walk->to = rider.walk->to + rider.seat;
    }
    if (rider.at != vehicle.at + rider.seat) {
        place(id, rider, vehicle.at + rider.seat);
    }
}

void Host::advance(EntityId id, Avatar& avatar) {
    const Walking walking = context_->stage().walking;
    const Distance wander_speed = context_->settings().spec_of(id).wander_speed;
    if (const Avatar* vehicle = avatar.vehicle == no_entity ? nullptr : find_real(avatar.vehicle);
        vehicle != nullptr && vehicle->space == avatar.space) {
        keep_seat(id, avatar, *vehicle);
        return;
    }
    if (walking == Walking::stopped) {
        avatar.walk.reset();
    } else if (wander_speed > 0 && walking != Walking::everyone) {
        return;
    } else if (wander_speed > 0 && !avatar.walk) {
        avatar.walk = {random_point_in(avatar.space, *context_), wander_speed};
    }
    if (avatar.walk) {
        const Distance stride = avatar.walk->speed / (std::chrono::seconds(1) / tick_period);
        const Point next = step_towards(avatar.at, avatar.walk->to, std::max<Distance>(1, stride));
        if (next == avatar.walk->to) {
            avatar.walk.reset();
        }
        place(id, avatar, next);
    }
}

void Host::fire_timers(EntityId id) {
    const Time now = context_->now();
    const std::uint64_t newest = context_->stage().last_id;
    const auto is_due = [&](const Avatar::ScriptTimer& timer) {
        return timer.due <= now && timer.id <= newest;
    };
    while (Avatar* avatar = find_real(id)) {
        const auto timer = std::ranges::find_if(avatar->timers, is_due);
        if (timer == avatar->timers.end()) {
            return;
        }
        context_->report({.event = Event::timer_fire, .entity = id, .id = timer->id});
        if (timer->every == Duration{}) {
            avatar->timers.erase(timer);
        } else {
            timer->due = sim::next_multiple(now + timer->every - Duration{1}, tick_period);
            context_->report(
                {.event = Event::timer_add, .entity = id, .id = timer->id, .due = timer->due});
        }
        run_callback(id, callback::on_timer);
    }
}

void Host::tick() {
    for (const EntityId id : reals()) {
        if (Avatar* avatar = find_real(id)) {
            advance(id, *avatar);
        }
        fire_timers(id);
        if (const Avatar* avatar = find_real(id);
            avatar != nullptr &&
            (avatar->walk || !avatar->timers.empty() || avatar->vehicle != no_entity ||
             context_->settings().spec_of(id).wander_speed > 0)) {
            context_->arm_periodic(Timer::tick, tick_period);
        }
    }
}

void Host::run_script(EntityId owner, ScriptId script) {
    context_->run_script(owner, script, [this](const Action& action) { return perform(action); });
}

void Host::run_callback(EntityId id, std::string_view callback) {
    run_script(id, context_->begin_callback(id, callback));
}

void Host::run_call(EntityId id, const Call& call) {
    if (context_->admit_call(id, call)) {
        run_script(id, call.script);
    }
}

void Host::steer(EntityId id, const Steer& input) {
    context_->report({.event = Event::input_apply, .entity = id, .id = input.id});
    perform(action::Move{id, input.to, input.speed});
}

NodeId Host::target_of(const action::Teleport& teleport) {
    if (teleport.app != no_node) {
        return teleport.app;
    }
    return find_real(teleport.near) != nullptr
               ? context_->self()
               : context_->settings().first_hosts[index_of(teleport.near)];
}

void Host::teleport_locally(const action::Teleport& teleport) {
    const Avatar* near = find_real(teleport.near);
    if (near == nullptr) {
        run_callback(teleport.entity, callback::on_teleport_failure);
        return;
    }
    land(*context_, teleport.entity, *find_real(teleport.entity), near->space,
         teleport.to.value_or(near->at));
    on_changed(teleport.entity);
    run_callback(teleport.entity, callback::on_teleport_success);
}

}  // namespace ghostsim::kit
