#include <algorithm>

#include <ghostsim/model/bigworld/mercury/addressed_channels.hpp>
#include <ghostsim/model/lists.hpp>

namespace ghostsim::bigworld {
namespace {

constexpr auto peer_of = [](const Channel& channel) { return channel.peer(); };

bool is_between_cell_apps(NodeId peer, const Context& context) {
    return context.settings().is_cell_app(peer) && context.settings().is_cell_app(context.self());
}

constexpr unsigned incarnation_bits = 14;

/// An addressed channel's version names the incarnations at its ends, the lower node's first.
Sequence version_between(NodeId self, Incarnation own, NodeId peer, Incarnation theirs) {
    return self < peer ? Sequence{own} << incarnation_bits | theirs
                       : Sequence{theirs} << incarnation_bits | own;
}

/// The engine's flush timer runs all the time and restarts with each tick. Ours is armed only when
/// there is something to flush, for the same moment, unless the next tick comes first.
void arm_flush(const Context& context) {
    const Duration into_tick = context.now() - (context.game_time() * context.settings().tick);
    const Duration due = sim::next_multiple(into_tick, context.settings().flush_period);
    if (due < context.settings().tick) {
        context.arm(Timer::flush, context.now() - into_tick + due);
    }
}

}  // namespace

void AddressedChannels::post(NodeId to, Message message, const Context& context) {
    if (is_dead(to)) {
        context.report(Event::discard, message, to);
        return;
    }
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

void AddressedChannels::close(NodeId dead, const Context& context) {
    note({dead, acquaintance(dead).incarnation, true});
    if (context.keeps(Switch::drop_from_dead)) {
        std::erase_if(channels_, [&](const Channel& channel) { return channel.peer() == dead; });
    }
}

bool AddressedChannels::meet(NodeId peer, Incarnation incarnation) {
    if (incarnation <= acquaintance(peer).incarnation) {
        return false;
    }
    note({peer, incarnation});
    std::erase_if(channels_, [&](const Channel& channel) { return channel.peer() == peer; });
    return true;
}

void AddressedChannels::learn(const std::vector<Acquaintance>& others, const Context& context) {
    is_informed_ = true;
    for (const Acquaintance& other : others) {
        if (other.node == context.self()) {
            continue;
        }
        meet(other.node, other.incarnation);
        if (other.is_dead && other.incarnation == acquaintance(other.node).incarnation) {
            close(other.node, context);
        }
    }
}

Acquaintance AddressedChannels::acquaintance(NodeId peer) const {
    const Acquaintance* known = find_by(known_, &Acquaintance::node, peer);
    return known == nullptr ? Acquaintance{peer} : *known;
}

void AddressedChannels::note(Acquaintance peer) {
    std::erase_if(known_, [&](const Acquaintance& known) { return known.node == peer.node; });
    known_.insert(std::ranges::upper_bound(known_, peer.node, {}, &Acquaintance::node), peer);
}

bool AddressedChannels::is_open(NodeId peer) const {
    return std::ranges::binary_search(channels_, peer, {}, peer_of);
}

bool AddressedChannels::is_drained() const {
    return std::ranges::none_of(channels_, [&](const Channel& channel) {
        return !is_dead(channel.peer()) && (channel.has_unsent() || channel.awaits_ack_of_work());
    });
}

void AddressedChannels::flush_to(NodeId peer, const Context& context) {
    if (!is_dead(peer)) {
        channel_to(peer, context).send(context);
    }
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
        if (const auto what = channel.pending_work(self, holds); what && !is_dead(channel.peer())) {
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
    const Incarnation theirs = peer == context.self() ? own_ : acquaintance(peer).incarnation;
    return *channels_.emplace(place, kind, peer, no_entity,
                              version_between(context.self(), own_, peer, theirs));
}

bool AddressedChannels::is_between_the_living(NodeId from, const Packet& packet,
                                              const Context& context) {
    if (packet.version == 0 && own_ == 0 && known_.empty()) [[likely]] {
        return true;
    }
    const auto theirs = static_cast<Incarnation>(
        (packet.version >> (context.self() < from ? 0 : incarnation_bits)) %
        (1U << incarnation_bits));
    if (packet.version != version_between(context.self(), own_, from, theirs)) {
        return false;
    }
    if (from == context.self()) {
        return theirs == own_;
    }
    // A successor waits until this process has dealt with the death of the one before it.
    // Nobody announces a manager's, and a new process has yet to hear of any.
    const Acquaintance known = acquaintance(from);
    if ((known.is_dead && theirs == known.incarnation + 1) || !is_informed_ ||
        from == context.settings().manager) {
        meet(from, theirs);
    } else if (theirs > known.incarnation && !packet.number && packet.messages) {
        early_.emplace_back(from, packet);
    }
    return theirs == acquaintance(from).incarnation &&
           !(is_dead(from) && context.keeps(Switch::drop_from_dead));
}

// CHAN-15: a BaseApp's channels are anonymous, and only packet 0 makes one.
bool AddressedChannels::opens_or_continues(NodeId from, const Packet& packet,
                                           const Context& context) const {
    const Settings& settings = context.settings();
    return (!settings.is_base_app(from) && !settings.is_base_app(context.self())) ||
           packet.number.value_or(0) == 0 || is_open(from);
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
