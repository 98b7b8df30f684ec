#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include <ghostsim/model/bigworld/baseapp/base_scripts.hpp>
#include <ghostsim/model/bigworld/baseapp/cell_entity.hpp>
#include <ghostsim/model/bigworld/baseapp/persistence.hpp>
#include <ghostsim/model/bigworld/baseapp/proxy.hpp>
#include <ghostsim/model/bigworld/baseapp/restore.hpp>

namespace ghostsim::bigworld {

// BASE-1
Refusal create_cell_entity(const BaseTurn& turn, const action::CreateCellEntity& create) {
    Base& base = turn.base;
    const bool is_waiting = base.is_create_pending || base.is_get_pending;
    if (base.mailbox != no_node || (is_waiting && turn.keeps(Switch::test_pending_flags)) ||
        base.has_cell()) {
        return "the Base has a cell entity, or is waiting for one";
    }
    if (base.phase != Base::Phase::living) {
        return "the Base is being destroyed";
    }
    const bool is_near = create.near != no_entity;
    const NodeId to = is_near ? turn.stage().hosts[index_of(create.near)] : turn.settings().manager;
    if (to == no_node) {
        return "the nearby entity has never had a real, so there is no mailbox to it";
    }
    if (turn.app.channels.is_dead(to)) {
        return "the nearby entity's CellApp is dead";
    }
    base.asked = to;
    base.asked_after = turn.app.last_death;
    base.is_create_pending = true;
    base.is_get_pending = true;

    const EntitySpec& listed = turn.settings().spec_of(turn.id);
    auto creation = std::make_shared<Creation>(Creation{turn.id, turn.self(), ++base.last_request,
                                                        base.channel.version(), *base.cell_data,
                                                        is_near && !create.at});
    creation->data.space = create.space == no_space ? listed.space : create.space;
    turn.report({.event = Event::base_create,
                 .entity = turn.id,
                 .space = is_near ? no_space : creation->data.space});
    creation->last_death = turn.app.last_death;
    creation->data.position = create.at.value_or(listed.at);
    turn.app.channels.post(to,
                           is_near ? Message(create.near, CreateEntityNearEntity{creation})
                                   : Message(turn.id, CreateEntity{creation}),
                           turn);
    return std::nullopt;
}

// BASE-5
Refusal destroy_cell_entity(const BaseTurn& turn) {
    if (!turn.base.has_cell() && !turn.base.is_get_pending) {
        return "the Base has no cell entity";
    }
    if (!std::exchange(turn.base.is_destroy_pending, true)) {
        turn.report({.event = Event::base_doom, .entity = turn.id});
        post_to_cell(turn, {turn.id, DestroyEntity{}});
    }
    return std::nullopt;
}

// BASE-10. `teleportOther` needs no message if both Bases are here.
Refusal teleport_cell_entity(const BaseTurn& turn, const action::Teleport& teleport) {
    if (teleport.near == no_entity || teleport.to) {
        return "a Base teleports its entity near another, and cannot give a position";
    }
    if (turn.base.route() == no_node) {
        return "the Base has no cell entity";
    }
    NodeId address = teleport.app;
    const std::optional<Base>& other = turn.app.bases[index_of(teleport.near)];
    const NodeId home = other ? other->heir : turn.app.succession.homes[index_of(teleport.near)];
    if (address == no_node && home != no_node && home != turn.self()) {
        turn.app.channels.post(home, {teleport.near, TeleportOther{turn.id, turn.base.mailbox}},
                               turn);
        return std::nullopt;
    }
    if (address == no_node && other) {
        address = other->mailbox;
    }
    if (address == no_node) {
        return "the nearby entity has no Base with a cell entity";
    }
    turn.app.channels.post(turn.base.mailbox, {turn.id, Teleport{teleport.near, address}}, turn);
    return std::nullopt;
}

void on_teleport_other(const BaseTurn& turn, const TeleportOther& request) {
    if (turn.base.mailbox != no_node) {
        turn.app.channels.post(request.mailbox,
                               {request.traveller, Teleport{turn.id, turn.base.mailbox}}, turn);
    }
}

// BASE-3
void on_creation_reply(const BaseTurn& turn, const CreateEntityReply& reply) {
    Base& base = turn.base;
    if (base.is_restoring && reply.request == base.last_request && !reply.has_succeeded) {
        on_restore_refused(turn);
    }
    if (!base.is_create_pending) {
        return;
    }
    if (reply.request != base.last_request && turn.keeps(Switch::match_creation_reply)) {
        turn.reach(Probe::stale_creation_reply);
        return;
    }
    base.is_create_pending = false;
    if (!reply.has_succeeded) {
        base.is_get_pending = false;
        run_callback(turn, callback::on_create_cell_failure);
    }
}

// BASE-4
void on_current_cell(const BaseTurn& turn, SpaceId space, const CurrentCell& current) {
    Base& base = turn.base;
    const NodeId before = base.route();
    const bool is_first = base.mailbox == no_node;
    // FIX-41. The currentCell that would put this right may have been lost in a crash.
    if (!precedes(current.version, base.channel.version()) || base.channel.peer() == no_node ||
        !turn.keeps(Switch::ignore_old_current_cell)) {
        base.channel.aim_at(current.app);
    }
    base.mailbox = base.channel.peer();
    base.space = space;
    base.is_restoring = false;
    report_route(turn, before);
    if (is_first) {
        base.has_heard_backup = false;
        base.is_create_pending = false;
        base.is_get_pending = false;
        base.cell_backup = std::exchange(base.cell_data, nullptr);
        send_to_cell(turn);
        note_cell_gained(turn);
        run_callback(turn, callback::on_get_cell);
    }
}

// BASE-6
void on_cell_lost(const BaseTurn& turn, const CellEntityLost& lost) {
    Base& base = turn.base;
    base.cell_data = lost.data;
    base.is_destroy_pending = false;
    if (!base.has_cell()) {
        return;
    }
    const NodeId before = base.route();
    send_to_cell(turn);
    base.channel.reset();
    forget_cell_entity(turn, before);
}

// BASE-21
void keep_backup(const BaseTurn& turn, const Shared<CellData>& data) {
    turn.base.cell_backup = data;
    turn.base.has_heard_backup = true;
    turn.report({.event = Event::backup_keep, .entity = turn.id, .state = digest_of(*data)});
}

void forget_cell_entity(const BaseTurn& turn, NodeId before) {
    Base& base = turn.base;
    base.mailbox = no_node;
    base.has_heard_backup = false;
    base.cell_backup = nullptr;
    report_route(turn, before);
    note_channel_reset(turn, ResetEntities{});
    const std::vector<Save> failed = std::exchange(base.open_saves, {});
    run_callback(turn, callback::on_lose_cell);
    for (const Save& save : failed) {
        fail_save(turn, save);
    }
}

void post_to_cell(const BaseTurn& turn, Message message) {
    turn.app.unsent.push_back(turn.id);
    turn.arm(Timer::delayed_send, turn.now());
    turn.base.channel.add(std::move(message), turn);
}

void send_to_cell(const BaseTurn& turn) {
    Base& base = turn.base;
    const bool adds_packet = base.channel.has_unsent();
    base.channel.send(turn);
    if (adds_packet && base.channel.is_paced()) {
        base.proxy.last_sent_to_cell = turn.now();
    }
    if (adds_packet && base.channel.unacked_count() > turn.settings().window_overflow_threshold) {
        base.has_overflowed_window = true;
        ask_for_tick(turn);
    }
}

// With one BaseApp there is no doubt where a Base is.
void report_new_base(const BaseTurn& turn) {
    if (turn.settings().has_several_base_apps()) {
        turn.report({.event = Event::base_arrive, .entity = turn.id, .name = reason::create});
    }
}

void report_route(const BaseTurn& turn, NodeId before) {
    if (turn.base.route() != before) {
        turn.report({.event = Event::base_route, .entity = turn.id, .peer = turn.base.route()});
    }
}

void ask_for_tick(const BaseTurn& turn) {
    turn.app.ticking.insert(turn.id);
    turn.arm_periodic(Timer::tick, turn.settings().tick);
}

}  // namespace ghostsim::bigworld
