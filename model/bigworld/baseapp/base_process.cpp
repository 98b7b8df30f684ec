#include <algorithm>

#include <ghostsim/model/bigworld/baseapp/backups.hpp>
#include <ghostsim/model/bigworld/baseapp/base_process.hpp>
#include <ghostsim/model/bigworld/baseapp/confirmations.hpp>
#include <ghostsim/model/bigworld/baseapp/persistence.hpp>
#include <ghostsim/model/bigworld/baseapp/proxy.hpp>
#include <ghostsim/model/bigworld/baseapp/restore.hpp>
#include <ghostsim/model/bigworld/baseapp/retirement.hpp>
#include <ghostsim/model/bigworld/baseapp/succession.hpp>
#include <ghostsim/model/overloaded.hpp>
#include <ghostsim/sim/expect.hpp>

namespace ghostsim::bigworld {
namespace {

// MGR-13. The CellApps have stopped ticking, but still answer.
void save_everything(BaseApp& app, const Context& context) {
    app.phase = BaseApp::Phase::saving;
    for_each_base(app, context, [](const BaseTurn& turn) {
        log_client_off(turn);
        if (turn.base.has_written) {
            save(turn, Save::Kind::asked);
        }
    });
    context.arm_periodic(Timer::tick, context.settings().tick);
}

bool has_saved_everything(const BaseApp& app) {
    return std::ranges::all_of(app.bases, [](const std::optional<Base>& base) {
        return !base || (base->open_saves.empty() && base->open_writes == 0);
    });
}

void on_shut_down(BaseApp& app) {
    if (app.phase == BaseApp::Phase::stopped) {
        throw ProcessExits(reason::shutdown);
    }
    if (app.phase == BaseApp::Phase::offloading) {
        app.phase = BaseApp::Phase::dismissed;
    }
}

void on_birth(BaseApp& app, const HandleBirth& birth, const Context& context) {
    app.channels.meet(birth.node, birth.incarnation);
    if (app.phase == BaseApp::Phase::leaving) {
        app.phase = BaseApp::Phase::dismissed;  // The newcomer needs a farewell too (FIX-55).
    }
    if (birth.node == context.settings().manager) {
        fail_creations_at(app, birth.node, context);
    }
    app.channels.post(context.settings().base_manager,
                      Message(AckBirth{birth.node, birth.incarnation}), context);
}

}  // namespace

void on_process_message(BaseApp& app, NodeId from, const Message& message, const Context& context) {
    message.body.visit(Overloaded{
        [&](const HandleCellAppDeath& notice) { on_cell_app_death(app, notice, context); },
        [&](const HandleBaseAppDeath& notice) { on_base_app_death(app, notice, context); },
        [&](const DeathMarker& marker) { on_survivor_marker(app, from, marker.number, context); },
        [&](const EndRollCall& end) { on_end_of_roll_call(app, end, context); },
        [&](const HandleBirth& birth) { on_birth(app, birth, context); },
        [&](const Admit& admission) {
            app.vitals.note_admitted();
            app.channels.learn(admission.others, context);
            app.last_death = admission.last_death;
            app.succession.homes = admission.base_homes;
        },
        [&](const SetBackupBaseApps& order) { on_new_hash(app, order.hash, context); },
        [&](const UseNewBackupHash& use) { on_hash_in_use(app, use.id, context); },
        [&](const Confirm& confirm) {
            app.channels.post(from, Message(ConfirmReply{confirm.request}, message.effort),
                              context);
        },
        [&](const ConfirmReply& reply) { on_confirmed(app, from, reply.request, context); },
        [&](const StartOffloading&) {
            app.phase = BaseApp::Phase::offloading;
            app.offloading_since = context.game_time();
        },
        [&](const ControlledShutDown& order) {
            if (order.performs) {
                save_everything(app, context);
            } else {
                context.report(
                    {.event = Event::callback, .name = callback::on_base_app_shutting_down});
            }
        },
        [&](const ShutDown&) { on_shut_down(app); },
        [](const auto&) { sim::expect(false, "the message is meant for a BaseApp"); },
    });
}

void tick_process(BaseApp& app, const Context& context) {
    if (app.phase == BaseApp::Phase::running) {
        if (!app.backups.hashes.empty()) {
            back_up_due_bases(app, context);
        }
    } else if (app.phase < BaseApp::Phase::saving) {
        advance_retirement(app, context);
    } else if (app.phase == BaseApp::Phase::saving && has_saved_everything(app)) {
        app.phase = BaseApp::Phase::stopped;
        app.channels.post(context.settings().base_manager, Message(AckShutDown{}), context);
    } else if (app.phase == BaseApp::Phase::saving) {
        context.arm_periodic(Timer::tick, context.settings().tick);
    }
}

}  // namespace ghostsim::bigworld
