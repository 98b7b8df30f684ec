// The hard rollback: RH-11, RH-33 and RH-F7.

#include <algorithm>
#include <memory>
#include <utility>

#include <ghostsim/model/handoff/gateway.hpp>

namespace ghostsim::handoff {
namespace {

/// Above any that the lost owner may have used unheard.
constexpr Sid sid_leap = 1'000'000;
constexpr Epoch epoch_leap = 2;

std::vector<NodeId> living_regions(const Gateway& gateway, const Turn& turn) {
    std::vector<NodeId> regions = turn.world().apps;
    std::erase_if(regions, [&](NodeId region) { return gateway.has_cast_out(region); });
    return regions;
}

void begin_rollback(Record& record, EntityId id, const Turn& turn) {
    turn.reach(Probe::hard_rollback);
    turn.report({.event = Event::migration_end,
                 .entity = id,
                 .name = reason::hard_rollback,
                 .id = record.sid});
    turn.report({.event = Event::base_reset, .entity = id, .name = reason::restore});
    abort_attempt(record, id, turn);
    if (const auto early = std::exchange(record.early_claim, std::nullopt)) {
        turn.send(early->first, id, Decision{early->second.sid, false});
    }
    reroute(record, id, no_node, turn);
    record.is_loading = true;
    record.sid = (record.sid / sid_leap + 1) * sid_leap;
    record.epoch = turn.keeps(Switch::fence) ? record.epoch + epoch_leap : 0;
    // Nobody knows which of them the lost owner applied.
    record.queue.clear();
    record.downlink.reset(record.downlink.session());
    tell_client(record, id, Reconnect{}, turn);
    turn.send(turn.settings().node(store_name), id, Load{record.epoch});
}

// The manager's map may still have the dead in it.
NodeId region_for(const Gateway& gateway, const Avatar& avatar, const Turn& turn) {
    PartitionTree tree = gateway.map->of(avatar.space);
    for (const NodeId dead : gateway.dead) {
        if (tree.has_cell(dead) && tree.cells().size() == 1) {
            return living_regions(gateway, turn).front();
        }
        if (tree.has_cell(dead)) {
            tree.remove(dead);
        }
    }
    return tree.cell_at(avatar.at);
}

}  // namespace

void check_silence(Gateway& gateway, const Turn& turn) {
    const Duration timeout = turn.duration(Option::region_timeout);
    turn.arm_periodic(Timer::heartbeat, heartbeat_period(timeout));
    const auto silence_of = [&](NodeId region) {
        return turn.clock() - gateway.last_heard.value[region];
    };
    const std::vector<NodeId> regions = living_regions(gateway, turn);
    if (regions.empty()) {
        return;
    }
    // A gateway that hears nobody is more likely to be cut off itself.
    const auto [heard_last, silent] = std::ranges::minmax(regions, {}, silence_of);
    if (silence_of(silent) > timeout && silence_of(heard_last) <= timeout / 2) {
        declare_dead(gateway, silent, reason::timeout, turn);
    }
}

void declare_dead(Gateway& gateway, NodeId region, std::string_view why, const Turn& turn) {
    std::vector<NodeId> survivors = living_regions(gateway, turn);
    if (!erase_one(survivors, region) || survivors.empty()) {
        return;
    }
    turn.report(
        {.event = Event::death_declare, .peer = region, .name = why, .awaiting = survivors});
    insert_sorted(gateway.dead, region);
    if (turn.keeps(Switch::fence)) {
        turn.report({.event = Event::node_fence, .peer = region});
    }
    turn.close(region);
    survivors.push_back(turn.settings().node(manager_name));
    survivors.push_back(turn.settings().node(aoi_name));
    for (const NodeId other : survivors) {
        turn.send(other, no_entity, Obituary{region});
    }
    for (std::size_t index = 0; index < gateway.records.size(); ++index) {
        Record& record = gateway.records[index];
        if (record.owner == region) {
            begin_rollback(record, id_at<EntityId>(index), turn);
        } else if (record.target == region && turn.keeps(Switch::one_decider)) {
            abort_attempt(record, id_at<EntityId>(index), turn);
        }
    }
}

void on_loaded(Gateway& gateway, EntityId id, const Loaded& row, const Turn& turn) {
    Record& record = gateway.records[index_of(id)];
    auto player = std::make_shared<Player>(*row.player);
    if (player->version() < record.handoff_version && turn.keeps(Switch::check_save_version)) {
        player->avatar.space = record.handoff_entry.space;
        player->avatar.at = record.handoff_entry.at;
    }
    player->session = record.downlink.session();
    player->epoch = record.epoch;
    player->last_sid = record.sid;
    player->last_input = record.last_input - static_cast<std::uint32_t>(record.queue.size());
    player->inventory_version = row.inventory.version;
    record.is_loading = false;
    reroute(record, id, region_for(gateway, player->avatar, turn), turn);
    turn.send(record.owner, id, Restore{player, row.inventory});
    release_queue(record, id, turn);
    for (const kit::Call& call : std::exchange(record.writes, {})) {
        pass_write(record, id, call, turn);
    }
}

}  // namespace ghostsim::handoff
