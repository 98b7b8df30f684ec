#include <ghostsim/model/spatial_index.hpp>

namespace ghostsim {
namespace {

constexpr auto rank_of = [](const SpatialIndex::Entry& entry) {
    return std::pair(entry.z, entry.id);
};

}  // namespace

void SpatialIndex::insert(SpaceId space, Point at, EntityId id) {
    const Place place = place_of(space, at);
    const Entry added{at.z, id, at.x};
    const Spot spot = locate(place, at.z, id);
    if (spot.has_entry) {
        *spot.entry = added;
    } else if (spot.has_column) {
        spot.column->entries.insert(spot.entry, added);
    } else {
        columns_.insert(spot.column, Column{place, {added}});
    }
}

void SpatialIndex::erase(SpaceId space, Point at, EntityId id) {
    const Spot spot = locate(place_of(space, at), at.z, id);
    if (!spot.has_entry) {
        return;
    }
    spot.column->entries.erase(spot.entry);
    if (spot.column->entries.empty()) {
        columns_.erase(spot.column);
    }
}

void SpatialIndex::move(SpaceId space, Point from, Point to, EntityId id) {
    const Place place = place_of(space, from);
    const Spot spot = locate(place, from.z, id);
    if (!spot.has_entry || place != place_of(space, to)) {
        erase(space, from, id);
        insert(space, to, id);
        return;
    }
    const Entry moved{to.z, id, to.x};
    std::vector<Entry>& entries = spot.column->entries;
    auto entry = spot.entry;
    for (; entry != entries.begin() && rank_of(moved) < rank_of(entry[-1]); --entry) {
        *entry = entry[-1];
    }
    for (; entry + 1 != entries.end() && rank_of(entry[1]) < rank_of(moved); ++entry) {
        *entry = entry[1];
    }
    *entry = moved;
}

inline SpatialIndex::Spot SpatialIndex::locate(Place place, Distance z, EntityId id) {
    const auto column = std::ranges::lower_bound(columns_, place, {}, &Column::place);
    if (column == columns_.end() || column->place != place) {
        return {.column = column};
    }
    const auto entry = std::ranges::lower_bound(column->entries, std::pair(z, id), {}, rank_of);
    return {column, entry, true,
            entry != column->entries.end() && rank_of(*entry) == std::pair(z, id)};
}

}  // namespace ghostsim
