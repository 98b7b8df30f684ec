#include <algorithm>
#include <memory>
#include <utility>

#include <ghostsim/model/bigworld/baseapp/backups.hpp>
#include <ghostsim/model/bigworld/baseapp/base_scripts.hpp>
#include <ghostsim/model/bigworld/baseapp/cell_entity.hpp>
#include <ghostsim/model/bigworld/baseapp/confirmations.hpp>
#include <ghostsim/model/bigworld/baseapp/persistence.hpp>
#include <ghostsim/model/bigworld/baseapp/proxy.hpp>
#include <ghostsim/model/bigworld/baseapp/restore.hpp>
#include <ghostsim/model/bigworld/baseapp/retirement.hpp>

namespace ghostsim::bigworld {
namespace {

// BASE-33, FIX-50
bool may_leave(const BaseTurn& turn) {
    const Base& base = turn.base;
    const bool is_busy = base.is_create_pending || base.is_get_pending || base.is_restoring ||
                         !base.open_saves.empty() || base.open_writes > 0;
    const Tick spread = static_cast<Tick>(turn.id) * turn.settings().base_backup_period /
                        std::ssize(turn.app.bases);
    return turn.game_time() >= turn.app.offloading_since + spread && !base.proxy.awaits_client() &&
           base.doubt == Base::Doubt::none && !(is_busy && turn.keeps(Switch::offload_quiet_bases));
}

// BASE-34
void offload_base(const BaseTurn& turn) {
    BaseApp& app = turn.app;
    Base& base = turn.base;
    const NodeId heir = app.backups.hashes.back()->holders[index_of(turn.id)];
    turn.reach(Probe::base_offloaded);
    if (turn.keeps(Switch::keep_offloaded_copy)) {
        app.backups.offloaded[turn.id] = image_of(base, BaseImage::Use::fallback);
    }
    Proxy left_behind = hand_client_over(turn, heir);
    app.channels.post(
        heir,
        {turn.id, BackupBaseEntity{image_of(base, BaseImage::Use::offload), BaseImage::Use::offload,
                                   turn.self(), app.last_death}},
        turn);
    // FIX-51 leaves this to the heir, so that no real turns to it before the Base is there.
    if (base.channel.peer() != no_node && !turn.keeps(Switch::redirect_reals)) {
        app.channels.post(base.channel.peer(), {turn.id, OnBaseOffloaded{turn.self(), heir}}, turn);
    }
    turn.report(
        {.event = Event::base_leave, .entity = turn.id, .peer = heir, .state = digest_of(base)});
    base = Base{.channel = Channel(Channel::Kind::base_end, no_node, turn.id),
                .heir = heir,
                .phase = Base::Phase::offloaded,
                .proxy = std::move(left_behind)};
}

// BASE-39
bool has_handed_over(const BaseApp& app) {
    const auto is_done = [](const std::optional<Base>& base) {
        return !base ||
               (base->open_writes == 0 && !base->proxy.client &&
                (base->phase == Base::Phase::offloaded || base->phase == Base::Phase::destroyed));
    };
    return std::ranges::all_of(app.bases, is_done) && app.backups.offloaded.empty() &&
           app.backups.confirmations.empty();
}

}  // namespace

void advance_retirement(BaseApp& app, const Context& context) {
    if (app.succession.survivors.empty()) {
        for_each_base(app, context, [](const BaseTurn& turn) {
            if (may_leave(turn)) {
                offload_base(turn);
            }
        });
    }
    if (app.phase == BaseApp::Phase::offloading || !has_handed_over(app)) {
        return;
    }
    if (app.phase == BaseApp::Phase::dismissed && context.keeps(Switch::say_farewell)) {
        app.phase = BaseApp::Phase::leaving;
        app.has_said_farewell = true;
        await_confirmation(app,
                           {.purpose = Confirmation::Purpose::farewell,
                            .awaiting = context.settings().world->apps},
                           context);
        return;
    }
    context.reach(Probe::base_app_retired);
    throw ProcessExits(reason::retired);
}

// BASE-35
void onload_base(BaseApp& app, EntityId entity, const BackupBaseEntity& offload,
                 const Context& context) {
    app.bases[index_of(entity)] = base_from(*offload.image);
    context.stage().base_hosts[index_of(entity)] = context.self();
    const BaseTurn turn(app, entity, context);
    turn.report({.event = Event::base_arrive,
                 .entity = entity,
                 .peer = offload.owner,
                 .name = reason::offload,
                 .state = digest_of(turn.base)});
    if (turn.keeps(Switch::erase_backup_on_onload)) {
        forget_base_backups(app, entity, turn);
    }
    if (const NodeId host = turn.base.channel.peer();
        host != no_node && turn.keeps(Switch::redirect_reals)) {
        app.channels.post(host, {entity, OnBaseOffloaded{offload.owner, turn.self()}}, turn);
    }
    take_client_over(turn);
    if (turn.base.has_cell()) {
        send_to_cell(turn);
    }
    if (turn.base.database_id != 0) {
        start_archiving(turn);
    }
    // FIX-52
    if (const auto death = app.cell_app_deaths.find(turn.base.channel.peer());
        death != app.cell_app_deaths.end() && death->second > offload.last_death &&
        turn.base.has_cell() && turn.keeps(Switch::replay_deaths)) {
        ask_for_target(turn);
    }
    run_callback(turn, callback::on_onload);
    if (turn.base.exists()) {
        back_up_base(turn);
    }
    await_confirmation(app,
                       {.purpose = Confirmation::Purpose::offload,
                        .entity = entity,
                        .source = offload.owner,
                        .awaiting = other_base_apps(app, turn)},
                       turn);
}

void on_offload_acknowledged(const BaseTurn& turn, NodeId from) {
    turn.app.backups.offloaded.erase(turn.id);
    turn.base.has_heir_confirmed = from == turn.base.heir;
}

// BASE-37
void forward_to_heir(const BaseTurn& turn, NodeId source, const Message& message) {
    const MethodCall* call = call_in(message);
    const bool is_exempt =
        message.is<EmergencySetCurrentCell>() || (call != nullptr && call->to == Party::client);
    if (!turn.keeps(is_exempt ? Switch::redirect_reals : Switch::forward_to_base)) {
        turn.report(Event::discard, message, source);
        return;
    }
    turn.reach(Probe::base_message_forwarded);
    turn.report(Event::forward, message, turn.base.heir);
    const ForwardedBaseMessage wrapper{source, std::make_shared<const Messages>(1, message)};
    turn.app.channels.post(turn.base.heir, {turn.id, wrapper, message.effort}, turn);
}

// FIX-51. The first onBaseOffloaded may have died with a CellApp that was passing it on.
void redirect_real(const BaseTurn& turn, NodeId host, const Packet& packet) {
    if (packet.number && turn.base.has_heir_confirmed && turn.keeps(Switch::redirect_reals)) {
        turn.reach(Probe::real_redirected);
        turn.app.channels.post(
            host, housekeeping({turn.id, OnBaseOffloaded{turn.self(), turn.base.heir}}), turn);
    }
}

}  // namespace ghostsim::bigworld
