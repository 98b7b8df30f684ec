// How the real's end of a Base channel travels inside `onload` (CHAN-22).

#include <ghostsim/model/bigworld/mercury/channel.hpp>
#include <ghostsim/sim/codec.hpp>

namespace ghostsim::bigworld {
namespace {

constexpr Duration round_trip_after_move = std::chrono::milliseconds(500);

}  // namespace

void Channel::write_to(sim::Writer& writer, const Context& context) const {
    if (!unacked_.empty()) {
        context.reach(Probe::unacked_packets_moved);
    }
    if (!buffered_.empty()) {
        context.reach(Probe::buffered_packets_moved);
    }
    writer(wrap(version_ + 1));
    writer(context.keeps(Switch::stream_creation_version) ? creation_version_ : Sequence{0});

    const bool keeps_unacked = context.keeps(Switch::stream_unacked);
    writer(keeps_unacked ? next_to_transmit_ : next_number_, next_number_);
    writer(keeps_unacked ? unacked_.size() : 0);
    for (std::size_t index = 0; keeps_unacked && index < unacked_.size(); ++index) {
        writer(unacked_[index].packet, unacked_[index].mark, unacked_[index].resend_count);
    }
    writer(highest_ack_);

    const std::vector<Packet> none;
    writer(context.keeps(Switch::stream_expected_number) ? expected_ : Sequence{0});
    writer(buffer_capacity_, context.keeps(Switch::stream_buffered) ? buffered_ : none, partial_);
}

Channel Channel::read_from(sim::Reader& reader, EntityId entity, NodeId base,
                           const Context& context) {
    Channel channel(Kind::real_end, base, entity);
    reader(channel.version_, channel.creation_version_, channel.next_to_transmit_,
           channel.next_number_);
    for (auto left = reader.read<std::size_t>(); left > 0; --left) {
        Unacked& unacked = channel.unacked_.emplace_back();
        reader(unacked.packet, unacked.mark, unacked.resend_count);
        unacked.number = unacked.packet.number.value_or(0);
        unacked.last_sent = context.now();
    }
    reader(channel.highest_ack_, channel.expected_, channel.buffer_capacity_, channel.buffered_,
           channel.partial_);
    channel.round_trip_ = round_trip_after_move;
    channel.last_activity_ = context.now();
    return channel;
}

}  // namespace ghostsim::bigworld
