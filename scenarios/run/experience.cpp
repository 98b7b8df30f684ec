#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <ghostsim/scenarios/run/experience.hpp>

namespace ghostsim::scenarios {

Experience::Experience(const WorldSpec& world) : ranges_(world), owners_(world.entities.size()) {
    for (std::size_t index = 0; index < world.entities.size(); ++index) {
        if (world.entities[index].has_client()) {
            players_[id_at<EntityId>(index)];
        }
    }
}

void Experience::Sighting::update_wait(Time now) {
    const bool is_missing = is_in_range && !is_created && !is_withheld;
    awaited_since = is_missing ? std::optional(awaited_since.value_or(now)) : std::nullopt;
}

void Experience::on(const Fact& fact) {
    switch (fact.event) {
        case Event::real_gain:
        case Event::real_lose:
        case Event::update:
            on_real(fact);
            break;
        case Event::node_crash:
        case Event::node_pause:
        case Event::lease_expire:
        case Event::node_wake:
            on_process(fact);
            break;
        case Event::witness_range:
            on_ranges(ranges_.look(fact.entity, fact.range), fact.t);
            break;
        case Event::witness_stop:
        case Event::client_logout:
        case Event::view_reset:
            on_ranges(ranges_.look(fact.entity, std::nullopt), fact.t);
            players_.at(fact.entity).sightings.clear();
            players_.at(fact.entity).inputs.clear();
            break;
        case Event::input_send:
        case Event::input_apply:
        case Event::view_move:
            on_input(fact);
            break;
        case Event::view_create:
        case Event::view_leave:
        case Event::view_call:
        case Event::property_copy:
        case Event::witness_rule:
            if (fact.other != no_entity && fact.other != fact.entity) {
                on_view(fact);
            }
            break;
        default:
            break;
    }
}

void Experience::on_process(const Fact& fact) {
    for (Ownership& entity : owners_) {
        if (entity.host == fact.node) {
            entity.unserved_since = fact.event == Event::node_wake
                                        ? std::nullopt
                                        : std::optional(entity.unserved_since.value_or(fact.t));
            entity.host = fact.event == Event::node_crash ? no_node : entity.host;
        }
    }
}

void Experience::on_real(const Fact& fact) {
    Ownership& entity = owners_[index_of(fact.entity)];
    if (fact.event == Event::real_lose) {
        entity = {no_node, fact.t, entity.last_arrival};
    } else if (fact.event == Event::real_gain) {
        if (fact.name != cause::create) {
            entity.last_arrival = fact.t;
            felt_.ownerless_ms.add(in_ms(fact.t - entity.unserved_since.value_or(fact.t)));
        }
        entity = {fact.node, std::nullopt, entity.last_arrival};
    }
    // An offloaded entity stays where it is; a teleporting one is nowhere until it lands.
    if (!players_.empty() && (fact.event != Event::real_lose || fact.name != cause::offload)) {
        on_ranges(ranges_.move(fact.entity, fact.space, fact.at), fact.t);
    }
    if (fact.event == Event::real_lose && fact.name == cause::destroy) {
        ranges_.look(fact.entity, std::nullopt);
    }
}

void Experience::on_view(const Fact& fact) {
    auto& sightings = players_.at(fact.other).sightings;
    Sighting& sighting = sightings[fact.entity];
    if (fact.event == Event::view_create) {
        sighting.is_created = true;
        if (const std::optional<Time> since = std::exchange(sighting.awaited_since, std::nullopt)) {
            felt_.aoi_late_ms.add(in_ms(fact.t - *since));
        }
    } else if (fact.event == Event::view_leave) {
        const bool had_appeared = sighting.is_in_range && !sighting.awaited_since;
        felt_.view_flickers +=
            !sighting.is_withheld && (had_appeared || !sighting.is_created) ? 1 : 0;
        sighting = {.is_in_range = sighting.is_in_range,
                    .is_withheld = sighting.is_withheld,
                    .awaited_since = sighting.awaited_since};
        sighting.update_wait(fact.t);
    } else if (fact.event == Event::view_call) {
        felt_.repeated_events += fact.id <= sighting.last_call ? 1 : 0;
        sighting.last_call = std::max(sighting.last_call, fact.id);
    } else if (fact.event == Event::property_copy) {
        std::int64_t& newest = sighting.versions.try_emplace(fact.name, no_version).first->second;
        felt_.repeated_events += fact.version <= newest ? 1 : 0;
        newest = std::max(newest, fact.version);
    } else if (fact.event == Event::witness_rule) {
        sighting.is_withheld = fact.route == flags::withheld;
        sighting.update_wait(fact.t);
    }
    if (sighting.is_blank()) {
        sightings.erase(fact.entity);
    }
}

// An input that was lost or overtaken has its effect with the next that arrives.
void Experience::on_input(const Fact& fact) {
    if (fact.event == Event::view_move) {
        if (fact.entity == fact.other) {
            players_.at(fact.entity).inputs.clear();  // The server has overruled them.
        }
        return;
    }
    std::vector<Input>& inputs = players_.at(fact.entity).inputs;
    if (fact.event == Event::input_send) {
        inputs.push_back({fact.id, fact.t});
        return;
    }
    const auto end = std::ranges::upper_bound(inputs, fact.id, {}, &Input::id);
    for (auto input = inputs.begin(); input != end; ++input) {
        felt_.input_delay_ms.add(in_ms(fact.t - input->sent));
        if (owners_[index_of(fact.entity)].last_arrival >= input->sent) {
            felt_.move_input_delay_ms.add(in_ms(fact.t - input->sent));
        }
    }
    inputs.erase(inputs.begin(), end);
}

void Experience::on_ranges(const std::vector<TrueRanges::Change>& changes, Time now) {
    for (const auto& [viewer, seen, is_in_range] : changes) {
        auto& sightings = players_.at(viewer).sightings;
        Sighting& sighting = sightings[seen];
        sighting.is_in_range = is_in_range;
        if (!is_in_range && sighting.awaited_since.value_or(now) < now) {
            ++felt_.aoi_missed;
            felt_.aoi_late_ms.add(in_ms(now - *sighting.awaited_since));
        }
        sighting.update_wait(now);
        if (sighting.is_blank()) {
            sightings.erase(seen);
        }
    }
}

void Experience::begin(Time now, std::span<const EntityView> entities) {
    start_ = now;
    felt_ = {};
    for (auto& [id, player] : players_) {
        player.bytes_before = entities[index_of(id)].client_bytes;
    }
}

Felt Experience::felt(Time now, std::span<const EntityView> entities) const {
    Felt felt = felt_;
    for (const auto& [id, player] : players_) {
        const std::uint64_t bytes = entities[index_of(id)].client_bytes - player.bytes_before;
        felt.client_bytes.add(bytes);
        felt.client_bytes_per_s.add(bytes * 1000 / std::max<std::uint64_t>(1, in_ms(now - start_)));
        for (const auto& [seen, sighting] : player.sightings) {
            if (sighting.awaited_since) {
                felt.aoi_late_ms.add(in_ms(now - *sighting.awaited_since));
            }
        }
    }
    return felt;
}

}  // namespace ghostsim::scenarios
