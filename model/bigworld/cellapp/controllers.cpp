#include <ghostsim/model/bigworld/cellapp/controllers.hpp>
#include <ghostsim/model/bigworld/cellapp/movement.hpp>
#include <ghostsim/model/bigworld/cellapp/scripts.hpp>
#include <ghostsim/model/lists.hpp>

namespace ghostsim::bigworld {
namespace {

void report_armed(const Turn& turn, EntityId entity, const ScriptTimer& timer) {
    turn.report({.event = Event::timer_add,
                 .entity = entity,
                 .id = timer.id,
                 .due = timer.due * turn.settings().tick});
}

void remove_timer(RealPart& real, std::uint32_t id) {
    std::erase_if(real.controllers.timers,
                  [&](const ScriptTimer& timer) { return timer.id == id; });
}

const ScriptTimer* first_due(const RealPart& real, Tick now) {
    const auto& timers = real.controllers.timers;
    const auto earliest = std::ranges::min_element(timers, {}, &ScriptTimer::due);
    return earliest != timers.end() && earliest->due <= now ? &*earliest : nullptr;
}

void fire(Turn& turn, Entity& entity, ScriptTimer timer) {
    const EntityHandle handle(entity);
    if (timer.due < turn.game_time()) {
        turn.reach(Probe::overdue_timer_fired);
    }
    turn.report({.event = Event::timer_fire, .entity = entity.id, .id = timer.id});
    if (timer.interval > 0) {
        // CTL-2: repeats that were missed in flight collapse into this one.
        timer.due = turn.game_time() + timer.interval;
        *find_by(entity.real->controllers.timers, &ScriptTimer::id, timer.id) = timer;
        report_armed(turn, entity.id, timer);
    } else if (turn.keeps(Switch::remove_timer_before_callback)) {
        remove_timer(*entity.real, timer.id);
    }
    run_callback(turn, handle.id, callback::on_timer);
    // CTL-3: too late, if the callback has teleported the timer away.
    if (Entity* still_real = turn.find_real(handle); still_real != nullptr && timer.interval == 0) {
        remove_timer(*still_real->real, timer.id);
    }
}

}  // namespace

bool has_room_for_controller(const Turn& turn, const Entity& entity) {
    const RealControllers& own = entity.real->controllers;
    return own.timers.size() + (own.walk ? 1 : 0) + entity.replica.controllers.size() <
           turn.settings().controllers_max;
}

void add_timer(Turn& turn, Entity& entity, Duration after, Duration every) {
    const auto at_least_a_tick = [&](Duration duration) {
        return std::max<Tick>(1, turn.settings().ticks_in(duration));
    };
    RealControllers& controllers = entity.real->controllers;
    controllers.timers.push_back({++controllers.last_id, turn.game_time() + at_least_a_tick(after),
                                  every == Duration{} ? 0 : at_least_a_tick(every)});
    report_armed(turn, entity.id, controllers.timers.back());
}

void report_timers(const Turn& turn, const Entity& entity) {
    for (const ScriptTimer& timer : entity.real->controllers.timers) {
        report_armed(turn, entity.id, timer);
    }
}

void cancel_timers(Turn& turn, Entity& entity) {
    for (const ScriptTimer& timer : std::exchange(entity.real->controllers.timers, {})) {
        turn.report({.event = Event::timer_cancel, .entity = entity.id, .id = timer.id});
    }
}

void fire_due_timers(Turn& turn, Entity& entity) {
    const EntityHandle handle(entity);
    for (Entity* owner = &entity; owner != nullptr; owner = turn.find_real(handle)) {
        const ScriptTimer* timer = first_due(*owner->real, turn.game_time());
        if (timer == nullptr) {
            return;
        }
        fire(turn, *owner, *timer);
    }
}

void advance_walk(Turn& turn, Entity& entity) {
    std::optional<Walk>& walk = entity.real->controllers.walk;
    if (turn.stage().walking == Walking::stopped) {
        walk.reset();
    }
    if (!walk || (walk->wanders && turn.stage().walking != Walking::everyone)) {
        return;
    }
    if (walk->wanders && entity.replica.position == walk->target) {
        walk->target = turn.random_point_in(entity.space);
    }
    reposition(turn, entity, walk->next_from(entity.replica.position, turn.settings().tick));
    if (!walk->wanders && entity.replica.position == walk->target) {
        walk.reset();
    }
}

std::optional<std::string_view> pending_controller(const RealPart& real, Tick now) {
    if (real.controllers.walk && !real.controllers.walk->wanders) {
        return "a walk is still going on";
    }
    if (first_due(real, now) != nullptr) {
        return "a timer is overdue";
    }
    return std::nullopt;
}

}  // namespace ghostsim::bigworld
