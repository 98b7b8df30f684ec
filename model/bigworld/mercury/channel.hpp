#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <tuple>
#include <vector>

#include <boost/container/small_vector.hpp>

#include <ghostsim/model/bigworld/context.hpp>

namespace ghostsim::sim {
class Reader;
}

namespace ghostsim::bigworld {

/// Which links are held. Only the question whether the world is at rest may ask.
struct Holds {
    const sim::Simulation* simulation;
    bool any;
};

/// One end of a Mercury channel: reliable and ordered delivery over datagrams.
class Channel {
public:
    enum class Kind : std::uint8_t {
        /// Between CellApps. Local regular: its owner flushes it, and acks wait for that (CHAN-2).
        regular,
        /// Any other addressed channel.
        irregular,
        /// The ends of an entity's indexed channel.
        base_end,
        real_end,
        /// The end that a destroyed real has left behind (CHAN-16).
        condemned,
        /// Between a Proxy and its client. Its version numbers the connection.
        external,
    };

    /// Whole bundles that are now in order, to be dispatched by the caller.
    using Released = boost::container::small_vector<Shared<Messages>, 2>;

    Channel() = default;
    Channel(Kind kind, NodeId peer, EntityId entity = no_entity, Sequence version = 0);

    [[nodiscard]] NodeId peer() const { return peer_; }
    [[nodiscard]] Sequence version() const { return version_; }
    [[nodiscard]] Sequence creation_version() const { return creation_version_; }
    [[nodiscard]] bool is_regular() const { return kind_ == Kind::regular; }
    template <class Kind>
    void withdraw_unsent() {
        std::erase_if(bundle_, [](const Message& message) { return message.is<Kind>(); });
    }
    [[nodiscard]] bool has_unsent() const { return !bundle_.empty(); }
    [[nodiscard]] std::size_t unacked_count() const { return unacked_.size(); }
    [[nodiscard]] Time last_activity() const { return last_activity_; }

    /// Whether an ack or a resend should not wait for the next tick.
    [[nodiscard]] bool is_urgent() const { return is_urgent_; }

    void aim_at(NodeId peer) { peer_ = peer; }
    void condemn() {
        kind_ = Kind::condemned;
        is_paced_ = false;
    }
    /// A player's Base channel has traffic each tick. Acks wait for that, and only a gap in them
    /// shows a loss (CHAN-2).
    void set_paced(bool is_paced) { is_paced_ = is_paced; }
    [[nodiscard]] bool is_paced() const { return is_paced_; }

    /// Writes to the open bundle, and sends nothing (CHAN-3).
    void add(Message message, const Context& context);

    /// Resends what is due, then sends the open bundle or the acks that are owed (CHAN-8).
    void send(const Context& context);

    /// CHAN-6, once the caller has found the channel.
    Released receive(const Packet& packet, NodeId source, const Context& context);

    /// Starts afresh without an address, under a new version (CHAN-23).
    void reset();
    /// Older packets no longer move the Base's address (CHAN-19).
    void raise_version_to(Sequence version) { version_ = wrap(version); }

    /// CHAN-24
    [[nodiscard]] bool has_unacked_critical() const;
    void resend_criticals(const Context& context);

    /// Streams this end to the next real. The caller flushes it first (CHAN-22).
    void write_to(sim::Writer& writer, const Context& context) const;
    static Channel read_from(sim::Reader& reader, EntityId entity, NodeId base,
                             const Context& context);

    [[nodiscard]] bool awaits_ack_of_work() const;

    /// What keeps this end from rest, if anything.
    [[nodiscard]] std::optional<std::string_view> pending_work(NodeId self,
                                                               const Holds& holds) const;

    template <class Self>
    static auto fields(Self& self) {
        return std::tie(self.kind_, self.peer_, self.entity_, self.version_, self.creation_version_,
                        self.bundle_, self.next_number_, self.next_to_transmit_, self.unacked_,
                        self.highest_ack_, self.round_trip_, self.expected_, self.buffered_,
                        self.buffer_capacity_, self.partial_, self.owes_ack_, self.single_acks_,
                        self.is_urgent_, self.is_paced_, self.last_activity_);
    }

    struct Unacked {
        Packet packet;
        Sequence number = 0;
        /// An ack above this shows that the packet was lost (CHAN-8).
        Sequence mark = 0;
        Time last_sent{};
        std::uint32_t resend_count = 0;
    };

private:
    [[nodiscard]] bool is_indexed() const { return entity_ != no_entity; }
    [[nodiscard]] Sequence window() const;
    [[nodiscard]] bool is_transmitted(const Unacked& unacked) const {
        return precedes(unacked.number, next_to_transmit_);
    }

    Packet blank_packet();
    void send_bundle(const Context& context);
    void send_external(const Context& context);
    void enqueue(Packet packet, const Context& context);
    void transmit(Unacked& unacked, const Context& context) const;
    void transmit_next(const Context& context);
    void resend_lost(const Context& context);

    void apply_acks(const Packet& packet, const Context& context);
    void follow_source(const Packet& packet, NodeId source, const Context& context);
    void buffer_early(const Packet& packet, Sequence number, Released& released,
                      const Context& context);
    void release(const Packet& packet, Released& released, const Context& context);

    Kind kind_ = Kind::irregular;
    NodeId peer_ = no_node;
    EntityId entity_ = no_entity;
    Sequence version_ = 0;
    Sequence creation_version_ = 0;

    Messages bundle_;
    Sequence next_number_ = 0;
    /// Packets from this one on are held back by the window (CHAN-9).
    Sequence next_to_transmit_ = 0;
    /// Oldest first.
    std::vector<Unacked> unacked_;
    Sequence highest_ack_ = sequence_count - 1;
    Duration round_trip_ = std::chrono::milliseconds(100);

    Sequence expected_ = 0;
    /// Packets beyond a gap, nearest first.
    std::vector<Packet> buffered_;
    Sequence buffer_capacity_ = 0;
    /// The fragments so far of a bundle that is not whole yet.
    std::vector<Packet> partial_;
    bool owes_ack_ = false;
    std::vector<Sequence> single_acks_;
    bool is_urgent_ = false;
    bool is_paced_ = false;
    /// The last receive or first-time send (CHAN-16).
    Time last_activity_{};
};

}  // namespace ghostsim::bigworld
