#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include <ghostsim/model/cluster.hpp>
#include <ghostsim/model/hooks.hpp>

namespace ghostsim::bigworld {

/// What the scenario has told the game's scripts. Scripts stand for the world outside the protocol,
/// so every node shares this; no protocol rule reads it.
struct Stage {
    std::uint32_t method_named(std::string_view name);

    Hooks hooks;
    /// Where each entity was last real: the address in a mailbox that a script is handed.
    std::vector<NodeId> hosts;
    /// Where each Base last was: whom a step for it goes to, and where its client logs in.
    std::vector<NodeId> base_hosts;
    std::vector<std::string_view> method_names;
    std::uint64_t last_call_id = 0;
    std::uint64_t last_save_id = 0;
    /// The last Property::revision of each entity.
    std::vector<std::uint32_t> revisions;
    /// The last Version of each, so that no life repeats the versions of one that a crash ended.
    std::vector<std::int64_t> versions;
    /// Nobody starts a process once the server has begun to shut down.
    bool has_shut_down = false;
    Walking walking = Walking::without_crowd;
};

}  // namespace ghostsim::bigworld
