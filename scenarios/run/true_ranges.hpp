#pragma once

#include <optional>
#include <set>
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

    /// The world must outlive it.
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
        std::set<EntityId> sees;
        std::set<EntityId> seen_by;
    };

    void set_listed(EntityId entity, bool is_listed);
    void review(EntityId viewer, EntityId seen, std::vector<Change>& changes);
    std::vector<Change> review_around(EntityId entity);

    const WorldSpec* world_;
    /// By EntityId.
    std::vector<Place> places_;
    SpatialIndex entities_;
    SpatialIndex viewers_;
    Distance appeal_max_ = 0;
    Distance radius_max_ = 0;
};

}  // namespace ghostsim::scenarios
