#pragma once

#include <cstdint>
#include <vector>

#include <ghostsim/traces/map/ground.hpp>
#include <ghostsim/traces/map/placer.hpp>

namespace ghostsim::traces::map {

/// With the ring that a violation puts around it.
inline constexpr double marker_size = 20;

struct Marker {
    enum class Kind : std::uint8_t { real, ghost, in_flight, gone };

    Kind kind{};
    EntityId entity = no_entity;
    /// Who has the real or the ghost.
    NodeId node = no_node;
    Spot spot;
};

struct Trail {
    enum class Kind : std::uint8_t { walk, jump, tether, flight };

    Kind kind{};
    std::vector<Spot> spots;
};

/// The entities of one space on the page.
struct Figures {
    /// No two overlap, so one may stand a little aside.
    std::vector<Marker> markers;
    std::vector<Trail> trails;
    /// The reals that are not featured. Those that would touch are one dot.
    std::vector<Spot> dots;
};

/// The placer learns of them all.
Figures figures_of(SpaceId space, const Subject& subject, const Ground& ground, Placer& placer);

}  // namespace ghostsim::traces::map
