#include <algorithm>

#include <ghostsim/sim/expect.hpp>
#include <ghostsim/sim/timers.hpp>

namespace ghostsim::sim {

void Timers::arm(NodeId node, TimerId id, Time due, Scheduler& scheduler) {
    expect(due >= scheduler.now(), "a timer is not due in the past");
    cancel(node, id);
    const Serial serial = scheduler.next_serial();
    armed_[index_of(node)].push_back({id, due, serial});
    scheduler.schedule(due, index_of(node), serial, Appointment::Kind::timer,
                       static_cast<std::uint32_t>(node));
}

void Timers::cancel(NodeId node, TimerId id) {
    List& list = armed_[index_of(node)];
    if (const auto timer = std::ranges::find(list, id, &Armed::id); timer != list.end()) {
        erase(list, timer);
    }
}

void Timers::cancel_all(NodeId node) {
    armed_[index_of(node)].clear();
}

void Timers::catch_up(NodeId node, Scheduler& scheduler) const {
    for (const Armed& timer : armed_[index_of(node)]) {
        if (timer.due <= scheduler.now()) {
            scheduler.schedule(scheduler.now(), index_of(node), timer.serial,
                               Appointment::Kind::timer, static_cast<std::uint32_t>(node));
        }
    }
}

bool Timers::is_armed(NodeId node, TimerId id) const {
    const List& list = armed_[index_of(node)];
    return std::ranges::find(list, id, &Armed::id) != list.end();
}

std::optional<TimerId> Timers::take(const Appointment& appointment) {
    List& list = armed_[appointment.subject];
    const auto timer = std::ranges::find(list, appointment.serial(), &Armed::serial);
    if (timer == list.end()) {
        return std::nullopt;
    }
    const TimerId id = timer->id;
    erase(list, timer);
    return id;
}

TimerIds Timers::by_deadline(NodeId node) const {
    boost::container::small_vector<const Armed*, TimerIds::static_capacity> timers;
    for (const Armed& timer : armed_[index_of(node)]) {
        timers.push_back(&timer);
    }
    std::ranges::sort(timers, {},
                      [](const Armed* timer) { return std::pair(timer->due, timer->serial); });
    TimerIds ids;
    for (const Armed* timer : timers) {
        ids.push_back(timer->id);
    }
    return ids;
}

void Timers::erase(List& list, const List::iterator& timer) {
    *timer = list.back();
    list.pop_back();
}

}  // namespace ghostsim::sim
