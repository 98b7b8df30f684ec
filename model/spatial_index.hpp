#pragma once

#include <algorithm>
#include <tuple>
#include <utility>
#include <vector>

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

    void insert(SpaceId space, Point at, EntityId id);
    /// Does nothing unless the entity was put there.
    void erase(SpaceId space, Point at, EntityId id);
    /// As `erase` and `insert`, but a short step shifts no other entries.
    void move(SpaceId space, Point from, Point to, EntityId id);

    /// Calls `visit(id, at)` for each entity in `area`, edges included. It must not change the
    /// index.
    template <class Visit>
    void visit_within(SpaceId space, const Rect& area, const Visit& visit) const {
        const Place last = place_of(space, area.high);
        for (auto column =
                 std::ranges::lower_bound(columns_, place_of(space, area.low), {}, &Column::place);
             column != columns_.end() && column->place <= last; ++column) {
            for (auto entry = std::ranges::lower_bound(column->entries, area.low.z, {}, &Entry::z);
                 entry != column->entries.end() && entry->z <= area.high.z; ++entry) {
                if (area.low.x <= entry->x && entry->x <= area.high.x) {
                    visit(entry->id, Point{entry->x, entry->z});
                }
            }
        }
    }

    template <class Self>
    static auto fields(Self& self) {
        return std::tie(self.columns_);
    }

    using Place = std::pair<SpaceId, Distance>;
    struct Entry {
        Distance z = 0;
        EntityId id{};
        Distance x = 0;
    };
    struct Column {
        Place place;
        /// By z and id. Never empty.
        std::vector<Entry> entries;
    };

private:
    // Rounding towards zero makes one column twice as wide, and keeps the order.
    [[nodiscard]] Place place_of(SpaceId space, Point at) const { return {space, at.x / width_}; }
    /// Where an entity is kept, or would be.
    struct Spot {
        std::vector<Column>::iterator column;
        /// Only if the column exists.
        std::vector<Entry>::iterator entry;
        bool has_column = false;
        bool has_entry = false;
    };

    Spot locate(Place place, Distance z, EntityId id);

    Distance width_ = metre;
    std::vector<Column> columns_;
};

}  // namespace ghostsim
