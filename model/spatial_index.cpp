#include <ghostsim/model/spatial_index.hpp>

namespace ghostsim {
namespace {

constexpr auto rank_of = [](const SpatialIndex::Entry& entry) {
    return std::pair(entry.z, entry.id);
};

}  // namespace

void SpatialIndex::insert(SpaceId space, Point at, EntityId id) {
    const Place place = place_of(space, at);
    auto column = std::ranges::lower_bound(columns_, place, {}, &Column::place);
    if (column == columns_.end() || column->place != place) {
        column = columns_.insert(column, {place});
    }
    const auto entry = std::ranges::lower_bound(column->entries, std::pair(at.z, id), {}, rank_of);
    if (entry != column->entries.end() && rank_of(*entry) == std::pair(at.z, id)) {
        entry->x = at.x;
    } else {
        column->entries.insert(entry, {at.z, id, at.x});
    }
}

void SpatialIndex::erase(SpaceId space, Point at, EntityId id) {
    const auto [column, entry] = locate(place_of(space, at), at.z, id);
    if (entry == nullptr) {
        return;
    }
    column->entries.erase(column->entries.begin() + (entry - column->entries.data()));
    if (column->entries.empty()) {
        columns_.erase(columns_.begin() + (column - columns_.data()));
    }
}

void SpatialIndex::move(SpaceId space, Point from, Point to, EntityId id) {
    const Place place = place_of(space, from);
    auto [column, entry] = locate(place, from.z, id);
    if (entry == nullptr || place != place_of(space, to)) {
        erase(space, from, id);
        insert(space, to, id);
        return;
    }
    const Entry moved{to.z, id, to.x};
    for (; entry != &column->entries.front() && rank_of(moved) < rank_of(entry[-1]); --entry) {
        *entry = entry[-1];
    }
    for (; entry != &column->entries.back() && rank_of(entry[1]) < rank_of(moved); ++entry) {
        *entry = entry[1];
    }
    *entry = moved;
}

std::pair<SpatialIndex::Column*, SpatialIndex::Entry*> SpatialIndex::locate(Place place, Distance z,
                                                                            EntityId id) {
    const auto column = std::ranges::lower_bound(columns_, place, {}, &Column::place);
    if (column == columns_.end() || column->place != place) {
        return {};
    }
    const auto entry = std::ranges::lower_bound(column->entries, std::pair(z, id), {}, rank_of);
    if (entry == column->entries.end() || rank_of(*entry) != std::pair(z, id)) {
        return {};
    }
    return {&*column, &*entry};
}

}  // namespace ghostsim
