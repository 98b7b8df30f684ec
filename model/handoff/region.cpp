#include <algorithm>
#include <array>
#include <utility>

#include <ghostsim/model/handoff/region.hpp>
#include <ghostsim/model/overloaded.hpp>

namespace ghostsim::handoff {
namespace {

/// In the order of Phase.
constexpr auto phase_names = std::to_array<std::string_view>(
    {"IDLE", "PREPARING", "TRANSFERRING", "WAITING_ACK", "ACTIVE", "ROLLBACK"});

void beat(const Turn& turn) {
    if (turn.is_on(Option::region_timeout)) {
        turn.send_datagram(turn.settings().front, Heartbeat{});
        turn.arm_periodic(Timer::heartbeat,
                          heartbeat_period(turn.duration(Option::region_timeout)));
    }
}

}  // namespace

void Region::start(const Turn& turn) {
    territory.start(turn);
    beat(turn);
    if (turn.is_on(Option::save_period)) {
        turn.arm_periodic(Timer::save, turn.period(Option::save_period));
    }
    if (turn.is_on(Option::has_central_aoi)) {
        publisher.add_omniscient(turn.settings().node(aoi_name));
    }
}

void Region::create_entities(const Turn& turn) {
    RegionTurn region(*this, turn);
    for (const EntityId id : turn.settings().first_reals_on(turn.self())) {
        region.create(id, {kit::first_avatar(turn.settings().spec_of(id))}, {}, cause::create);
    }
    region.tidy_up();
}

void Region::on_message(NodeId from, const Message& message, const Turn& turn) {
    RegionTurn region(*this, turn);
    region.dispatch(from, message);
    region.tidy_up();
}

void Region::on_timer(sim::TimerId timer, const Turn& turn) {
    if (is(timer, Timer::heartbeat)) {
        beat(turn);
        return;
    }
    RegionTurn region(*this, turn);
    region.on_timer(timer);
    region.tidy_up();
}

Refusal Region::perform(const Action& action, const Turn& turn) {
    RegionTurn region(*this, turn);
    const Refusal refusal = region.perform(action);
    region.tidy_up();
    return refusal;
}

void RegionTurn::create(EntityId id, Player player, const Inventory& inventory,
                        std::string_view cause) {
    erase(id);
    region_.successors.erase(id);
    Copy& copy = region_.copies[id] = {.player = std::move(player), .wallet = {true, inventory}};
    region_.territory.shelter(copy.player.avatar.space, turn_);
    kit::report_gain(turn_, id, copy.player.avatar, cause);
    if (cause == cause::restore) {
        kit::renew_properties(turn_, id, copy.player.avatar);
        set_session(id, copy, copy.player.session);
        run_callback(id, kit::callback::on_restore);
        review(id);
    }
}

void RegionTurn::dispatch(NodeId from, const Message& message) {
    const EntityId id = message.entity;
    if (region_.hearsay.hear(from, message)) {
        news_.insert(id);
        return;
    }
    message.body.visit(Overloaded{
        [&](const Input& input) { on_input(from, id, input); },
        [&](const Write& write) { on_write(from, id, write.call); },
        [&](const Done& done) { on_done(id, done.sid); },
        [&](const LockReply& reply) { on_lock_reply(id, reply); },
        [&](const Snapshot& snapshot) { on_snapshot(from, id, snapshot); },
        [&](const Reject& reject) { on_reject(from, id, reject); },
        [&](const Decision& decision) { on_decision(id, decision); },
        [&](const Takeover& takeover) { on_takeover(id, takeover); },
        [&](const Release& release) { on_release(id, release); },
        [&](const Switched& switched) { on_switched(id, switched.sid); },
        [&](const Room&) { review_all(); },
        [&](const Restore& order) { create(id, *order.player, order.inventory, cause::restore); },
        [&](const Fetched& reply) { on_fetched(id, reply.inventory); },
        [&](const Committed& reply) { on_committed(id, reply); },
        [&](const Saved& reply) { on_saved(id, reply); },
        [&](const Subscribe& order) { region_.publisher.subscribe(from, order.squares, turn_); },
        [&](const Unsubscribe&) { region_.publisher.subscribe(from, {}, turn_); },
        [&](const Obituary& news) { on_obituary(news.dead); },
        [&](const Kill&) { throw kit::ProcessExits(); },
        [&](const kit::MapUpdate& update) { on_map(update.map); },
        [&](const PauseHandoffs&) { region_.is_paused = region_.owes_ready = true; },
        [&](const Reload&) { turn_.arm(Timer::reload, 0, turn_.duration(Option::reload_time)); },
        [&](const ResumeHandoffs&) {
            region_.is_paused = false;
            review_all();
        },
        [](const auto&) {},
    });
}

void RegionTurn::on_timer(sim::TimerId timer) {
    const EntityId id{timer.key};
    if (is(timer, kit::Timer::tick)) {
        tick();
    } else if (is(timer, Timer::preload)) {
        on_preload_timeout(id);
    } else if (is(timer, Timer::state)) {
        on_state_timeout(id);
    } else if (is(timer, Timer::serialize)) {
        const EntityId next = region_.to_serialize.front();
        region_.to_serialize.erase(region_.to_serialize.begin());
        send_snapshot(next, *find(next));
    } else if (is(timer, Timer::idle)) {
        enter(id, *find(id), Phase::idle, 0);
        review(id);
    } else if (is(timer, Timer::retry)) {
        review(id);
    } else if (is(timer, Timer::refetch)) {
        fetch(id);
    } else if (is(timer, Timer::reload)) {
        ++region_.config_version;
        turn_.send(turn_.settings().node(manager_name), no_entity, Ready{});
    } else {
        turn_.arm_periodic(Timer::save, turn_.period(Option::save_period));
        for (const EntityId real : reals()) {
            save(real, kit::Effort::housekeeping);
        }
    }
}

void RegionTurn::tidy_up() {
    start_serializer();
    spread_news();
    const auto& copies = region_.copies;
    region_.territory.delete_emptied(
        [&](SpaceId space) {
            const auto is_here = [&](const auto& each) {
                return each.second.player.avatar.space == space;
            };
            const auto is_coming = [&](const auto& each) {
                return each.second.entry.space == space;
            };
            return std::ranges::any_of(copies, is_here) ||
                   std::ranges::any_of(region_.staged, is_coming);
        },
        turn_);
    if (!is_full()) {
        for (const NodeId source : std::exchange(region_.queued_sources, {})) {
            turn_.send(source, no_entity, Room{});
        }
    }
    const NodeId manager = turn_.settings().node(manager_name);
    // RH-35
    const auto is_in_handoff = [](const auto& each) { return !each.second.is_playing(); };
    if (region_.owes_ready &&
        (!turn_.keeps(Switch::settle_before_update) ||
         (region_.staged.empty() && std::ranges::none_of(copies, is_in_handoff)))) {
        region_.owes_ready = false;
        turn_.send(manager, no_entity, Ready{});
    }
    // Only a world that could overload a region has any use for its load.
    if (const auto count = static_cast<std::uint32_t>(copies.size());
        std::exchange(region_.reported_load, count) != count &&
        2 * std::ssize(turn_.world().entities) > turn_.option(Option::capacity)) {
        const auto space_of = [](const Copy& copy) { return copy.player.avatar.space; };
        turn_.send(manager, no_entity, kit::load_of(copies, space_of), kit::Effort::housekeeping);
    }
}

bool RegionTurn::is_full() const {
    return std::ssize(region_.copies) + std::ssize(region_.staged) >=
           turn_.option(Option::capacity);
}

Refusal RegionTurn::perform_own(const Action& action) {
    const Overloaded cases{
        [&](const action::Call& order) { return call(order); },
        [&](const action::Teleport& order) { return teleport(order); },
        [&](const action::Offload& order) {
            return order_handoff(order.entity, {.target = order.to});
        },
        [&](const action::Give& gift) { return give(gift); },
        [&](const action::Save& order) { return save(order.entity, kit::Effort::work); },
        [&](const action::Destroy& order) { return destroy(order.entity); },
        [](const auto&) { return Refusal(kit::no_such_step); },
    };
    return std::visit(cases, action);
}

void RegionTurn::on_changed(EntityId id) {
    news_.insert(id);
    review(id);
}

void RegionTurn::report_phase(EntityId id, Phase phase, Sid sid) const {
    turn_.report({.event = Event::migration_phase,
                  .entity = id,
                  .name = phase_names.at(index_of(phase)),
                  .id = sid});
}

void RegionTurn::enter(EntityId id, Copy& copy, Phase phase, Sid sid) const {
    copy.phase = phase;
    report_phase(id, phase, sid);
    turn_.cancel(Timer::state, id);
    turn_.cancel(Timer::idle, id);
    if (phase == Phase::active) {
        turn_.arm(Timer::idle, id, sim::next_multiple(turn_.now(), kit::tick_period) - turn_.now());
    }
}

void RegionTurn::erase(EntityId id) {
    region_.copies.erase(id);
    stop_serializing(id);
    for (const Timer timer :
         {Timer::preload, Timer::state, Timer::idle, Timer::retry, Timer::refetch}) {
        turn_.cancel(timer, id);
    }
    news_.insert(id);
}

Refusal RegionTurn::destroy(EntityId id) {
    if (find_real(id) == nullptr) {
        return kit::not_real_here;
    }
    cancel(id, *find(id));
    kit::report_loss(turn_, id, *find_real(id), cause::destroy);
    erase(id);
    turn_.send(gateway(), id, Gone{});
    return std::nullopt;
}

void RegionTurn::on_obituary(NodeId dead) {
    turn_.close(dead);
    region_.publisher.forget(dead);
    for (const EntityId id : region_.hearsay.forget(dead)) {
        news_.insert(id);
    }
}

void RegionTurn::on_map(const Shared<kit::Map>& map) {
    region_.territory.adopt(map, turn_);
    for (auto& [id, copy] : region_.copies) {
        copy.is_on_old_map = true;
    }
    review_all();
}

void RegionTurn::review_all() {
    for (auto& [id, copy] : region_.copies) {
        copy.awaited_room = no_node;
        review(id);
    }
}

}  // namespace ghostsim::handoff
