// What a region tells its neighbours and its players of who is where: RH-14 to RH-18.

#include <algorithm>
#include <iterator>
#include <memory>
#include <ranges>
#include <utility>

#include <ghostsim/model/handoff/region.hpp>

namespace ghostsim::handoff {

void RegionTurn::report_witness(EntityId id) const {
    turn_.report({.event = Event::witness_range,
                  .entity = id,
                  .route = flags::grid,
                  .range = turn_.option(Option::aoi_square)});
}

Shared<Sighting> RegionTurn::sighting_of(EntityId id, const Copy& copy, bool is_own) const {
    const EntitySpec& spec = turn_.settings().spec_of(id);
    if (spec.is_server_only && !is_own) {
        return nullptr;
    }
    const Avatar& avatar = copy.player.avatar;
    Sighting seen{id, turn_.self(), copy.player.version(), avatar.space, avatar.at};
    for (std::size_t index = 0; index < spec.properties.size(); ++index) {
        const Domain domain = spec.properties[index].domain;
        if (is_own ? is_seen_by_own_client(domain) : is_seen_by_other_clients(domain)) {
            seen.values.push_back({id_at<PropertyId>(index), avatar.properties[index]});
        }
    }
    return std::make_shared<Sighting>(std::move(seen));
}

// Null if the viewer's client is not to have it.
Shared<Sighting> RegionTurn::shown_to(EntityId viewer, const Copy& copy, EntityId id) {
    if (id == viewer) {
        return sighting_of(id, copy, true);
    }
    Shared<Sighting> seen = region_.hearsay.latest(id);
    if (const Shared<Sighting> local = region_.publisher.current(id);
        local && (find_real(id) != nullptr || !seen || seen->version < local->version)) {
        seen = local;
    }
    return seen && are_adjacent(copy.view.centre, square_at(seen->space, seen->at, turn_))
               ? seen
               : nullptr;
}

// A staged player counts, so that its neighbours are known by the time that it is ACTIVE.
void RegionTurn::update_subscriptions() {
    std::set<Square> wanted;
    const auto add_around = [&](SpaceId space, Point at) {
        const Square centre = square_at(space, at, turn_);
        for (const Distance across : {-1, 0, 1}) {
            for (const Distance along : {-1, 0, 1}) {
                wanted.insert({space, centre.column + across, centre.row + along});
            }
        }
    };
    for (const auto& [id, copy] : region_.copies) {
        if (copy.player.session != 0) {
            add_around(copy.player.avatar.space, copy.player.avatar.at);
        }
    }
    for (const auto& [id, staged] : region_.staged) {
        if (staged.snapshot.player->session != 0) {
            add_around(staged.entry.space, staged.entry.at);
        }
    }
    if (std::ranges::equal(wanted, region_.subscribed)) {
        return;
    }
    region_.subscribed.assign(wanted.begin(), wanted.end());
    const Body request = wanted.empty() ? Body(Unsubscribe{}) : Subscribe{region_.subscribed};
    if (turn_.is_on(Option::has_central_aoi)) {
        turn_.send(turn_.settings().node(aoi_name), no_entity, request);
        return;
    }
    for (const NodeId other : turn_.world().apps) {
        if (other != turn_.self() && !turn_.is_closed(other)) {
            turn_.send(other, no_entity, request);
        }
    }
}

// RH-18
void RegionTurn::send_crossing(EntityId viewer, Copy& copy, const std::set<EntityId>& candidates) {
    Crossing crossing{copy.player.session};
    for (const EntityId id : candidates) {
        if (Shared<Sighting> seen = shown_to(viewer, copy, id)) {
            copy.view.shown[id] = seen->version;
            crossing.seen.push_back(std::move(seen));
        }
    }
    std::ranges::sort(crossing.seen, {}, [&](const Shared<Sighting>& seen) {
        return std::tuple(seen->entity != viewer, distance_between(seen->at, copy.player.avatar.at),
                          seen->entity);
    });
    turn_.send(gateway(), viewer, std::move(crossing));
}

void RegionTurn::update_view(EntityId viewer, Copy& copy) {
    View& view = copy.view;
    const Square centre = square_at(copy.player.avatar.space, copy.player.avatar.at, turn_);
    const bool has_moved = std::exchange(view.centre, centre) != centre;
    std::set<EntityId> everyone;
    if (std::exchange(view.is_behind, false) || has_moved || view.needs_crossing) {
        std::ranges::copy(region_.hearsay.entities(), std::inserter(everyone, everyone.end()));
        std::ranges::copy(region_.copies | std::views::keys,
                          std::inserter(everyone, everyone.end()));
        std::ranges::copy(view.shown | std::views::keys, std::inserter(everyone, everyone.end()));
    }
    if (std::exchange(view.needs_crossing, false)) {
        send_crossing(viewer, copy, everyone);
        return;
    }
    const Session session = copy.player.session;
    for (const EntityId id : everyone.empty() ? news_ : everyone) {
        const Shared<Sighting> seen = shown_to(viewer, copy, id);
        if (!seen) {
            if (view.shown.erase(id) > 0) {
                turn_.send(gateway(), viewer, ViewLeave{session, id});
            }
        } else if (const auto [shown, is_new] = view.shown.try_emplace(id, seen->version); is_new) {
            turn_.send(gateway(), viewer, ViewEnter{session, seen});
        } else if (std::exchange(shown->second, seen->version) != seen->version) {
            turn_.send(gateway(), viewer, ViewUpdate{session, seen});
        }
    }
}

void RegionTurn::spread_news() {
    if (news_.empty() || !turn_.settings().has_clients) {
        return;
    }
    // A frozen copy still serves AOI reads (RH-6).
    bool concerns_a_player = false;
    for (const EntityId id : news_) {
        const Copy* copy = find(id);
        region_.publisher.publish(id, copy == nullptr ? nullptr : sighting_of(id, *copy, false),
                                  turn_);
        concerns_a_player = concerns_a_player || turn_.settings().spec_of(id).has_client();
    }
    if (concerns_a_player) {
        update_subscriptions();
    }
    for (auto& [id, copy] : region_.copies) {
        if (copy.player.session != 0 && copy.is_playing()) {
            update_view(id, copy);
        }
    }
}

}  // namespace ghostsim::handoff
