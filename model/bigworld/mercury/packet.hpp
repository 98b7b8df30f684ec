#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include <ghostsim/model/bigworld/messages.hpp>

namespace ghostsim::bigworld {

inline constexpr Sequence sequence_count = Sequence{1} << 28U;

constexpr Sequence wrap(Sequence number) {
    return number & (sequence_count - 1);
}

/// Numbers and versions compare circularly (CHAN-4).
constexpr bool precedes(Sequence left, Sequence right) {
    return wrap(left - right) > sequence_count / 2;
}

using Messages = std::vector<Message>;

struct Packet {
    /// The entity whose Base channel this is, or none on an addressed channel.
    EntityId channel = no_entity;
    Sequence version = 0;
    /// None on a packet that only acknowledges (CHAN-5), and on an addressed one at link level.
    std::optional<Sequence> number;
    Sequence cumulative_ack = 0;
    std::vector<Sequence> single_acks;

    /// Both, unless the packet is a fragment of a larger bundle (CHAN-3).
    bool starts_bundle = true;
    bool ends_bundle = true;
    /// On no channel. `version` is then the incarnation of the process that it is about.
    bool is_datagram = false;
    /// CHAN-24
    bool is_critical = false;
    std::uint32_t size = 0;
    /// Of the whole bundle.
    Effort effort = Effort::housekeeping;
    sim::MessageKinds carried = 0;
    /// Those whose last byte is in this packet, if any.
    Shared<Messages> messages;
};

}  // namespace ghostsim::bigworld
