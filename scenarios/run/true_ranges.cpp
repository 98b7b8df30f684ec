#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include <ghostsim/scenarios/run/true_ranges.hpp>

namespace ghostsim::scenarios {
namespace {

constexpr Distance column_width = 500 * metre;

}  // namespace

TrueRanges::TrueRanges(const WorldSpec& world)
    : places_(world.entities.size()), entities_(column_width), viewers_(column_width) {
    for (std::size_t index = 0; index < places_.size(); ++index) {
        places_[index].appeal = world.entities[index].appeal_radius;
        places_[index].is_visible = !world.entities[index].is_server_only;
        appeal_max_ = std::max(appeal_max_, places_[index].appeal);
    }
}

std::vector<TrueRanges::Change> TrueRanges::move(EntityId entity, SpaceId space,
                                                 std::optional<Point> at) {
    Place next = places_[index_of(entity)];
    next.space = space == no_space ? next.space : space;
    next.at = at;
    return change(entity, next);
}

std::vector<TrueRanges::Change> TrueRanges::look(EntityId viewer, std::optional<Distance> radius) {
    Place next = places_[index_of(viewer)];
    next.radius = radius;
    if (radius) {
        radius_min_ = std::min(radius_min_, *radius);
        radius_max_ = std::max(radius_max_, *radius);
    }
    return change(viewer, next);
}

bool TrueRanges::Place::sees(const Place& other) const {
    return radius && at && other.at && other.is_visible && space == other.space &&
           is_within_square(*other.at, *at, *radius + other.appeal);
}

std::vector<TrueRanges::Change> TrueRanges::change(EntityId entity, const Place& next) {
    const Place last = std::exchange(places_[index_of(entity)], next);
    const bool is_step =
        last.at && next.at && last.space == next.space && last.radius == next.radius;
    relist(entity, last, next, is_step);

    // Only at the rim of a step can anything change.
    const Rect unchanged =
        is_step ? near_both(*last.at, *next.at, radius_min_) : square_around({}, -1);
    // What is lost was near the last place, and what is gained is near the next.
    std::vector<Change> changes;
    const auto compare = [&](const Place& with, const Place& without, bool is_gain) {
        if (!with.at) {
            return;
        }
        viewers_.visit_within(with.space, square_around(*with.at, radius_max_ + with.appeal),
                              [&](EntityId id, Point at) {
                                  const Place& viewer = places_[index_of(id)];
                                  if (!is_within(at, unchanged) && id != entity &&
                                      viewer.sees(with) && !viewer.sees(without)) {
                                      changes.push_back({id, entity, is_gain});
                                  }
                              });
        if (!with.radius) {
            return;
        }
        entities_.visit_within(with.space, square_around(*with.at, *with.radius + appeal_max_),
                               [&](EntityId id, Point at) {
                                   const Place& seen = places_[index_of(id)];
                                   if (!is_within(at, unchanged) && id != entity &&
                                       with.sees(seen) && !without.sees(seen)) {
                                       changes.push_back({entity, id, is_gain});
                                   }
                               });
    };
    compare(last, next, false);
    compare(next, last, true);
    return changes;
}

void TrueRanges::relist(EntityId entity, const Place& last, const Place& next, bool is_step) {
    const auto relist_in = [&](SpatialIndex& index, bool was_listed, bool is_listed) {
        if (is_step && is_listed) {
            index.move(next.space, *last.at, *next.at, entity);
            return;
        }
        if (last.at && was_listed) {
            index.erase(last.space, *last.at, entity);
        }
        if (next.at && is_listed) {
            index.insert(next.space, *next.at, entity);
        }
    };
    relist_in(entities_, true, true);
    relist_in(viewers_, last.radius.has_value(), next.radius.has_value());
}

}  // namespace ghostsim::scenarios
