#pragma once

#include <ghostsim/model/bigworld/cellapp/turn.hpp>

// The bytes of `onload` (OFF-6).

namespace ghostsim::bigworld {

/// An `onload`, as the destination reads it.
struct OffloadContents {
    bool is_failed_teleport = false;
    bool is_teleport = false;
    SpaceId source_space = no_space;
    std::vector<NodeId> haunts;
    std::uint8_t unwitnessed_periods = never_witnessed;
    /// Without haunts: those are for the new real to take over (OFF-9).
    RealPart real;
};

Shared<OffloadStream> write_offload_stream(const Entity& entity, bool is_teleport,
                                           const Context& context);

/// `ghost` is the record that the stream lands on. Throws sim::MalformedBytes.
OffloadContents read_offload_stream(const OffloadStream& stream, const Entity& ghost,
                                    const Context& context);

/// The same stream with `teleportFailure` set (TP-9).
Shared<OffloadStream> as_failed_teleport(const OffloadStream& stream);

}  // namespace ghostsim::bigworld
