#pragma once

#include <cstdint>
#include <vector>

#include <ghostsim/model/bigworld/replica.hpp>

namespace ghostsim::bigworld {

enum class Handshake : std::uint8_t {
    enter_pending,
    request_pending,
    create_pending,
    done,
    refresh
};

/// What a Witness knows that its client knows about one entity (AOI-5).
struct EntityCache {
    EntityId id = no_entity;
    Handshake handshake = Handshake::enter_pending;
    bool is_in_range = false;
    bool is_pinned = false;
    bool is_withheld = false;
    bool has_alias = false;
    /// In thousandths (AOI-17).
    std::int64_t priority = 0;
    std::int64_t last_rise = 0;
    EventNumber cursor = 0;
    EntityId vehicle = no_entity;
    /// The cursor at which each finer detail level was last left, nearest first. So its size is the
    /// number of the outermost level.
    std::vector<EventNumber> level_cursors;
    std::uint8_t level = 0;

    [[nodiscard]] bool is_gone() const { return !is_in_range && !is_pinned; }
    [[nodiscard]] bool is_updatable() const {
        return handshake == Handshake::done && !is_gone() && !is_withheld;
    }
};

/// The part of a real that serves its client (AOI-1).
struct Witness {
    Distance radius = 0;
    /// By id.
    std::vector<EntityCache> entries;
    /// These two stay behind in a move (AOI-18).
    std::int32_t deficit = 0;
    std::uint64_t update_count = 0;
};

}  // namespace ghostsim::bigworld
