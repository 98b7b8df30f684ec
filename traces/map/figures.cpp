#include <algorithm>

#include <ghostsim/model/lists.hpp>
#include <ghostsim/traces/map/figures.hpp>

namespace ghostsim::traces::map {
namespace {

constexpr double dot_spacing = 5;
/// A path leaves out what is finer than this, and keeps so many of its last spots.
constexpr double path_grain = 3;
constexpr std::size_t path_spots_max = 400;
/// How far from its cell's border a ghost stands, so that it is plainly inside.
constexpr double ghost_inset = 26;
constexpr double nudge_max = 120;

class Arranger {
public:
    Arranger(SpaceId space, const Subject& subject, const Ground& ground, Placer& placer)
        : space_(space), subject_(&subject), ground_(&ground), placer_(&placer) {}

    Figures figures() && {
        for (const auto& [id, entity] : subject_->scene.entities) {
            if (!contains(subject_->featured, id)) {
                add_dots(entity);
            }
        }
        // Reals come first, since only a ghost is free to stand anywhere in its cell.
        for (const auto add : {&Arranger::add_reals, &Arranger::add_ghosts, &Arranger::add_path,
                               &Arranger::add_flight}) {
            for (const EntityId id : subject_->featured) {
                (this->*add)(id, subject_->scene.entities.at(id));
            }
        }
        for (const Trail& trail : figures_.trails) {
            for (std::size_t index = 1; index < trail.spots.size(); ++index) {
                placer_->add_ink(trail.spots[index - 1], trail.spots[index]);
            }
        }
        return std::move(figures_);
    }

private:
    /// Without a position, it stands in the middle of its node's region.
    [[nodiscard]] std::optional<Spot> spot_of(const Copy& copy, NodeId node) const {
        if (copy.space != space_) {
            return std::nullopt;
        }
        if (copy.at && ground_->bounds) {
            return ground_->spot_of(*copy.at);
        }
        const Region* const region = ground_->region_of(node);
        return region != nullptr ? std::optional(region->box.centre()) : std::nullopt;
    }

    [[nodiscard]] const Marker* principal_of(EntityId id) const {
        const Marker* const first = find_by(figures_.markers, &Marker::entity, id);
        return first != nullptr && first->kind != Marker::Kind::ghost ? first : nullptr;
    }

    bool add_marker(const Marker& marker, const Box& within) {
        const auto box =
            placer_->place({marker_size, marker_size, marker.spot, within, nudge_max, false});
        if (box) {
            figures_.markers.emplace_back(marker).spot = box->centre();
        }
        return box.has_value();
    }

    void add_dots(const Entity& entity) {
        for (const auto& [node, real] : entity.reals) {
            const std::optional<Spot> spot = real.at ? spot_of(real, node) : std::nullopt;
            if (spot &&
                dotted_
                    .emplace(std::lround(spot->x / dot_spacing), std::lround(spot->y / dot_spacing))
                    .second) {
                figures_.dots.push_back(*spot);
                placer_->add_ink(*spot, *spot);
            }
        }
    }

    void add_reals(EntityId id, const Entity& entity) {
        const Box anywhere = ground_->whole.grown(marker_size / 2, marker_size / 2);
        for (const auto& [node, real] : entity.reals) {
            if (const std::optional<Spot> spot = spot_of(real, node)) {
                add_marker({Marker::Kind::real, id, node, *spot}, anywhere);
            }
        }
        const std::optional<Flight>& flight = entity.flight;
        const std::optional<Spot> last = spot_of(entity.latest, entity.latest_host);
        if (entity.reals.empty() && last) {
            const bool flies = flight && !flight->is_discarded;
            add_marker({flies ? Marker::Kind::in_flight : Marker::Kind::gone, id, no_node, *last},
                       anywhere);
        }
    }

    void add_ghosts(EntityId id, const Entity& entity) {
        for (const auto& [node, ghost] : entity.ghosts) {
            const Region* const region = ground_->region_of(node);
            const std::optional<Spot> known = spot_of(ghost, node);
            if (region == nullptr || !known) {
                continue;
            }
            const Spot spot = region->box.grown(-ghost_inset, -ghost_inset).nearest_to(*known);
            const bool has_room = add_marker({Marker::Kind::ghost, id, node, spot}, region->box);
            if (const Marker* const real = principal_of(id); has_room && real != nullptr) {
                figures_.trails.push_back(
                    {Trail::Kind::tether, {real->spot, figures_.markers.back().spot}});
            }
        }
    }

    void add_path(EntityId /*id*/, const Entity& entity) {
        std::vector<std::pair<Spot, const Waypoint*>> stops;
        for (const Waypoint& waypoint : entity.path) {
            if (waypoint.space != space_) {
                stops.emplace_back(Spot{}, nullptr);
            } else if (const Spot spot = ground_->spot_of(waypoint.at);
                       stops.empty() || stops.back().second == nullptr || waypoint.is_jump ||
                       stops.back().first.distance_to(spot) >= path_grain) {
                stops.emplace_back(spot, &waypoint);
            }
        }
        std::optional<Trail::Kind> open;
        for (std::size_t index = stops.size() - std::min(stops.size(), path_spots_max) + 1;
             index < stops.size(); ++index) {
            const auto& [spot, waypoint] = stops[index];
            if (waypoint == nullptr || stops[index - 1].second == nullptr) {
                open.reset();
                continue;
            }
            const Trail::Kind kind = waypoint->is_jump ? Trail::Kind::jump : Trail::Kind::walk;
            if (std::exchange(open, kind) != kind) {
                figures_.trails.push_back({kind, {stops[index - 1].first}});
            }
            figures_.trails.back().spots.push_back(spot);
        }
    }

    void add_flight(EntityId id, const Entity& entity) {
        const Marker* const marker = principal_of(id);
        if (marker == nullptr || marker->kind != Marker::Kind::in_flight) {
            return;
        }
        const Region* const source = ground_->region_of(entity.flight->from);
        const Region* const target = ground_->region_of(entity.flight->to);
        if (source == nullptr || target == nullptr) {
            return;
        }
        constexpr double inset = 2 * ghost_inset;
        const Spot from = source->box.grown(-inset, -inset).nearest_to(marker->spot);
        const Spot to = target->box.grown(-inset, -inset).nearest_to(marker->spot);
        if (from.distance_to(to) > marker_size) {
            figures_.trails.push_back({Trail::Kind::flight, {from, to}});
        }
    }

    SpaceId space_;
    const Subject* subject_;
    const Ground* ground_;
    Placer* placer_;
    Figures figures_;
    std::set<std::pair<std::int64_t, std::int64_t>> dotted_;
};

}  // namespace

Figures figures_of(SpaceId space, const Subject& subject, const Ground& ground, Placer& placer) {
    return Arranger(space, subject, ground, placer).figures();
}

}  // namespace ghostsim::traces::map
