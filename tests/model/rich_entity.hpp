#pragma once

#include <ghostsim/model/bigworld/cellapp/offload_stream.hpp>
#include <ghostsim/tests/model/channel_rig.hpp>

// A real with something in every part of its offload stream.

namespace ghostsim::bigworld::rig {

/// The real on A. Its packet 0 is unacknowledged; it has the Base's packets 0 and 2.
inline Entity rich_entity(Rig& rig) {
    rig.at(app_a).channel.emplace(Channel::Kind::real_end, base, player, 2);
    rig.inject({base, app_a}, reliable_packet(0, 2));
    rig.inject({base, app_a}, reliable_packet(2, 2));
    rig.send(app_a, numbered(21, 3));
    return {.id = player,
            .space = SpaceId{4},
            .replica = {.position = {777, 888}, .base = base, .properties = {{{}, "ghosted"}}},
            .real = RealPart{
                .properties = {{PropertyId{3}, "gold", 4}, {PropertyId{6}, "key"}},
                .controllers = {.last_id = 9,
                                .timers = {{.id = 8, .due = 50, .interval = 10}},
                                .walk = Walk{.target = {200, -1}, .speed = 7}},
                .haunts = {{app_c, 11}, {app_b, 12}},
                .channel = *rig.at(app_a).channel,
                .undispatched = {Message(player, DestroyEntity{})},
                .witness = Witness{.radius = 30,
                                   .entries = {{.id = EntityId{7},
                                                .handshake = Handshake::done,
                                                .is_in_range = true,
                                                .priority = 3,
                                                .cursor = 6,
                                                .vehicle = EntityId{8},
                                                .level_cursors = {-1},
                                                .level = 1}},
                                   .deficit = 99},
                .corrections = 2,
                .seat = {1, -2},
            }};
}

inline OffloadStream written_stream() {
    Rig rig;
    const Entity entity = rich_entity(rig);
    return *rig.act_on(
        app_a, [&](const Context& context) { return write_offload_stream(entity, true, context); });
}

inline OffloadContents read_on_b(Rig& rig, const OffloadStream& stream) {
    const Entity ghost{.id = player, .replica = {.base = base}};
    return rig.act_on(
        app_b, [&](const Context& context) { return read_offload_stream(stream, ghost, context); });
}

}  // namespace ghostsim::bigworld::rig
