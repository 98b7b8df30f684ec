#include <algorithm>
#include <optional>
#include <vector>

#include <ghostsim/scenarios/run/true_ranges.hpp>

namespace ghostsim::scenarios {
namespace {

constexpr Distance column_width = 100 * metre;

}  // namespace

TrueRanges::TrueRanges(const WorldSpec& world)
    : world_(&world),
      places_(world.entities.size()),
      entities_(column_width),
      viewers_(column_width) {
    for (const EntitySpec& entity : world.entities) {
        appeal_max_ = std::max(appeal_max_, entity.appeal_radius);
    }
}

std::vector<TrueRanges::Change> TrueRanges::move(EntityId entity, SpaceId space,
                                                 std::optional<Point> at) {
    Place& own = places_[index_of(entity)];
    set_listed(entity, false);
    own.space = space == no_space ? own.space : space;
    own.at = at;
    set_listed(entity, true);
    return review_around(entity);
}

std::vector<TrueRanges::Change> TrueRanges::look(EntityId viewer, std::optional<Distance> radius) {
    set_listed(viewer, false);
    places_[index_of(viewer)].radius = radius;
    radius_max_ = std::max(radius_max_, radius.value_or(0));
    set_listed(viewer, true);
    return review_around(viewer);
}

void TrueRanges::set_listed(EntityId entity, bool is_listed) {
    const Place& own = places_[index_of(entity)];
    const auto change = is_listed ? &SpatialIndex::insert : &SpatialIndex::erase;
    if (own.at) {
        (entities_.*change)(own.space, *own.at, entity);
    }
    if (own.at && own.radius) {
        (viewers_.*change)(own.space, *own.at, entity);
    }
}

void TrueRanges::review(EntityId viewer, EntityId seen, std::vector<Change>& changes) {
    Place& near = places_[index_of(viewer)];
    Place& far = places_[index_of(seen)];
    const EntitySpec& spec = world_->entities[index_of(seen)];
    const bool is_in_range = viewer != seen && !spec.is_server_only && near.radius && near.at &&
                             far.at && near.space == far.space &&
                             is_within_square(*far.at, *near.at, *near.radius + spec.appeal_radius);
    if (is_in_range == near.sees.contains(seen)) {
        return;
    }
    changes.push_back({viewer, seen, is_in_range});
    if (is_in_range) {
        near.sees.insert(seen);
        far.seen_by.insert(viewer);
    } else {
        near.sees.erase(seen);
        far.seen_by.erase(viewer);
    }
}

std::vector<TrueRanges::Change> TrueRanges::review_around(EntityId entity) {
    const Place& own = places_[index_of(entity)];
    std::vector<EntityId> seen(own.sees.begin(), own.sees.end());
    std::vector<EntityId> viewers(own.seen_by.begin(), own.seen_by.end());
    if (own.at) {
        viewers_.visit_within(own.space, square_around(*own.at, radius_max_ + appeal_max_),
                              [&](EntityId id, Point) { viewers.push_back(id); });
    }
    if (own.at && own.radius) {
        entities_.visit_within(own.space, square_around(*own.at, *own.radius + appeal_max_),
                               [&](EntityId id, Point) { seen.push_back(id); });
    }
    std::vector<Change> changes;
    for (const EntityId other : seen) {
        review(entity, other, changes);
    }
    for (const EntityId other : viewers) {
        review(other, entity, changes);
    }
    return changes;
}

}  // namespace ghostsim::scenarios
