#include <algorithm>

#include <ghostsim/model/bigworld/baseappmgr/base_deaths.hpp>
#include <ghostsim/model/bigworld/baseappmgr/base_manager.hpp>
#include <ghostsim/model/bigworld/baseappmgr/hashes.hpp>
#include <ghostsim/model/lists.hpp>
#include <ghostsim/model/overloaded.hpp>
#include <ghostsim/sim/expect.hpp>

namespace ghostsim::bigworld {
namespace {

/// Answers the CellAppMgr for all BaseApps, once each has answered or died.
void answer_if_complete(BaseManager& manager, const Context& context) {
    const NodeId asker = context.settings().manager;
    std::erase_if(manager.births, [&](const auto& birth) {
        // The new CellApp must first hear where a retired BaseApp's Bases went.
        const bool is_complete = birth.second.empty() && manager.unannounced.empty();
        if (const auto [node, incarnation] = birth.first; is_complete && node != asker) {
            manager.channels.post(asker, Message(AckBirth{node, incarnation}), context);
        }
        return is_complete;
    });
    if (manager.phase == BaseManager::Phase::stopping && manager.still_saving.empty()) {
        manager.phase = BaseManager::Phase::stopped;
        manager.channels.post(asker, Message(AckShutDown{}), context);
        post_to_base_apps(manager, Message(ShutDown{}), context);
    }
}

void handle(BaseManager& manager, NodeId from, const Message& message, const Context& context) {
    const auto relay = [&] { post_to_base_apps(manager, message, context); };
    message.body.visit(Overloaded{
        [&](const HandleCellAppDeath& notice) {
            manager.channels.close(notice.dead, context);
            manager.last_cell_death = std::max(manager.last_cell_death, notice.number);
            relay();
        },
        [&](const EndRollCall& end) {
            manager.last_settled = end.number;
            manager.last_cell_death = std::max(manager.last_cell_death, end.cell_notice.number);
            relay();
        },
        [&](const HandleBirth& birth) {
            manager.channels.meet(birth.node, birth.incarnation);
            manager.births[{birth.node, birth.incarnation}] = manager.roster.nodes();
            relay();
        },
        [&](const AckBirth& ack) {
            if (const auto birth = manager.births.find({ack.node, ack.incarnation});
                birth != manager.births.end()) {
                erase_one(birth->second, from);
            }
        },
        [&](const ControlledShutDown& order) {
            manager.phase =
                order.performs ? BaseManager::Phase::stopping : BaseManager::Phase::warned;
            manager.still_saving = manager.roster.nodes();
            relay();
        },
        [&](const AckShutDown&) { erase_one(manager.still_saving, from); },
        [&](const UseNewBackupHash& use) { on_hash_filled(manager, from, use.id, context); },
        [&](const RollCall& answer) { on_roll_call(manager, from, answer, context); },
        [](const auto&) { sim::expect(false, "the message is meant for the BaseAppMgr"); },
    });
}

void on_datagram(BaseManager& manager, NodeId from, const Packet& packet, const Context& context) {
    context.note_received(packet.messages->front());
    const Roster::News news = manager.roster.on_datagram(from, packet, manager.channels, context);
    switch (news.kind) {
        case Roster::News::Kind::heartbeat:
            manager.apps.at(from).is_waited_for = false;
            break;
        case Roster::News::Kind::death:
            declare_dead(manager, from, news.why, context);
            break;
        case Roster::News::Kind::wants_to_join:
            admit(manager, from, static_cast<Incarnation>(packet.version), context);
            break;
        case Roster::News::Kind::none:
            break;
    }
}

}  // namespace

void start(BaseManager& manager, const Context& context) {
    const Settings& settings = context.settings();
    manager.homes = settings.first_base_homes();
    manager.roster.set_timeout(settings.base_app_timeout);
    for (const NodeId app : settings.base_apps) {
        manager.roster.add(app, context);
        manager.apps.try_emplace(app);
    }
    if (settings.base_app_timeout > Duration{}) {
        context.arm_periodic(Timer::tick, settings.tick);
    }
}

void create_entities(BaseManager& manager, const Context& context) {
    review_hashes(manager, context);
}

void on_packet(BaseManager& manager, NodeId from, const Packet& packet, const Context& context) {
    if (packet.is_datagram) {
        on_datagram(manager, from, packet, context);
    } else {
        manager.channels.receive(from, packet, context, [&](NodeId sender, const Message& message) {
            manager.roster.note_heard(sender, context);
            handle(manager, sender, message, context);
        });
    }
    answer_if_complete(manager, context);
}

void on_timer(BaseManager& manager, Timer timer, const Context& context) {
    if (timer == Timer::resend) {
        manager.channels.resend(context);
    } else if (timer != Timer::tick) {
        manager.channels.send_delayed(context);
    } else if (manager.phase != BaseManager::Phase::stopped) {
        context.arm_periodic(Timer::tick, context.settings().tick);
        if (const NodeId silent = manager.roster.find_silent(context); silent != no_node) {
            on_silence(manager, silent, context);
            answer_if_complete(manager, context);
        }
    }
}

void flush(BaseManager& manager, const Context& context) {
    manager.channels.send_delayed(context);
}

Refusal perform(BaseManager& manager, const Action& action, const Context& context) {
    const auto* retire = std::get_if<action::Retire>(&action);
    if (retire == nullptr || manager.phase != BaseManager::Phase::running) {
        return "the BaseAppMgr only retires BaseApps, and not during a shutdown";
    }
    return retire_base_app(manager, retire->node, context);
}

std::optional<PendingWork> pending_work(const BaseManager& manager, NodeId self,
                                        const Holds& holds) {
    const auto is_changing = [&](const auto& entry) {
        const auto& [app, known] = entry;
        return known.next_hash || (known.phase != ManagedBaseApp::Phase::running &&
                                   !holders_for(manager, app).empty());
    };
    if (!holds.any && manager.phase == BaseManager::Phase::running) {
        if (manager.last_settled != manager.last_death) {
            return PendingWork{self, no_entity, "a BaseApp's death is still being dealt with"};
        }
        if (std::ranges::any_of(manager.apps, is_changing)) {
            return PendingWork{self, no_entity,
                               "a BaseApp is still retiring, or changing its hash"};
        }
    }
    return manager.channels.pending_work(self, holds);
}

}  // namespace ghostsim::bigworld
