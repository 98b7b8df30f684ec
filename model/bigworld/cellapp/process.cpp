#include <algorithm>

#include <ghostsim/model/bigworld/cellapp/base_address.hpp>
#include <ghostsim/model/bigworld/cellapp/exit.hpp>
#include <ghostsim/model/bigworld/cellapp/load.hpp>
#include <ghostsim/model/bigworld/cellapp/mourning.hpp>
#include <ghostsim/model/bigworld/cellapp/process.hpp>
#include <ghostsim/model/lists.hpp>
#include <ghostsim/model/overloaded.hpp>
#include <ghostsim/sim/expect.hpp>

namespace ghostsim::bigworld {
namespace {

// MGR-16
void report_to_new_manager(Turn& turn, Incarnation incarnation) {
    CellApp& app = turn.app;
    const bool is_news = app.channels.meet(turn.settings().manager, incarnation);
    if (!app.vitals.is_admitted()) {
        return;
    }
    RecoverCellApp report{{},
                          {app.channels.acquaintances(), app.mourning.last_death, app.base_homes}};
    for (auto& [space, cell] : app.cells) {
        report.cells.push_back(
            {space, cell.geometry, cell.is_retiring, cell.is_removed, cell.is_shutting_down});
        if (is_news) {
            cell.reported_count.reset();
        }
    }
    turn.send_datagram(turn.settings().manager, Message(std::move(report), Effort::housekeeping),
                       app.channels.incarnation());
}

void on_birth(Turn& turn, const HandleBirth& birth) {
    turn.app.channels.meet(birth.node, birth.incarnation);
    follow_farewells(turn.app);
    if (turn.settings().is_cell_app(birth.node)) {
        turn.post(turn.settings().manager, Message(AckBirth{birth.node, birth.incarnation}));
    }
}

void on_shut_down(Turn& turn) {
    if (turn.app.phase == CellApp::Phase::stopped) {
        throw ProcessExits(reason::shutdown);
    }
    if (turn.app.phase == CellApp::Phase::running) {
        turn.app.phase = CellApp::Phase::dismissed;
    }
}

}  // namespace

// MGR-6
void send_heartbeat(Turn& turn) {
    const NodeId manager = turn.settings().manager;
    InformOfLoad report{turn.clock(), turn.app.vitals.is_admitted(),
                        turn.app.channels.acquaintance(manager).incarnation};
    if (turn.settings().is_balancing()) {
        measure_load(turn, report);
    }
    turn.send_datagram(manager, Message(std::move(report), Effort::housekeeping),
                       turn.app.channels.incarnation());
}

void on_datagram(Turn& turn, NodeId from, const Packet& packet) {
    const Message& message = packet.messages->front();
    const Acquaintance sender = turn.app.channels.acquaintance(from);
    if (message.is<HandleCellAppMgrBirth>()) {
        report_to_new_manager(turn, static_cast<Incarnation>(packet.version));
    } else if (message.is<PortUnreachable>() && turn.app.vitals.is_admitted() &&
               sender.incarnation == packet.version && !sender.is_dead &&
               !contains(turn.app.unreachable, from)) {
        insert_sorted(turn.app.unreachable, from);  // DEATH-3
    }
}

void on_process_message(Turn& turn, NodeId from, const Message& message) {
    CellApp& app = turn.app;
    message.body.visit(Overloaded{
        [&](const HandleCellAppDeath& notice) { on_cell_app_death(turn, notice); },
        [&](const DeathMarker& marker) { on_death_marker(turn, from, marker); },
        [&](const HandleBirth& birth) { on_birth(turn, birth); },
        [&](const EmergencyReply& reply) { on_emergency_reply(turn, reply); },
        [&](const HandleBaseAppDeath& notice) { on_base_app_death(turn, notice); },
        [&](const Confirm& farewell) {
            if (farewell.farewell) {
                on_farewell(turn, from, farewell);
            } else {
                on_peer_leaving(turn, from);
            }
        },
        [&](const ConfirmReply&) { on_farewell_answered(turn.app, from); },
        [&](const AckBirth&) { app.vitals.note_admitted(); },
        [&](const Admit& admission) {
            app.base_homes = admission.base_homes;
            app.leaving = admission.leaving;
            app.channels.learn(admission.others, turn);
            app.mourning.last_death = admission.last_death;
            follow_farewells(app);
        },
        [&](const ControlledShutDown& order) {
            app.phase = CellApp::Phase::stopping;
            turn.report({.event = Event::callback, .name = callback::on_cell_app_shutting_down});
            turn.arm(Timer::stop_ticking, std::max(turn.now(), order.stop));
        },
        [&](const ShutDown&) { on_shut_down(turn); },
        [](const auto&) { sim::expect(false, "the message is meant for a CellApp"); },
    });
}

void stop_ticking(Turn& turn) {
    turn.app.phase = CellApp::Phase::stopped;
    turn.post(turn.settings().manager, Message(AckShutDown{}));
}

}  // namespace ghostsim::bigworld
