#include <vector>

#include <ghostsim/model/bigworld/backup_hash.hpp>
#include <ghostsim/model/bigworld/cellapp/base_address.hpp>
#include <ghostsim/model/bigworld/cellapp/base_channel.hpp>
#include <ghostsim/model/bigworld/cellapp/exit.hpp>
#include <ghostsim/model/bigworld/cellapp/lifecycle.hpp>
#include <ghostsim/model/bigworld/cellapp/mourning.hpp>
#include <ghostsim/model/bigworld/cellapp/player.hpp>
#include <ghostsim/model/bigworld/cellapp/replication.hpp>
#include <ghostsim/model/bigworld/cellapp/scripts.hpp>
#include <ghostsim/model/lists.hpp>

namespace ghostsim::bigworld {
namespace {

/// Scripts add and remove reals, so this walks over a copy of the list.
template <class Act>
void for_each_real_with_base(Turn& turn, const Act& act) {
    std::vector<EntityHandle> handles;
    for (const auto& [id, entity] : turn.app.entities) {
        if (entity.real && entity.has_base()) {
            handles.emplace_back(entity);
        }
    }
    for (const EntityHandle handle : handles) {
        if (Entity* entity = turn.find_real(handle)) {
            act(*entity);
            run_notices(turn);
        }
    }
}

void repoint(Turn& turn, Entity& entity, NodeId base) {
    replicate_base_address(turn, entity, base);
    entity.real->channel.aim_at(base);
}

// BASE-32, on a channel that has just started afresh.
void greet_restored_base(Turn& turn, Entity& entity) {
    entity.real->undispatched.clear();
    announce_current_cell(turn, entity);
    if (turn.keeps(Switch::call_roll)) {
        back_up(turn, entity, Effort::work);
    }
    send_to_base(turn, entity);
    if (entity.has_witness()) {
        stop_witness(turn, entity);
    }
}

// BASE-32
void follow_dead_hash(Turn& turn, const HandleBaseAppDeath& notice) {
    for (auto& [id, entity] : turn.app.entities) {
        if (entity.replica.base == notice.dead) {
            entity.replica.base = notice.hash->holders[index_of(id)];
        }
    }
    for_each_real_with_base(turn, [&](Entity& entity) {
        if (Channel& channel = entity.real->channel; channel.peer() == notice.dead) {
            channel.reset();
            channel.aim_at(entity.replica.base);
            greet_restored_base(turn, entity);
        }
    });
}

bool is_below_floor(const Channel& channel, const RollEntry& entry) {
    return entry.floor && precedes(channel.version(), *entry.floor);
}

// FIX-51. A former BaseApp whose heir has died sends no real on, and may be unable to exit.
bool is_misdirected(const CellApp& app, const Channel& channel, const RollEntry& entry) {
    return app.channels.is_dead(channel.peer()) || contains(entry.former, channel.peer());
}

void match_with_base(Turn& turn, Entity& entity, const RollEntry& entry) {
    Channel& channel = entity.real->channel;
    if (entry.app == no_node) {
        turn.reach(Probe::orphan_destroyed);
        channel.aim_at(no_node);
        destroy_real(turn, entity);
    } else if (is_below_floor(channel, entry)) {
        channel = Channel(Channel::Kind::real_end, no_node, entity.id, entry.floor.value_or(0));
        repoint(turn, entity, entry.app);
        greet_restored_base(turn, entity);
    } else if (is_misdirected(turn.app, channel, entry)) {
        repoint(turn, entity, entry.app);
    }
}

// FIX-49. The roll call takes these reals for absent, and a successor may have that name by the
// tick.
void drop_deferred_restores(Turn& turn, NodeId dead) {
    std::erase_if(turn.app.deferred_input_messages, [&](const Deferred& deferred) {
        const Message& message = deferred.message;
        const auto* create = message.body.get_if<CreateEntity>();
        if (create == nullptr || !create->creation->is_restore || create->creation->base != dead) {
            return false;
        }
        turn.report(
            {.event = Event::deferred_run, .entity = message.entity, .name = message.name()});
        turn.report(Event::discard, message, deferred.from);
        return true;
    });
}

}  // namespace

// Under FIX-51 the news may come again, and late.
void on_base_offloaded(Turn& turn, Entity& entity, const OnBaseOffloaded& news) {
    const bool is_outdated = entity.replica.base != news.from || turn.app.channels.is_dead(news.to);
    if (!is_outdated || !turn.keeps(Switch::redirect_reals)) {
        repoint(turn, entity, news.to);
    }
}

bool repoint_condemned(Turn& turn, const Message& message) {
    const auto* news = message.body.get_if<OnBaseOffloaded>();
    if (news == nullptr) {
        return false;
    }
    const auto left = turn.app.condemned.find(message.entity);
    if (left == turn.app.condemned.end() || left->second.peer() != news->from) {
        return false;
    }
    left->second.aim_at(news->to);
    return turn.find(message.entity) == nullptr && !turn.app.routes.contains(message.entity);
}

// A farewell can overtake the news that a mailbox now names its sender.
// It can also be slower than an heir's death, and than the birth of another of that name.
void follow_farewells(CellApp& app) {
    for (std::size_t index = 0; index < app.base_homes.size(); ++index) {
        NodeId& home = app.base_homes[index];
        for (std::size_t hop = 0; hop < app.farewells.size() && app.farewells.contains(home);
             ++hop) {
            const Farewell& farewell = *app.farewells.at(home);
            const Acquaintance heir = app.channels.acquaintance(farewell.hash->holders[index]);
            const Acquaintance* meant = find_by(farewell.heirs, &Acquaintance::node, heir.node);
            home = heir.is_dead || heir.incarnation != meant->incarnation ? home : heir.node;
        }
    }
}

void on_farewell(Turn& turn, NodeId from, const Confirm& farewell) {
    // The answer lets the sender exit, so the mailboxes cannot wait for the news of an heir's
    // birth.
    for (const Acquaintance& heir : farewell.farewell->heirs) {
        if (!heir.is_dead) {
            turn.app.channels.meet(heir.node, heir.incarnation);
        }
    }
    turn.app.farewells[from] = farewell.farewell;
    follow_farewells(turn.app);
    turn.post(from, Message(ConfirmReply{farewell.request}));
}

void on_base_app_death(Turn& turn, const HandleBaseAppDeath& notice) {
    turn.report({.event = Event::death_notice, .peer = notice.dead});
    turn.app.channels.close(notice.dead, turn);
    expect_no_answer(turn.app, notice.dead);
    follow_hash(turn.app.base_homes, notice.dead, *notice.hash);
    turn.app.farewells.erase(notice.dead);
    follow_farewells(turn.app);
    if (notice.roll) {
        drop_deferred_restores(turn, notice.dead);
        turn.app.mourning.roll = notice.roll;
        begin_mourning(turn, notice.cell_notice);
    } else {
        follow_dead_hash(turn, notice);
    }
    turn.report({.event = Event::callback, .name = callback::on_base_app_death});
}

void answer_roll(Turn& turn, const Roll& roll) {
    CellApp& app = turn.app;
    const auto is_lost = [&](EntityId id) { return roll[index_of(id)].app == no_node; };
    for_each_real_with_base(
        turn, [&](Entity& entity) { match_with_base(turn, entity, roll[index_of(entity.id)]); });
    std::erase_if(app.condemned, [&](const auto& left) {
        return is_lost(left.first) || is_below_floor(left.second, roll[index_of(left.first)]);
    });
    for (auto& [id, channel] : app.condemned) {
        if (is_misdirected(app, channel, roll[index_of(id)])) {
            channel.aim_at(roll[index_of(id)].app);
        }
    }
    std::erase_if(app.departures, [&](const auto& entry) { return is_lost(entry.first); });
    for (auto& [id, departure] : app.departures) {
        departure.base =
            app.channels.is_dead(departure.base) ? roll[index_of(id)].app : departure.base;
    }
    // One may have been on its way through the dead BaseApp.
    for (const Mourning::Request& request : std::exchange(app.mourning.requests, {})) {
        if (!is_lost(request.entity)) {
            request_emergency(turn, request.entity, roll[index_of(request.entity)].app,
                              request.space, request.body);
        }
    }
}

}  // namespace ghostsim::bigworld
