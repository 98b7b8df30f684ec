#pragma once

#include <optional>
#include <tuple>
#include <vector>

#include <ghostsim/model/bigworld/mercury/channel.hpp>

namespace ghostsim::bigworld {

/// One process's channels to other processes, made on demand.
class AddressedChannels {
public:
    /// Between CellApps the message leaves with the next flush (TICK-2); otherwise on the next pass
    /// of the event loop (CHAN-3).
    void post(NodeId to, Message message, const Context& context);

    /// Calls `handle(message)` for each message that the packet brings in order, then acks.
    template <class Handle>
    void receive(NodeId from, const Packet& packet, const Context& context, const Handle& handle) {
        if (!opens_or_continues(from, packet, context)) {
            return;
        }
        for (const Shared<Messages>& messages :
             channel_to(from, context).receive(packet, from, context)) {
            for (const Message& message : *messages) {
                context.note_received(message);
                handle(message);
            }
        }
        acknowledge(from, context);
    }

    void flush_to(NodeId peer, const Context& context) { channel_to(peer, context).send(context); }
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
        return std::tie(self.channels_);
    }

private:
    Channel& channel_to(NodeId peer, const Context& context);
    [[nodiscard]] bool opens_or_continues(NodeId from, const Packet& packet,
                                          const Context& context) const;
    void acknowledge(NodeId peer, const Context& context);

    /// By peer.
    std::vector<Channel> channels_;
};

}  // namespace ghostsim::bigworld
