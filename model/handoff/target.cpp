// From the snapshot's arrival until the player is ACTIVE.

#include <utility>

#include <ghostsim/model/handoff/region.hpp>

namespace ghostsim::handoff {
namespace {

// RH-W3. What names a skill of another configuration cannot be restored.
void drop_combat_state(Avatar& avatar, const EntitySpec& spec) {
    avatar.timers.clear();
    for (std::size_t index = 0; index < spec.properties.size(); ++index) {
        if (!is_ghosted(spec.properties[index].domain)) {
            avatar.properties[index].value = spec.properties[index].value;
        }
    }
}

}  // namespace

bool RegionTurn::awaits_release() const {
    return !turn_.keeps(Switch::one_decider) || !turn_.keeps(Switch::number_inputs);
}

// RH-33
Epoch RegionTurn::next_epoch(const Player& player) const {
    return turn_.keeps(Switch::fence) ? player.epoch + 1 : 0;
}

std::optional<Reject> RegionTurn::reason_to_reject(NodeId source, EntityId id,
                                                   const Snapshot& snapshot) {
    const bool has_place =
        snapshot.near == no_entity
            ? region_.territory.has_cell(snapshot.player->avatar.space, turn_.self())
            : find_real(snapshot.near) != nullptr;
    if (!has_place || (find(id) != nullptr && !turn_.keeps(Switch::one_decider))) {
        return Reject{snapshot.sid};
    }
    // RH-35
    if (snapshot.config_version != region_.config_version ||
        snapshot.map_version != region_.territory.map().version) {
        turn_.reach(Probe::other_version);
        if (turn_.keeps(Switch::settle_before_update)) {
            return Reject{snapshot.sid};
        }
    }
    // RH-19
    if (is_full() && !snapshot.is_evacuee) {
        turn_.reach(Probe::region_full);
        if (!contains(region_.queued_sources, source)) {
            region_.queued_sources.push_back(source);
        }
        return Reject{snapshot.sid, true};
    }
    return std::nullopt;
}

void RegionTurn::on_snapshot(NodeId source, EntityId id, const Snapshot& snapshot) {
    if (const std::optional<Reject> reject = reason_to_reject(source, id, snapshot)) {
        turn_.send(source, id, *reject);
        return;
    }
    Entry entry{snapshot.player->avatar.space, snapshot.player->avatar.at};
    if (const Avatar* near = find_real(snapshot.near)) {
        entry = {near->space, snapshot.to.value_or(near->at)};
    }
    const bool awaits_client =
        turn_.is_on(Option::awaits_switched) && snapshot.player->session != 0;
    const Arrival arrival{snapshot.sid, source, awaits_release(), awaits_client};
    const bool is_decided_here = !turn_.keeps(Switch::one_decider);
    if (is_decided_here) {
        report_phase(id, Phase::waiting_ack, snapshot.sid);
        turn_.send(source, id, Takeover{snapshot.sid, entry});
        take_over(id, {snapshot, entry, arrival});
    } else if (Staged& staged = region_.staged[id]; staged.snapshot.sid < snapshot.sid) {
        staged = {snapshot, entry, arrival, std::move(staged.writes)};
        news_.insert(id);
        report_phase(id, Phase::waiting_ack, snapshot.sid);
        const Player& player = *snapshot.player;
        turn_.send(
            gateway(), id,
            Claim{snapshot.sid, data_version(next_epoch(player), player.avatar.version), entry});
    }
}

// RH-30
void RegionTurn::on_decision(EntityId id, const Decision& decision) {
    if (Copy* copy = attempt_of(id, decision.sid)) {
        decision.is_commit ? hand_over(id, *copy, {}) : roll_back(id, *copy);
    }
    const auto found = region_.staged.find(id);
    if (found == region_.staged.end() || found->second.snapshot.sid != decision.sid) {
        return;
    }
    const Staged staged = std::move(region_.staged.extract(found).mapped());
    news_.insert(id);
    if (decision.is_commit) {
        take_over(id, staged);
    } else {
        replay(id, {}, staged.writes);
    }
}

void RegionTurn::take_over(EntityId id, const Staged& staged) {
    const Snapshot& snapshot = staged.snapshot;
    const bool is_teleport = snapshot.near != no_entity;
    erase(id);
    region_.successors.erase(id);
    Copy& copy = region_.copies[id] = {
        .player = *snapshot.player,
        .phase = Phase::waiting_ack,
        .arrival = staged.arrival,
        .writes = staged.writes,
        .is_on_old_map = snapshot.map_version != region_.territory.map().version};
    copy.arrival->is_teleport = is_teleport;
    copy.player.epoch = next_epoch(copy.player);
    Avatar& avatar = copy.player.avatar;
    if (snapshot.config_version != region_.config_version &&
        !turn_.keeps(Switch::settle_before_update)) {
        drop_combat_state(avatar, turn_.settings().spec_of(id));
    }
    kit::report_gain(turn_, id, avatar, is_teleport ? cause::teleport : cause::offload,
                     staged.arrival.source);
    if (is_teleport) {
        kit::land(turn_, id, avatar, staged.entry.space, staged.entry.at);
    }
    // It serves the client that the snapshot names, whether or not that has left since (RH-U12).
    if (copy.player.session != 0) {
        report_witness(id);
    }
    fetch(id);
    turn_.arm(Timer::state, id, turn_.duration(Option::state_timeout));
    activate_if_ready(id);
}

Arrival* RegionTurn::arrival_of(EntityId id, Sid sid) {
    if (Copy* copy = find(id); copy != nullptr && copy->arrival && copy->arrival->sid == sid) {
        return &*copy->arrival;
    }
    const auto staged = region_.staged.find(id);
    return staged != region_.staged.end() && staged->second.arrival.sid == sid
               ? &staged->second.arrival
               : nullptr;
}

void RegionTurn::on_release(EntityId id, const Release& release) {
    if (Arrival* arrival = arrival_of(id, release.sid)) {
        arrival->awaits_release = false;
        arrival->released = release.ring;
        activate_if_ready(id);
    }
}

void RegionTurn::on_switched(EntityId id, Sid sid) {
    if (Arrival* arrival = arrival_of(id, sid)) {
        arrival->awaits_client = false;
        activate_if_ready(id);
    }
}

// RH-3, RH-6
void RegionTurn::activate_if_ready(EntityId id) {
    Copy* copy = find(id);
    if (copy == nullptr || !copy->arrival || copy->arrival->awaits_release ||
        copy->arrival->awaits_client) {
        return;
    }
    const Arrival arrival = std::move(*copy->arrival);
    copy->arrival.reset();
    enter(id, *copy, Phase::active, arrival.sid);
    turn_.report(
        {.event = Event::migration_end, .entity = id, .name = reason::done, .id = arrival.sid});
    news_.insert(id);
    const std::vector<Input> held = std::exchange(copy->ring, {});
    const std::vector<kit::Call> writes = std::exchange(copy->writes, {});
    run_callback(id, arrival.is_teleport ? kit::callback::on_teleport_success
                                         : kit::callback::on_entered_cell);
    replay(id, arrival.released, writes);
    for (const Input& input : held) {
        on_input(gateway(), id, input);
    }
}

// RH-11, RH-12. Under RH-30 the gateway has decided, so nothing is dropped.
void RegionTurn::on_state_timeout(EntityId id) {
    Copy& copy = *find(id);
    if (!copy.arrival) {
        fail(id, copy);
    } else if (turn_.is_on(Option::keeps_on_timeout) || turn_.keeps(Switch::one_decider)) {
        copy.arrival->awaits_release = copy.arrival->awaits_client = false;
        activate_if_ready(id);
    } else {
        kit::report_loss(turn_, id, copy.player.avatar, "dropped");
        erase(id);
    }
}

}  // namespace ghostsim::handoff
