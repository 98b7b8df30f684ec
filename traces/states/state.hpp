#pragma once

#include <cstdint>
#include <string_view>

namespace ghostsim::traces::states {

/// Where one move of an entity stands, or one ghost. state.cpp says what each means.
enum class State : std::uint8_t {
    real_on_source,
    real_destroyed,
    real_lost,
    real_restored,

    ghost_prepared_on_dest,
    offload_queued,
    leaving_source,
    streaming_to_dest,
    ghost_on_source,
    real_on_dest,
    await_ghost_set_real,
    ghost_following_new_real,
    source_ghost_gone,

    teleport_leaving,
    teleport_streaming,
    teleport_in_flight,
    teleport_same_app,
    teleport_arrived,
    teleport_await_del_ghost,
    teleport_done,
    teleport_bouncing,
    teleport_back_on_source,
    teleport_failed,

    no_ghost,
    ghost_of_former_real,
    ghost_created,
    ghost_following,
    ghost_in_handover,
    ghost_messages_stored,
    ghost_became_real,
    ghost_deleted,
};

enum class Family : std::uint8_t { real, offload, teleport, ghost };

struct StateInfo {
    State state;
    Family family;
    std::string_view name;
    std::string_view meaning;
};

const StateInfo& info_of(State state);

}  // namespace ghostsim::traces::states
