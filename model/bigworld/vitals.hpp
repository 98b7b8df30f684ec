#pragma once

#include <tuple>
#include <utility>
#include <vector>

#include <ghostsim/model/bigworld/mercury/channel.hpp>

namespace ghostsim::bigworld {

/// A CellApp's or BaseApp's standing with its manager: heartbeats, the stall test (DEATH-5), the
/// signal that ends it (DEATH-4), and the lease.
///
/// The lease (FIX-34) runs from the sending of a heartbeat that the manager answered. The manager
/// counts its timeout from a later moment, so the lease ends first. Without one the process stands
/// still: it keeps its packets and timers for later, and only goes on asking.
class Vitals {
public:
    /// What came while the process stood still.
    struct Backlog {
        std::vector<std::pair<NodeId, Packet>> packets;
        std::vector<Timer> timers;
    };

    /// A timeout of 0 is never. A process that is not the first of its name has yet to be admitted.
    void start(Duration timeout, Incarnation incarnation, const Context& context);
    void note_admitted() { is_admitted_ = true; }
    void note_paused() { is_dormant_ = true; }

    /// At each tick. Ends the process if it has stalled. Returns whether a heartbeat is due.
    bool check_pulse(const Context& context);
    /// Returns what is now to be handled after all.
    Backlog on_datagram(const Packet& packet, const Context& context);

    /// A new BaseApp cannot tell who is who until it is admitted.
    void postpone(NodeId from, const Packet& packet) {
        backlog_.packets.emplace_back(from, packet);
    }
    Backlog take_backlog() { return std::exchange(backlog_, {}); }

    /// Asked before each handler.
    bool may_work(const Context& context);
    /// The same, and keeps the event if it may not.
    bool takes(NodeId from, const Packet& packet, const Context& context);
    bool takes(Timer timer, const Context& context);

    [[nodiscard]] bool is_standing_still() const { return is_standing_still_; }
    /// It was resumed, and its next handler will tell whether it still has its lease.
    [[nodiscard]] bool is_coming_round() const { return is_dormant_ && lease_end_ != Time::max(); }
    [[nodiscard]] bool is_admitted() const { return is_admitted_; }

    template <class Self>
    static auto fields(Self& self) {
        return std::tie(self.is_admitted_, self.is_dormant_, self.is_standing_still_,
                        self.backlog_);
    }

private:
    [[nodiscard]] Duration lease_length(const Context& context) const;
    void watch_lease(const Context& context);

    Duration timeout_{};
    Incarnation incarnation_ = 0;
    /// By the process's own clock.
    Time last_tick_{};
    Time lease_end_ = Time::max();
    bool is_admitted_ = true;
    /// It has done no work since it was paused or lost its lease.
    bool is_dormant_ = false;
    bool is_standing_still_ = false;
    Backlog backlog_;
};

template <class App>
void catch_up(App& app, const Vitals::Backlog& backlog, const Context& context) {
    for (const auto& [from, packet] : backlog.packets) {
        on_packet(app, from, packet, context);
    }
    for (const Timer timer : backlog.timers) {
        on_timer(app, timer, context);
    }
}

}  // namespace ghostsim::bigworld
