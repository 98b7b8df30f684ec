#pragma once

#include <utility>
#include <vector>

#include <ghostsim/sim/simulation.hpp>

namespace ghostsim::sim {

/// The contents of the packets in flight.
template <class Packet>
class Traffic : public Simulation {
public:
    using Simulation::Simulation;

    /// False if the network loses it at once, in which case the packet is left as it was.
    bool transmit(Link link, const Envelope& envelope, Packet& packet) {
        const Network::Launch slots = launch(link, envelope);
        if (slots.original == no_slot) {
            return false;
        }
        if (slots.copy != no_slot) {
            slot_at(slots.copy) = packet;
        }
        slot_at(slots.original) = std::move(packet);
        return true;
    }

    [[nodiscard]] const Packet& peek(Slot slot) const { return packets_[slot]; }

protected:
    Packet take(Slot slot) { return std::move(packets_[slot]); }

private:
    void prefetch_packet(Slot slot) const final { __builtin_prefetch(&packets_[slot]); }

    Packet& slot_at(Slot slot) {
        if (slot >= packets_.size()) {
            packets_.resize(slot + 1);
        }
        return packets_[slot];
    }

    std::vector<Packet> packets_;
};

/// All that a handler can reach besides its own node.
template <class Packet>
class Context : public NodeContext {
public:
    Context(Traffic<Packet>& traffic, NodeId self) : NodeContext(traffic, self) {}

    /// The result is for reports: no protocol may know that its packet was lost.
    bool send(NodeId to, const Envelope& envelope, Packet& packet) {
        return static_cast<Traffic<Packet>&>(simulation()).transmit({self(), to}, envelope, packet);
    }
};

/// Nodes that run one protocol over the simulated network. A world is a value: a copy goes on
/// exactly as the original would, and independently of it. Assigning one world to another
/// reuses the memory. A Protocol provides:
///
///     using Node, Packet;
///     void on_packet(Node&, NodeId from, Packet, Context<Packet>&);
///     void on_timer(Node&, TimerId, Context<Packet>&);
///     void on_flush(Node&, Context<Packet>&);          // send whatever waits to be sent
///     void on_lost(const Packet&, NodeId to, Context<Packet>&);     // for reports only
///     void serialise(const Node&, Writer&) const;      // and the same for a Packet
template <class Protocol>
class World final : public Traffic<typename Protocol::Packet> {
public:
    using Node = typename Protocol::Node;
    using Packet = typename Protocol::Packet;

    World(Protocol protocol, std::vector<Node> nodes, NetworkLevel level,
          std::shared_ptr<const Strategy> strategy)
        : Traffic<Packet>(nodes.size(), level, std::move(strategy)),
          protocol_(std::move(protocol)),
          nodes_(std::move(nodes)) {}

    /// Runs `handler(node, context)` on that node, as an event from outside.
    template <class Handler>
    decltype(auto) act_on(NodeId id, Handler&& handler) {
        Context<Packet> context(*this, id);
        return std::forward<Handler>(handler)(nodes_[index_of(id)], context);
    }

    void flush(NodeId id) override {
        if (this->is_paused(id)) {
            return;
        }
        Context<Packet> context(*this, id);
        protocol_.on_flush(nodes_[index_of(id)], context);
    }

    [[nodiscard]] const std::vector<Node>& nodes() const { return nodes_; }
    [[nodiscard]] Protocol& protocol() { return protocol_; }
    [[nodiscard]] const Protocol& protocol() const { return protocol_; }

private:
    void receive_packet(Slot slot, Link link) override {
        Context<Packet> context(*this, link.to);
        protocol_.on_packet(nodes_[index_of(link.to)], link.from, this->take(slot), context);
    }
    void lose_packet(Slot slot, Link link) override {
        Context<Packet> context(*this, link.from);
        protocol_.on_lost(this->take(slot), link.to, context);
    }
    void run_timer(NodeId id, TimerId timer) override {
        Context<Packet> context(*this, id);
        protocol_.on_timer(nodes_[index_of(id)], timer, context);
    }
    void serialise_nodes(Writer& writer) const override {
        for (const Node& node : nodes_) {
            protocol_.serialise(node, writer);
        }
    }
    void serialise_packet(Slot slot, Writer& writer) const override {
        protocol_.serialise(this->peek(slot), writer);
    }

    Protocol protocol_;
    std::vector<Node> nodes_;
};

}  // namespace ghostsim::sim
