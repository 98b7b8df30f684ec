#include <algorithm>

#include <ghostsim/model/bigworld/vitals.hpp>
#include <ghostsim/model/lists.hpp>

namespace ghostsim::bigworld {

void Vitals::start(Duration timeout, Incarnation incarnation, const Context& context) {
    timeout_ = timeout;
    incarnation_ = incarnation;
    last_tick_ = context.clock();
    is_admitted_ = incarnation == 0;
    if (timeout > Duration{} && context.keeps(Switch::lease)) {
        // A new process holds nothing until its manager has heard from it.
        lease_end_ = context.clock() + lease_length(context);
        context.set_alarm(Timer::lease, lease_end_);
    }
}

// Even if this clock is as slow as allowed, and the manager's as fast.
Duration Vitals::lease_length(const Context& context) const {
    constexpr std::int64_t rate = sim::Machine::whole;
    constexpr Duration rounding = std::chrono::milliseconds(1);
    const std::int64_t drift = context.settings().clock_drift_max;
    return (timeout_ * (rate - drift) / (rate + drift)) - rounding;
}

bool Vitals::check_pulse(const Context& context) {
    const Duration gap = context.clock() - std::exchange(last_tick_, context.clock());
    // Under a lease a stalled process stands still, and may yet be taken back.
    if (timeout_ > Duration{} && gap > timeout_ && !context.keeps(Switch::lease) &&
        context.settings().is_cell_app(context.self())) {
        throw ProcessExits(reason::stalled);
    }
    return timeout_ > Duration{} || !is_admitted_;
}

Vitals::Backlog Vitals::on_datagram(const Packet& packet, const Context& context) {
    const Message& message = packet.messages->front();
    if (packet.version != incarnation_) {
        return {};
    }
    if (message.is<KillProcess>()) {
        throw ProcessExits(reason::killed);
    }
    const auto* renewal = message.body.get_if<RenewLease>();
    if (renewal == nullptr) {
        return {};
    }
    lease_end_ = std::max(lease_end_, renewal->sent + lease_length(context));
    if (!is_standing_still_ || context.clock() >= lease_end_) {
        return {};
    }
    context.reach(Probe::lease_renewed_late);
    is_standing_still_ = false;
    watch_lease(context);
    may_work(context);
    return take_backlog();
}

void Vitals::watch_lease(const Context& context) {
    if (context.clock() < lease_end_) {
        context.set_alarm(Timer::lease, lease_end_);
    } else if (!std::exchange(is_standing_still_, true)) {
        is_dormant_ = true;
        context.report({.event = Event::lease_expire});
    }
}

bool Vitals::may_work(const Context& context) {
    if (lease_end_ != Time::max() && context.clock() >= lease_end_) {
        watch_lease(context);
    }
    if (!is_standing_still_ && std::exchange(is_dormant_, false)) {
        context.report({.event = Event::node_wake});
    }
    return !is_standing_still_;
}

bool Vitals::takes(NodeId from, const Packet& packet, const Context& context) {
    if (may_work(context)) {
        return true;
    }
    postpone(from, packet);
    return false;
}

bool Vitals::takes(Timer timer, const Context& context) {
    if (timer == Timer::lease) {
        watch_lease(context);
        return false;
    }
    if (may_work(context)) {
        return true;
    }
    // The next tick comes anyway.
    if (timer != Timer::tick && !contains(backlog_.timers, timer)) {
        backlog_.timers.push_back(timer);
    }
    return false;
}

}  // namespace ghostsim::bigworld
