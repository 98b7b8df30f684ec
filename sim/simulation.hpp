#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include <boost/container/small_vector.hpp>

#include <ghostsim/sim/hash.hpp>
#include <ghostsim/sim/machine.hpp>
#include <ghostsim/sim/network.hpp>
#include <ghostsim/sim/scheduler.hpp>
#include <ghostsim/sim/timers.hpp>

namespace ghostsim::sim {

class Writer;

struct MessageCounts {
    std::uint64_t work = 0;
    std::uint64_t housekeeping = 0;
};

/// One channel on one link, within which packets keep their order at link level.
struct Lane {
    Link link;
    std::uint32_t channel = 0;
    /// By all the packets that are on it.
    MessageKinds carried = 0;
};

using Lanes = boost::container::small_vector<Lane, 16>;

/// Drives a world without knowing its protocol: the clock, the network, the timers and the counts.
/// World<Protocol> adds the nodes and the contents of the packets.
class Simulation {
public:
    Simulation(std::size_t node_count, NetworkLevel level,
               std::shared_ptr<const Strategy> strategy);
    virtual ~Simulation() = default;

    [[nodiscard]] Time now() const { return scheduler_.now(); }

    /// Handles the next event. If there is none until `limit`, moves the clock there and returns
    /// false.
    bool step(Time limit);

    void set_conditions(const NetworkConditions& conditions) {
        network_.set_conditions(conditions);
    }
    void hold(const LinkSet& links) { network_.obstacles().hold(links); }
    void release(const LinkSet& links);
    void add_fault(const PacketFault& fault) { network_.obstacles().add(fault); }
    void add_partition(const Partition& partition) { network_.obstacles().add(partition, now()); }
    void heal();
    /// Ends every hold, pause and fault, and all chances of one. Latencies stay.
    void end_faults();

    /// A paused node handles nothing. Its packets and timers wait, and then come in any order.
    void set_paused(NodeId node, bool is_paused);
    [[nodiscard]] bool is_paused(NodeId node) const { return network_.obstacles().is_paused(node); }
    [[nodiscard]] Machine& machine(NodeId node) { return machines_[index_of(node)]; }
    /// Loses what the node has sent and is not yet delivered.
    void lose_packets_from(NodeId node);

    /// Flushes the senders, then hands over what is on those links, held or not, in the order of
    /// sending: all of it, or up to the `work_count`-th packet that does work. No time passes.
    void deliver(const LinkSet& links, std::optional<std::uint32_t> work_count);

    /// The same for one channel, counting every packet that is not idle.
    void deliver_on(std::uint32_t channel, const LinkSet& links,
                    std::optional<std::uint32_t> packet_count);
    void deliver_on(const Lane& lane, std::optional<std::uint32_t> packet_count);

    /// The lanes with a packet that is not idle, by receiver, sender and channel.
    [[nodiscard]] Lanes busy_lanes() const;

    /// Has the node send whatever waits to be sent.
    virtual void flush(NodeId node) = 0;

    void set_strategy(std::shared_ptr<const Strategy> strategy) {
        network_.schedule_batch(scheduler_);
        scheduler_.set_strategy(std::move(strategy));
    }

    /// Runs the node's earliest timer of this kind now. False if none is armed, or it is paused.
    bool fire(NodeId node, std::uint32_t timer_kind);

    /// Earliest first.
    [[nodiscard]] TimerIds armed_timers(NodeId node) const { return timers_.by_deadline(node); }

    /// Any packet of work that is on its way, held links apart.
    [[nodiscard]] std::optional<Slot> work_in_flight() const { return network_.find_work(); }
    [[nodiscard]] Link link_of(Slot slot) const { return network_.flight(slot).link; }
    [[nodiscard]] bool is_held(Link link) const { return network_.obstacles().is_held(link); }
    [[nodiscard]] bool holds_any() const { return network_.obstacles().holds_any(node_count()); }

    [[nodiscard]] std::size_t node_count() const { return choice_counts_.size(); }
    [[nodiscard]] const NetworkCounts& packet_counts() const { return network_.counts(); }
    [[nodiscard]] const MessageCounts& message_counts() const { return message_counts_; }

    /// Of every event so far, with its time and place.
    [[nodiscard]] std::uint64_t digest() const { return digest_.value(); }

    /// The nodes, the traffic and the armed timers. Nothing of the driver's: no clock, queue,
    /// obstacle, id or count.
    void serialise(Writer& writer) const;

protected:
    Simulation(const Simulation&) = default;
    Simulation& operator=(const Simulation&) = default;

    /// The slot may be reused once the packet has been taken out of it.
    virtual void receive_packet(Slot slot, Link link) = 0;
    virtual void prefetch_packet(Slot slot) const = 0;
    virtual void lose_packet(Slot slot, Link link) = 0;
    virtual void run_timer(NodeId node, TimerId timer) = 0;
    virtual void serialise_nodes(Writer& writer) const = 0;
    virtual void serialise_packet(Slot slot, Writer& writer) const = 0;

    Network::Launch launch(Link link, const Envelope& envelope) {
        return network_.launch(link, envelope, machine(link.to).lag, scheduler_);
    }

private:
    friend class NodeContext;

    void prefetch_upcoming() const;
    void handle(const Appointment& appointment);
    void flush_senders(const LinkSet& links);
    void land_in_turn(const Slots& slots, std::optional<std::uint32_t> packet_count);
    void land(Slot slot, bool overrides_hold);
    void note_event(std::uint64_t place, std::uint64_t what);

    Scheduler scheduler_;
    Network network_;
    Timers timers_;
    std::vector<Machine> machines_;
    std::vector<std::uint64_t> choice_counts_;
    MessageCounts message_counts_;
    std::uint64_t last_message_id_ = 0;
    std::uint64_t last_handler_ = 0;
    std::optional<std::uint32_t> fired_timer_;
    Digest digest_;
};

/// What a handler may do besides sending. It leads to no other node.
class NodeContext {
public:
    NodeContext(Simulation& simulation, NodeId self)
        : simulation_(&simulation), self_(self), handler_(++simulation.last_handler_) {}

    [[nodiscard]] NodeId self() const { return self_; }
    [[nodiscard]] Time now() const { return simulation_->now(); }
    /// The node's own clock, which may drift from `now`.
    [[nodiscard]] Time clock() const { return machine().clock_at(now()); }
    /// Numbers this run of a handler.
    [[nodiscard]] std::uint64_t handler() const { return handler_; }

    void set_timer(TimerId id, Time due) {
        simulation_->timers_.arm(self_, id, due + machine().lag, simulation_->scheduler_);
    }
    /// Goes by the node's own clock, and is punctual even on a slow node, as a watchdog is.
    void set_alarm(TimerId id, Time reading) {
        simulation_->timers_.arm(self_, id, std::max(now(), machine().when_clock_reads(reading)),
                                 simulation_->scheduler_);
    }
    void cancel_all_timers() { simulation_->timers_.cancel_all(self_); }
    void cancel_timer(TimerId id) { simulation_->timers_.cancel(self_, id); }
    [[nodiscard]] bool is_armed(TimerId id) const {
        return simulation_->timers_.is_armed(self_, id);
    }

    /// Whether `fire` runs this handler for a timer of that kind, as if its time had passed.
    [[nodiscard]] bool is_fired(std::uint32_t timer_kind) const {
        return simulation_->fired_timer_ == timer_kind;
    }

    /// Asks the strategy for a number below `bound`.
    std::uint64_t choose(std::uint64_t bound) {
        const std::uint64_t number = simulation_->choice_counts_[index_of(self_)]++;
        return simulation_->scheduler_.strategy().choice_of(self_, number, bound);
    }

    /// For a work message.
    std::uint64_t new_message_id() { return ++simulation_->last_message_id_; }
    void count_handled(Effort effort) {
        MessageCounts& counts = simulation_->message_counts_;
        ++(effort == Effort::work ? counts.work : counts.housekeeping);
    }

protected:
    [[nodiscard]] Simulation& simulation() const { return *simulation_; }

private:
    [[nodiscard]] const Machine& machine() const { return simulation_->machine(self_); }

    Simulation* simulation_;
    NodeId self_;
    std::uint64_t handler_;
};

}  // namespace ghostsim::sim
