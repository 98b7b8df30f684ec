#pragma once

#include <optional>
#include <vector>

#include <ghostsim/model/spatial_index.hpp>
#include <ghostsim/model/world_spec.hpp>

namespace ghostsim::scenarios {

/// Who is in whose area of interest, going by where the reals are rather than by any ghost.
class TrueRanges {
public:
    struct Change {
        EntityId viewer;
        EntityId seen;
        bool is_in_range;
    };

    explicit TrueRanges(const WorldSpec& world);

    /// Without a position, the entity is nowhere. no_space keeps the space that it had.
    std::vector<Change> move(EntityId entity, SpaceId space, std::optional<Point> at);
    /// Without a radius, the entity sees nothing.
    std::vector<Change> look(EntityId viewer, std::optional<Distance> radius);

private:
    struct Place {
        SpaceId space = no_space;
        std::optional<Point> at;
        std::optional<Distance> radius;
        Distance appeal = 0;
        bool is_visible = true;

        [[nodiscard]] bool sees(const Place& other) const;
    };

    std::vector<Change> change(EntityId entity, const Place& next);
    void relist(EntityId entity, const Place& last, const Place& next, bool is_step);

    /// By EntityId.
    std::vector<Place> places_;
    SpatialIndex entities_;
    SpatialIndex viewers_;
    Distance appeal_max_ = 0;
    /// Of all that any viewer has had.
    Distance radius_min_ = unbounded;
    Distance radius_max_ = 0;
};

}  // namespace ghostsim::scenarios
