#pragma once

#include <algorithm>
#include <map>
#include <tuple>

#include <ghostsim/model/geometry.hpp>
#include <ghostsim/model/ids.hpp>

namespace ghostsim {

/// Finds the entities near a point. They are kept in order of column and then of z, so a query
/// costs a search for each occupied column that it crosses, and a step for each entity there that
/// is in its range of z.
class SpatialIndex {
public:
    SpatialIndex() = default;
    /// Queries are cheapest if they are a few columns wide.
    explicit SpatialIndex(Distance column_width) : width_(std::max(column_width, metre)) {}

    void insert(SpaceId space, Point at, EntityId id) { xs_[key_of(space, at, id)] = at.x; }
    void erase(SpaceId space, Point at, EntityId id) { xs_.erase(key_of(space, at, id)); }

    /// Calls `visit(id, at)` for each entity in `area`, edges included. It must not change the
    /// index.
    template <class Visit>
    void visit_within(SpaceId space, const Rect& area, const Visit& visit) const {
        const Distance last_column = column_of(area.high.x);
        auto entry = xs_.lower_bound({space, column_of(area.low.x), area.low.z});
        while (entry != xs_.end() && entry->first.space == space &&
               entry->first.column <= last_column) {
            const auto& [key, x] = *entry;
            if (key.z < area.low.z || key.z > area.high.z) {
                const Distance column = key.column + (key.z < area.low.z ? 0 : 1);
                entry = xs_.lower_bound({space, column, area.low.z});
                continue;
            }
            if (area.low.x <= x && x <= area.high.x) {
                visit(key.id, Point{x, key.z});
            }
            ++entry;
        }
    }

    template <class Self>
    static auto fields(Self& self) {
        return std::tie(self.xs_);
    }

    struct Key {
        SpaceId space{};
        Distance column = 0;
        Distance z = 0;
        EntityId id{};

        friend auto operator<=>(const Key&, const Key&) = default;
    };

private:
    // Rounding towards zero makes one column twice as wide, and keeps the order.
    [[nodiscard]] Distance column_of(Distance x) const { return x / width_; }
    [[nodiscard]] Key key_of(SpaceId space, Point at, EntityId id) const {
        return {space, column_of(at.x), at.z, id};
    }

    Distance width_ = metre;
    std::map<Key, Distance> xs_;
};

}  // namespace ghostsim
