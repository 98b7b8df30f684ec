#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include <ghostsim/model/bigworld/baseapp/base_scripts.hpp>
#include <ghostsim/model/bigworld/baseapp/cell_entity.hpp>
#include <ghostsim/model/bigworld/baseapp/persistence.hpp>
#include <ghostsim/model/bigworld/baseapp/proxy.hpp>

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
    base.is_create_pending = true;
    base.is_get_pending = true;
    turn.report({.event = Event::base_create, .entity = turn.id});

    const EntitySpec& listed = turn.settings().spec_of(turn.id);
    auto creation = std::make_shared<Creation>(Creation{turn.id, turn.self(), ++base.last_request,
                                                        base.channel.version(), *base.cell_data,
                                                        is_near && !create.at});
    creation->data.space = create.space == no_space ? listed.space : create.space;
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
        post_to_cell(turn, {turn.id, DestroyEntity{}});
    }
    return std::nullopt;
}

// BASE-10. Both Bases are on this BaseApp, so `teleportOther` needs no message.
Refusal teleport_cell_entity(const BaseTurn& turn, const action::Teleport& teleport) {
    if (teleport.near == no_entity || teleport.to) {
        return "a Base teleports its entity near another, and cannot give a position";
    }
    if (turn.base.route() == no_node) {
        return "the Base has no cell entity";
    }
    NodeId address = teleport.app;
    if (const std::optional<Base>& other = turn.app.bases[index_of(teleport.near)];
        address == no_node && other) {
        address = other->mailbox;
    }
    if (address == no_node) {
        return "the nearby entity has no Base with a cell entity";
    }
    turn.app.channels.post(turn.base.mailbox, {turn.id, Teleport{teleport.near, address}}, turn);
    return std::nullopt;
}

// BASE-3
void on_creation_reply(const BaseTurn& turn, const CreateEntityReply& reply) {
    Base& base = turn.base;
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
void on_current_cell(const BaseTurn& turn, NodeId host) {
    Base& base = turn.base;
    const NodeId before = base.route();
    base.channel.aim_at(host);
    base.mailbox = host;
    report_route(turn, before);
    if (before == no_node) {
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
    base.mailbox = no_node;
    base.cell_backup = nullptr;
    report_route(turn, before);
    note_cell_lost(turn);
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
