#include <algorithm>

#include <ghostsim/model/bigworld/mercury/addressed_channels.hpp>

namespace ghostsim::bigworld {
namespace {

constexpr auto peer_of = [](const Channel& channel) { return channel.peer(); };

bool is_between_cell_apps(NodeId peer, const Context& context) {
    return context.settings().is_cell_app(peer) && context.settings().is_cell_app(context.self());
}

/// The engine's flush timer runs all the time and restarts with each tick. Ours is armed only when
/// there is something to flush, for the same moment, unless the next tick comes first.
void arm_flush(const Context& context) {
    const Duration into_tick = context.now() % context.settings().tick;
    const Duration due = sim::next_multiple(into_tick, context.settings().flush_period);
    if (due < context.settings().tick) {
        context.arm(Timer::flush, context.now() - into_tick + due);
    }
}

}  // namespace

void AddressedChannels::post(NodeId to, Message message, const Context& context) {
    Channel& channel = channel_to(to, context);
    if (!channel.has_unsent()) {
        if (channel.is_regular()) {
            arm_flush(context);
        } else {
            context.arm(Timer::delayed_send, context.now());
        }
    }
    channel.add(std::move(message), context);
}

void AddressedChannels::flush_all(const Context& context) {
    for (Channel& channel : channels_) {
        channel.send(context);
    }
}

void AddressedChannels::flush_regular(const Context& context) {
    for (Channel& channel : channels_) {
        if (channel.is_regular() && (channel.has_unsent() || channel.is_urgent())) {
            channel.send(context);
        }
    }
}

void AddressedChannels::finish_tick(const std::vector<NodeId>& peers, const Context& context) {
    const OnRemoteTickComplete report{context.settings().has_clients ? context.game_time() : 0};
    for (const NodeId peer : peers) {
        channel_to(peer, context).add({no_space, report, Effort::housekeeping}, context);
    }
    for (Channel& channel : channels_) {
        if (channel.is_regular()) {
            channel.send(context);
        }
    }
}

void AddressedChannels::send_delayed(const Context& context) {
    for (Channel& channel : channels_) {
        if (!channel.is_regular() && channel.has_unsent()) {
            channel.send(context);
        }
    }
}

void AddressedChannels::resend(const Context& context) {
    for (Channel& channel : channels_) {
        if (!channel.is_regular() && channel.unacked_count() > 0) {
            channel.send(context);
        }
    }
}

std::optional<PendingWork> AddressedChannels::pending_work(NodeId self, const Holds& holds) const {
    for (const Channel& channel : channels_) {
        if (const auto what = channel.pending_work(self, holds)) {
            return PendingWork{self, no_entity, *what};
        }
    }
    return std::nullopt;
}

Channel& AddressedChannels::channel_to(NodeId peer, const Context& context) {
    const auto place = std::ranges::lower_bound(channels_, peer, {}, peer_of);
    if (place != channels_.end() && place->peer() == peer) {
        return *place;
    }
    const auto kind =
        is_between_cell_apps(peer, context) ? Channel::Kind::regular : Channel::Kind::irregular;
    return *channels_.emplace(place, kind, peer);
}

// CHAN-15: the BaseApp's channels are anonymous, and only packet 0 makes one.
bool AddressedChannels::opens_or_continues(NodeId from, const Packet& packet,
                                           const Context& context) const {
    const NodeId base_app = context.settings().base_app;
    return (from != base_app && context.self() != base_app) || packet.number.value_or(0) == 0 ||
           std::ranges::binary_search(channels_, from, {}, peer_of);
}

// CHAN-7
void AddressedChannels::acknowledge(NodeId peer, const Context& context) {
    Channel& channel = channel_to(peer, context);
    if (!channel.is_regular()) {
        channel.send(context);
    } else if (channel.is_urgent()) {
        arm_flush(context);
    }
}

}  // namespace ghostsim::bigworld
