#include <algorithm>
#include <iterator>

#include <ghostsim/model/bigworld/mercury/channel.hpp>

namespace ghostsim::bigworld {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t packet_size_max = 1472;
constexpr Duration resend_period = 1s;
constexpr Sequence addressed_window = 4096;
constexpr Sequence external_window = 256;
constexpr Sequence addressed_overflow = 8192;
constexpr Sequence indexed_overflow = 4096;

/// After this many resends under a hold, a packet is taken to be waiting for that hold, even if it
/// is on another link: the one for its acks, or one that a ghost forwards it on.
constexpr std::uint32_t resends_that_show_a_hold = 2;

template <class Iterator>
Shared<Messages> share(Iterator first, Iterator last) {
    if (first == last) {
        return nullptr;
    }
    // Most bundles are only this, so they share one copy that nobody owns or counts.
    const auto* lone =
        std::next(first) == last ? first->body.template get_if<OnRemoteTickComplete>() : nullptr;
    if (lone != nullptr && lone->tick == 0) {
        static const Messages heartbeat{{no_space, OnRemoteTickComplete{}, Effort::housekeeping}};
        return {Shared<Messages>(), &heartbeat};
    }
    return std::make_shared<const Messages>(std::make_move_iterator(first),
                                            std::make_move_iterator(last));
}

bool has_work(const std::vector<Packet>& packets) {
    return std::ranges::find(packets, Effort::work, &Packet::effort) != packets.end();
}

}  // namespace

Channel::Channel(Kind kind, NodeId peer, EntityId entity, Sequence version)
    : kind_(kind),
      peer_(peer),
      entity_(entity),
      version_(version),
      creation_version_(version),
      buffer_capacity_(window()) {}

Sequence Channel::window() const {
    if (kind_ == Kind::external) {
        return external_window;
    }
    return is_indexed() ? base_channel_window : addressed_window;
}

void Channel::add(Message message, const Context& context) {
    context.note_sent(message, peer_);
    bundle_.push_back(std::move(message));
}

void Channel::send(const Context& context) {
    if (peer_ == no_node) {
        return;
    }
    resend_lost(context);
    if (kind_ == Kind::external) {
        send_external(context);
    } else if (!bundle_.empty()) {
        send_bundle(context);
    }
    if (owes_ack_) {
        context.transmit(peer_, blank_packet(), Effort::housekeeping);
    }
    is_urgent_ = false;
    if (!is_regular() && kind_ != Kind::external && !unacked_.empty()) {
        context.arm_periodic(Timer::resend, resend_period);
    }
}

Packet Channel::blank_packet() {
    owes_ack_ = false;
    return {.channel = entity_,
            .version = version_,
            .cumulative_ack = expected_,
            .single_acks = std::exchange(single_acks_, {})};
}

void Channel::send_bundle(const Context& context) {
    Effort effort = Effort::housekeeping;
    sim::MessageKinds carried = 0;
    std::size_t size = 0;
    for (const Message& message : bundle_) {
        effort = message.effort == Effort::work ? Effort::work : effort;
        carried |= message.kind_bit();
        size += message.wire_size();
    }
    // At link level the network itself is reliable, but a Base channel outlives its links, and
    // so may a client's.
    const bool needs_numbers =
        is_indexed() || (kind_ == Kind::external && context.settings().has_several_base_apps()) ||
        context.settings().level == sim::NetworkLevel::packet;
    const std::size_t size_max = needs_numbers ? packet_size_max : size;
    // CHAN-24, FIX-46
    const bool is_critical = context.keeps(Switch::creation_is_critical)
                                 ? (carried & kinds_of<CurrentCell>) != 0
                                 : bundle_.back().is<CurrentCell>();
    if (size > size_max) {
        context.reach(Probe::bundle_fragmented);
    }

    auto unpacked = bundle_.begin();
    std::size_t unpacked_offset = 0;
    for (std::size_t offset = 0; offset < size; offset += size_max) {
        const std::size_t end = std::min(size, offset + size_max);
        auto last = end == size ? bundle_.end() : unpacked;
        for (; last != bundle_.end() && unpacked_offset + last->wire_size() <= end; ++last) {
            unpacked_offset += last->wire_size();
        }
        Packet packet = blank_packet();
        packet.starts_bundle = offset == 0;
        packet.ends_bundle = end == size;
        packet.size = static_cast<std::uint32_t>(end - offset);
        packet.is_critical = is_critical;
        packet.effort = effort;
        packet.carried = carried;
        packet.messages = share(std::exchange(unpacked, last), last);
        if (needs_numbers) {
            enqueue(std::move(packet), context);
        } else {
            context.transmit(peer_, std::move(packet), effort);
        }
    }
    bundle_.clear();
    last_activity_ = context.now();
}

// CHAN-11. What is unreliable goes in a packet of its own, which has no number and is sent once.
void Channel::send_external(const Context& context) {
    const auto unreliable =
        std::ranges::stable_partition(bundle_, &Message::is_reliable_for_client);
    Shared<Messages> loose = share(unreliable.begin(), unreliable.end());
    bundle_.erase(unreliable.begin(), unreliable.end());
    if (!bundle_.empty()) {
        send_bundle(context);
    }
    if (loose) {
        Packet packet = blank_packet();
        for (const Message& message : *loose) {
            packet.carried |= message.kind_bit();
            packet.size += static_cast<std::uint32_t>(message.wire_size());
        }
        packet.messages = std::move(loose);
        context.transmit(peer_, std::move(packet), Effort::housekeeping);
    }
}

// CHAN-9
void Channel::enqueue(Packet packet, const Context& context) {
    const Sequence number = std::exchange(next_number_, wrap(next_number_ + 1));
    packet.number = number;
    unacked_.push_back({std::move(packet), number, number, context.now()});
    if (wrap(next_number_ - unacked_.front().number) < window()) {
        transmit_next(context);
        return;
    }
    const auto previous =
        std::ranges::find(unacked_, wrap(next_to_transmit_ - 1), &Unacked::number);
    if (previous == unacked_.end() || context.now() - previous->last_sent > resend_period) {
        transmit_next(context);
    }
}

// Packets that are held back are never acknowledged, so they are the tail of the list.
void Channel::transmit_next(const Context& context) {
    transmit(unacked_[unacked_.size() - wrap(next_number_ - next_to_transmit_)], context);
    next_to_transmit_ = wrap(next_to_transmit_ + 1);
}

// A resend has the current version, but the acks that it had at first (CHAN-17).
void Channel::transmit(Unacked& unacked, const Context& context) const {
    if (unacked.resend_count == 0 || context.keeps(Switch::restamp_resends)) {
        unacked.packet.version = version_;
    }
    unacked.last_sent = context.now();
    // A condemned end's resends can be in flight for minutes, and mean nothing once the Base has
    // reset.
    context.transmit(peer_, unacked.packet,
                     kind_ == Kind::condemned ? Effort::housekeeping : unacked.packet.effort);
}

// CHAN-8
void Channel::resend_lost(const Context& context) {
    // FIX-28. A client sends no input until it has a cell player, so no gap may ever show.
    const bool times_out =
        !is_paced_ || (kind_ == Kind::base_end && context.keeps(Switch::proxy_resends_in_time));
    const Duration patience =
        times_out ? std::max(2 * round_trip_, resend_period) : Duration::max();
    Sequence resends_left = window() / 8;
    for (Unacked& unacked : unacked_) {
        if (resends_left == 0 || !is_transmitted(unacked)) {
            return;
        }
        if (precedes(unacked.mark, highest_ack_) || context.now() - unacked.last_sent > patience ||
            context.is_fired(Timer::resend)) {
            --resends_left;
            ++unacked.resend_count;
            unacked.mark = next_to_transmit_;
            context.report_packet(Event::packet_resend, unacked.packet, peer_);
            transmit(unacked, context);
        }
    }
}

Channel::Released Channel::receive(const Packet& packet, NodeId source, const Context& context) {
    Released released;
    if (precedes(packet.version, creation_version_) &&
        context.keeps(Switch::filter_by_creation_version)) {
        context.reach(Probe::packet_before_creation);  // CHAN-18
        return released;
    }
    last_activity_ = context.now();
    apply_acks(packet, context);
    if (!packet.number) {
        if (packet.messages) {
            released.push_back(packet.messages);
        }
        return released;
    }
    if (kind_ == Kind::base_end) {
        follow_source(packet, source, context);
    }

    const Sequence number = *packet.number;
    owes_ack_ = true;
    is_urgent_ = is_urgent_ || packet.effort == Effort::work || number != expected_;
    if (number == expected_) {
        release(packet, released, context);
        expected_ = wrap(expected_ + 1);
        auto next = buffered_.begin();
        for (; next != buffered_.end() && next->number == expected_; ++next) {
            release(*next, released, context);
            expected_ = wrap(expected_ + 1);
        }
        buffered_.erase(buffered_.begin(), next);
    } else if (precedes(expected_, number)) {
        buffer_early(packet, number, released, context);
    } else if (packet.messages && !context.keeps(Switch::discard_duplicates)) {
        released.push_back(packet.messages);
    }
    return released;
}

void Channel::apply_acks(const Packet& packet, const Context& context) {
    if (unacked_.empty()) {
        return;
    }
    context.require(!precedes(next_to_transmit_, packet.cumulative_ack),
                    "CHAN-I2: a cumulative ack never exceeds what was transmitted", entity_);
    // Behind a long hold, thousands of packets meet thousands that wait, and ack only the first.
    Sequence limit = packet.cumulative_ack;
    for (const Sequence number : packet.single_acks) {
        limit = precedes(number, limit) ? limit : wrap(number + 1);
    }
    const auto end = std::ranges::partition_point(
        unacked_, [&](const Unacked& unacked) { return precedes(unacked.number, limit); });
    const auto kept_end = std::remove_if(unacked_.begin(), end, [&](const Unacked& unacked) {
        const bool is_acked =
            precedes(unacked.number, packet.cumulative_ack) ||
            (is_transmitted(unacked) &&
             std::ranges::find(packet.single_acks, unacked.number) != packet.single_acks.end());
        if (is_acked && unacked.resend_count == 0) {
            round_trip_ = (9 * round_trip_ + context.now() - unacked.last_sent) / 10;
        }
        if (is_acked && precedes(highest_ack_, unacked.number)) {
            highest_ack_ = unacked.number;
        }
        return is_acked;
    });
    unacked_.erase(kept_end, end);
    while (next_to_transmit_ != next_number_ &&
           wrap(next_to_transmit_ - unacked_.front().number) < window()) {
        transmit_next(context);
    }
    is_urgent_ = is_urgent_ || (!packet.single_acks.empty() && !unacked_.empty());
}

// CHAN-19
void Channel::follow_source(const Packet& packet, NodeId source, const Context& context) {
    if (precedes(packet.version, version_) && context.keeps(Switch::test_version_on_switch)) {
        context.reach(Probe::packet_from_older_real);
        return;
    }
    version_ = packet.version;
    if (context.keeps(Switch::switch_on_arrival)) {
        peer_ = source;
    }
}

void Channel::buffer_early(const Packet& packet, Sequence number, Released& released,
                           const Context& context) {
    single_acks_.push_back(number);
    // CHAN-10: a packet too far ahead is discarded, although its ack is on its way.
    const Sequence lead = wrap(number - expected_);
    if (lead > 2 * buffer_capacity_ ||
        lead > window() + (is_indexed() ? indexed_overflow : addressed_overflow)) {
        return;
    }
    buffer_capacity_ *= lead > buffer_capacity_ ? 2 : 1;

    const auto place = std::ranges::lower_bound(buffered_, lead, {}, [&](const Packet& early) {
        return wrap(early.number.value_or(0) - expected_);
    });
    if (place != buffered_.end() && place->number == number) {
        return;
    }
    Packet& kept = *buffered_.insert(place, packet);
    if (kept.messages && !context.keeps(Switch::buffer_early_packets)) {
        released.push_back(std::move(kept.messages));
    }
}

// CHAN-3: a bundle is dispatched only when all its packets are in.
void Channel::release(const Packet& packet, Released& released, const Context& context) {
    context.require(packet.starts_bundle == partial_.empty(),
                    "CHAN-I4: a run of fragments is never interrupted", entity_);
    if (!packet.ends_bundle) {
        partial_.push_back(packet);
        return;
    }
    for (const Packet& fragment : partial_) {
        if (fragment.messages) {
            released.push_back(fragment.messages);
        }
    }
    partial_.clear();
    if (packet.messages) {
        released.push_back(packet.messages);
    }
}

// The open bundle survives, as it does in the engine.
void Channel::reset() {
    Messages unsent = std::move(bundle_);
    const bool is_paced = is_paced_;
    *this = Channel(kind_, no_node, entity_, wrap(version_ + 1));
    is_paced_ = is_paced;
    bundle_ = std::move(unsent);
}

bool Channel::has_unacked_critical() const {
    return std::ranges::any_of(unacked_,
                               [](const Unacked& unacked) { return unacked.packet.is_critical; });
}

void Channel::resend_criticals(const Context& context) {
    for (Unacked& unacked : unacked_) {
        if (unacked.packet.is_critical && is_transmitted(unacked)) {
            ++unacked.resend_count;
            context.report_packet(Event::packet_resend, unacked.packet, peer_);
            transmit(unacked, context);
        }
    }
}

bool Channel::awaits_ack_of_work() const {
    return peer_ != no_node && std::ranges::any_of(unacked_, [](const Unacked& unacked) {
               return unacked.packet.effort == Effort::work;
           });
}

std::optional<std::string_view> Channel::pending_work(NodeId self, const Holds& holds) const {
    if (peer_ == no_node) {
        return std::nullopt;
    }
    if (std::ranges::find(bundle_, Effort::work, &Message::effort) != bundle_.end()) {
        return "a message is still unsent";
    }
    const auto is_held = [&](sim::Link link) {
        return holds.any && holds.simulation->is_held(link);
    };
    const auto awaits_ack = [&](const Unacked& unacked) {
        return unacked.packet.effort == Effort::work &&
               (!holds.any || unacked.resend_count < resends_that_show_a_hold);
    };
    if (std::ranges::any_of(unacked_, awaits_ack) && !is_held({self, peer_})) {
        return "a packet is still unacknowledged";
    }
    if ((has_work(buffered_) || has_work(partial_)) &&
        !(is_indexed() ? holds.any : is_held({peer_, self}))) {
        return "a packet still waits for an earlier one";
    }
    return std::nullopt;
}

}  // namespace ghostsim::bigworld
