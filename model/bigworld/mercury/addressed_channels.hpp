#pragma once

#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#include <ghostsim/model/bigworld/mercury/channel.hpp>

namespace ghostsim::bigworld {

/// One process's channels to other processes, made on demand.
class AddressedChannels {
public:
    AddressedChannels() = default;
    explicit AddressedChannels(Incarnation own) : own_(own), is_informed_(false) {}

    /// Between CellApps the message leaves with the next flush (TICK-2); otherwise on the next pass
    /// of the event loop (CHAN-3). One for a dead process is dropped.
    void post(NodeId to, Message message, const Context& context);

    /// Calls `handle(sender, message)` for each message that the packet brings in order, then acks.
    /// News of a death or a birth can release packets that other senders sent too early.
    template <class Handle>
    void receive(NodeId from, const Packet& packet, const Context& context, const Handle& handle) {
        take(from, packet, context, handle);
        if (!early_.empty()) [[unlikely]] {
            for (const auto& [sender, kept] : std::exchange(early_, {})) {
                take(sender, kept, context, handle);
            }
        }
    }

    /// DEATH-15: what is unsent or unacknowledged is lost, and so is all that comes later.
    void close(NodeId dead, const Context& context);
    /// A later incarnation gets a fresh channel. False for one that is no news.
    bool meet(NodeId peer, Incarnation incarnation);
    /// Takes on what another process knows.
    void learn(const std::vector<Acquaintance>& others, const Context& context);

    [[nodiscard]] Incarnation incarnation() const { return own_; }
    [[nodiscard]] Acquaintance acquaintance(NodeId peer) const;
    [[nodiscard]] const std::vector<Acquaintance>& acquaintances() const { return known_; }
    [[nodiscard]] bool is_dead(NodeId peer) const {
        return !known_.empty() && acquaintance(peer).is_dead;
    }
    [[nodiscard]] bool is_open(NodeId peer) const;
    /// Whether no work is unsent or unacknowledged.
    [[nodiscard]] bool is_drained() const;

    void flush_to(NodeId peer, const Context& context);
    void flush_all(const Context& context);

    /// Sends on the channels between CellApps, but leaves idle ones to `finish_tick`.
    void flush_regular(const Context& context);

    /// Sends `onRemoteTickComplete` to `peers`, and on every channel between CellApps (TICK-1).
    void finish_tick(const std::vector<NodeId>& peers, const Context& context);

    /// For the delayed send and the resend timer, which serve the other channels.
    void send_delayed(const Context& context);
    void resend(const Context& context);

    [[nodiscard]] std::optional<PendingWork> pending_work(NodeId self, const Holds& holds) const;

    template <class Self>
    static auto fields(Self& self) {
        return std::tie(self.channels_, self.own_, self.is_informed_, self.known_, self.early_);
    }

private:
    template <class Handle>
    void take(NodeId from, const Packet& packet, const Context& context, const Handle& handle) {
        if (!is_between_the_living(from, packet, context) ||
            !opens_or_continues(from, packet, context)) {
            return;
        }
        for (const Shared<Messages>& messages :
             channel_to(from, context).receive(packet, from, context)) {
            for (const Message& message : *messages) {
                context.note_received(message);
                handle(from, message);
            }
        }
        acknowledge(from, context);
    }

    Channel& channel_to(NodeId peer, const Context& context);
    [[nodiscard]] bool opens_or_continues(NodeId from, const Packet& packet,
                                          const Context& context) const;
    bool is_between_the_living(NodeId from, const Packet& packet, const Context& context);
    void note(Acquaintance peer);
    void acknowledge(NodeId peer, const Context& context);

    /// By peer.
    std::vector<Channel> channels_;
    Incarnation own_ = 0;
    bool is_informed_ = true;
    /// By node. Any other is alive, and the first of its name.
    std::vector<Acquaintance> known_;
    /// From a successor that is not known yet. At link level nobody would send them again.
    std::vector<std::pair<NodeId, Packet>> early_;
};

}  // namespace ghostsim::bigworld
