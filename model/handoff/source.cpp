// From the freeze to the end of the source's copy, or its rollback.

#include <memory>
#include <utility>

#include <ghostsim/model/handoff/region.hpp>

namespace ghostsim::handoff {
namespace {

std::string_view cause_of(const Attempt& attempt) {
    return attempt.near == no_entity ? cause::offload : cause::teleport;
}

}  // namespace

Copy* RegionTurn::attempt_of(EntityId id, Sid sid) {
    Copy* copy = find(id);
    return copy != nullptr && copy->attempt && copy->attempt->sid == sid ? copy : nullptr;
}

// RH-3, RH-6
void RegionTurn::freeze(EntityId id, Copy& copy) {
    begin(id, copy);
    copy.attempt->map_version = region_.territory.map().version;
    const Attempt& attempt = *copy.attempt;
    enter(id, copy, Phase::preparing, attempt.sid);
    if (turn_.keeps(Switch::read_only_copy)) {
        copy.is_real = false;
        kit::report_loss(turn_, id, copy.player.avatar, cause_of(attempt), attempt.target);
    }
    turn_.send(gateway(), id, Hold{attempt.sid, attempt.target});
    if (!turn_.keeps(Switch::route_after_ready) && !turn_.keeps(Switch::one_decider)) {
        turn_.send(gateway(), id, Route{attempt.sid, attempt.target});
    }
    advance(id, copy);
}

// RH-4, RH-13
void RegionTurn::advance(EntityId id, Copy& copy) {
    if (copy.phase != Phase::preparing || copy.attempt->awaits_done ||
        contains(region_.to_serialize, id)) {
        return;
    }
    if (!turn_.is_armed(Timer::state, id)) {
        turn_.arm(Timer::state, id, turn_.duration(Option::state_timeout));
    }
    if (!copy.wallet.is_idle()) {
        turn_.reach(Probe::waited_for_assets);
    }
    if (copy.wallet.is_idle() || !turn_.keeps(Switch::commit_assets_first)) {
        region_.to_serialize.push_back(id);
    }
}

// RH-F5, RH-W1
std::uint32_t RegionTurn::snapshot_size(const Copy& copy) const {
    const std::int64_t factor = std::int64_t{turn_.keeps(Switch::small_snapshot) ? 1 : 10} *
                                (turn_.keeps(Switch::compact_serializer) ? 1 : 2);
    return static_cast<std::uint32_t>(
        factor * (turn_.option(Option::snapshot_size) + copy.player.avatar.size()));
}

void RegionTurn::start_serializer() {
    constexpr std::int64_t eight_kilobytes = 8192;
    if (region_.to_serialize.empty() || turn_.is_armed(Timer::serialize, 0)) {
        return;
    }
    const Duration cost = turn_.duration(Option::serialize_time) *
                          snapshot_size(*find(region_.to_serialize.front())) / eight_kilobytes;
    turn_.arm(Timer::serialize, 0, turn_.keeps(Switch::compact_serializer) ? cost : cost * 5 / 4);
}

void RegionTurn::stop_serializing(EntityId id) {
    if (!region_.to_serialize.empty() && region_.to_serialize.front() == id) {
        turn_.cancel(Timer::serialize, 0);
    }
    erase_one(region_.to_serialize, id);
}

void RegionTurn::send_snapshot(EntityId id, Copy& copy) {
    const Attempt& attempt = *copy.attempt;
    const Avatar& avatar = copy.player.avatar;
    enter(id, copy, Phase::transferring, attempt.sid);
    turn_.arm(Timer::state, id, turn_.duration(Option::transfer_timeout));
    if (copy.player.session != 0) {
        if (!turn_.keeps(Switch::early_preload)) {
            send_preload(id, copy);
        }
        turn_.send(gateway(), id, Begin{attempt.sid});
    }
    const Snapshot snapshot{attempt.sid,
                            std::make_shared<Player>(copy.player),
                            attempt.near,
                            attempt.to,
                            region_.config_version,
                            attempt.map_version,
                            !region_.territory.has_cell(avatar.space, turn_.self()),
                            snapshot_size(copy)};
    turn_.report({.event = Event::migration_snapshot, .entity = id, .bytes = snapshot.bytes});
    turn_.send(attempt.target, id, snapshot);
    if (!turn_.keeps(Switch::delete_after_takeover)) {
        hand_over(id, copy, {avatar.space, avatar.at});
    }
}

// RH-10
void RegionTurn::on_takeover(EntityId id, const Takeover& takeover) {
    if (Copy* copy = attempt_of(id, takeover.sid)) {
        hand_over(id, *copy, takeover.entry);
    }
}

// RH-3, RH-6, RH-8, RH-32
void RegionTurn::hand_over(EntityId id, Copy& copy, const Entry& entry) {
    const Attempt attempt = *copy.attempt;
    if (awaits_release()) {
        turn_.send(attempt.target, id, Release{attempt.sid, std::move(copy.ring)});
    }
    if (!turn_.keeps(Switch::one_decider) && turn_.keeps(Switch::route_after_ready)) {
        const DataVersion version =
            data_version(next_epoch(copy.player), copy.player.avatar.version);
        turn_.send(gateway(), id, Route{attempt.sid, attempt.target, version, entry});
    }
    unlock(id);
    for (const kit::Call& call : copy.writes) {
        forward(attempt.target, id, call, turn_);
    }
    if (copy.is_real) {
        kit::report_loss(turn_, id, copy.player.avatar, cause_of(attempt), attempt.target);
    }
    kit::report_copy_deleted(turn_, id);
    region_.successors[id] = attempt.target;
    erase(id);
}

void RegionTurn::on_reject(NodeId target, EntityId id, const Reject& reject) {
    if (Copy* copy = attempt_of(id, reject.sid)) {
        // Under a newer map it may be an evacuee, which needs no room.
        const bool waits =
            reject.is_full && copy->attempt->map_version == region_.territory.map().version;
        copy->awaited_room = waits ? target : no_node;
        fail(id, *copy);
    }
}

// RH-11, RH-30
void RegionTurn::fail(EntityId id, Copy& copy) {
    if (copy.phase == Phase::rollback) {
        return;
    }
    stop_serializing(id);
    turn_.cancel(Timer::preload, id);
    enter(id, copy, Phase::rollback, copy.attempt->sid);
    if (turn_.keeps(Switch::one_decider)) {
        turn_.send(gateway(), id, Abort{copy.attempt->sid});
    } else {
        turn_.send(gateway(), id, Resume{});
        roll_back(id, copy);
    }
}

void RegionTurn::roll_back(EntityId id, Copy& copy) {
    const Attempt attempt = *copy.attempt;
    turn_.reach(Probe::soft_rollback);
    stop_serializing(id);
    if (copy.phase != Phase::rollback) {
        enter(id, copy, Phase::rollback, attempt.sid);
    }
    if (!std::exchange(copy.is_real, true)) {
        kit::report_gain(turn_, id, copy.player.avatar, cause::bounce, attempt.target);
    }
    enter(id, copy, Phase::active, attempt.sid);
    give_up(id, copy);
    copy.view.is_behind = true;
    news_.insert(id);
    const std::vector<Input> ring = std::exchange(copy.ring, {});
    const std::vector<kit::Call> writes = std::exchange(copy.writes, {});
    if (attempt.near != no_entity) {
        run_callback(id, kit::callback::on_teleport_failure);
    }
    replay(id, ring, writes);
}

}  // namespace ghostsim::handoff
