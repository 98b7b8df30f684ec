#include <chrono>
#include <memory>
#include <utility>
#include <variant>

#include <ghostsim/model/bigworld/baseapp/base_scripts.hpp>
#include <ghostsim/model/bigworld/baseapp/cell_entity.hpp>
#include <ghostsim/model/bigworld/baseapp/persistence.hpp>
#include <ghostsim/model/bigworld/baseapp/proxy.hpp>
#include <ghostsim/model/overloaded.hpp>

namespace ghostsim::bigworld {
namespace {

/// CHAN-7
constexpr Duration idle_period = std::chrono::milliseconds(500);

void send_to_client(const BaseTurn& turn) {
    if (!turn.base.proxy.client->has_unsent()) {
        turn.base.proxy.client->add(housekeeping({turn.id, Authenticate{}}), turn);
    }
    turn.base.proxy.client->send(turn);
    turn.base.proxy.last_sent_to_client = turn.now();
}

void enable_witness(const BaseTurn& turn, bool enables) {
    ++turn.base.proxy.unanswered;
    turn.base.proxy.cell_has_witness = enables;
    turn.base.channel.add({turn.id, EnableWitness{enables}}, turn);
    send_to_cell(turn);
}

// BASE-15
void attach_client(const BaseTurn& turn) {
    auto portrait = std::make_shared<Portrait>();
    for (const Property& property : turn.base.properties) {
        if (is_seen_by_own_client(turn.settings().spec_of(turn.id, property.id).domain)) {
            portrait->properties.push_back(property);
        }
    }
    turn.base.proxy.is_attached = true;
    turn.base.channel.set_paced(true);
    turn.base.proxy.client->add({turn.id, CreateBasePlayer{std::move(portrait)}}, turn);
    send_to_client(turn);
}

// BASE-14
void lose_client(const BaseTurn& turn) {
    const bool was_attached = turn.base.proxy.is_attached;
    log_client_off(turn);
    if (was_attached) {
        run_callback(turn, callback::on_client_death);
    }
}

void on_login(const BaseTurn& turn) {
    turn.base.proxy.has_asked = true;
    if (turn.base.exists()) {
        attach_client(turn);
    } else if (turn.app.has_said_farewell) {
        log_client_off(turn);
    } else if (turn.base.phase == Base::Phase::destroyed && turn.base.doubt == Base::Doubt::none) {
        load_base(turn);
    }
}

// BASE-12
void on_enable_entities(const BaseTurn& turn) {
    Proxy& proxy = turn.base.proxy;
    proxy.are_entities_enabled = true;
    if (turn.base.mailbox != no_node) {
        enable_witness(turn, true);
    }
    if (!std::exchange(proxy.has_told_script, true)) {
        run_callback(turn, callback::on_entities_enabled);
    }
}

// BASE-11
void on_client_call(const BaseTurn& turn, const Message& message, const MethodCall& call) {
    const Exposure exposure = turn.settings().spec_of(message.entity, turn.name_of(call)).exposure;
    if (exposure == Exposure::none && turn.keeps(Switch::test_exposure)) {
        turn.report_call(Event::call_refuse, message.entity, call);
    } else if (call.to == Party::base) {
        receive_call(turn, call);
    } else {
        turn.base.channel.add(message, turn);
    }
}

void on_client_message(const BaseTurn& turn, const Message& message) {
    Proxy& proxy = turn.base.proxy;
    const auto pass_on = [&] {
        if (proxy.are_entities_enabled) {
            turn.base.channel.add(message, turn);
        }
    };
    message.body.visit(Overloaded{
        [&](const BaseAppLogin& login) {
            if (!login.resumes) {
                on_login(turn);
            }
        },
        [&](const EnableEntities&) { on_enable_entities(turn); },
        [&](const RestoreClientAck&) { on_enable_entities(turn); },
        [&](const DisconnectClient&) { lose_client(turn); },
        [&](const RequestEntityUpdate&) { pass_on(); },
        [&](const AckPhysicsCorrection&) { pass_on(); },
        [&](const AvatarUpdate& input) {
            // CHAN-11
            if (input.sent > proxy.last_input) {
                proxy.last_input = input.sent;
                pass_on();
            }
        },
        [&](const auto&) {
            if (const MethodCall* call = call_in(message)) {
                on_client_call(turn, message, *call);
            }
        },
    });
}

void open_connection(const BaseTurn& turn, NodeId client, Sequence connection) {
    if (turn.base.proxy.is_attached) {
        turn.reach(Probe::client_replaced);
    }
    log_client_off(turn);
    turn.base.proxy.connection = connection;
    turn.base.proxy.client.emplace(Channel::Kind::external, client, no_entity, connection);
    ask_for_tick(turn);
}

void send_logged_off(const BaseTurn& turn, Channel& channel) {
    channel.add(housekeeping({turn.id, LoggedOff{}}), turn);
    channel.send(turn);
}

}  // namespace

void receive_from_client(const BaseTurn& turn, NodeId from, const Packet& packet) {
    Proxy& proxy = turn.base.proxy;
    const bool has_left = turn.base.phase == Base::Phase::offloaded;
    if (packet.version < proxy.connection ||
        (has_left && packet.version == proxy.connection && !proxy.client)) {
        return;
    }
    // One that has had answers belongs to a BaseApp that is gone.
    if (packet.version > proxy.connection && packet.cumulative_ack == 0 && !has_left) {
        open_connection(turn, from, packet.version);
    }
    if (!proxy.client || packet.version > proxy.connection) {
        Channel closed(Channel::Kind::external, from, no_entity, packet.version);
        send_logged_off(turn, closed);
        return;
    }
    proxy.last_heard = turn.now();
    proxy.client->aim_at(from);
    for (const Shared<Messages>& messages : proxy.client->receive(packet, from, turn)) {
        for (const Message& message : *messages) {
            turn.note_received(message);
            if (proxy.client && !has_left) {
                on_client_message(turn, message);
            } else {
                turn.report(Event::discard, message, from);
            }
        }
    }
    if (turn.base.has_cell() && turn.base.channel.has_unsent()) {
        send_to_cell(turn);
    }
}

bool is_from_witness(const Message& message) {
    // The real's CellApp can also call the client by way of the Base.
    if (const auto* carrier = message.body.get_if<CallClientMethod>()) {
        return !carrier->is_for_base_to_relay;
    }
    const sim::MessageKinds kinds =
        kinds_of<EnableWitnessReply, SendToClient, AvatarUpdate, CreateCellPlayer, EnterAoi,
                 CreateClientEntity, UpdateEntity, SetVehicle, ForcedPosition, LeaveAoi>;
    return (kinds & message.kind_bit()) != 0;
}

// BASE-13
void on_witness_message(const BaseTurn& turn, NodeId from, const Message& message) {
    Proxy& proxy = turn.base.proxy;
    if (message.is<EnableWitnessReply>()) {
        proxy.unanswered -= proxy.unanswered > 0 ? 1 : 0;
        return;
    }
    const bool is_for_old_client =
        proxy.unanswered > 0 && turn.keeps(Switch::drop_output_while_enabling);
    if (!proxy.is_attached || is_for_old_client) {
        if (proxy.is_attached && message.effort == Effort::work) {
            turn.reach(Probe::old_output_dropped);
        }
        turn.report(Event::discard, message, from);
        return;
    }
    if (message.is<SendToClient>()) {
        send_to_client(turn);
        return;
    }
    proxy.client->add(message, turn);
    if (message.is<CreateCellPlayer>()) {
        run_callback(turn, callback::on_client_get_cell);
    }
}

// BASE-4
void note_cell_gained(const BaseTurn& turn) {
    if (turn.base.proxy.are_entities_enabled) {
        enable_witness(turn, true);
    }
}

// BASE-6, BASE-26, AOI-21. The reset has failed the open requests (CHAN-12).
void note_channel_reset(const BaseTurn& turn, Body news) {
    Proxy& proxy = turn.base.proxy;
    proxy.unanswered = 0;
    proxy.cell_has_witness = false;
    if (proxy.are_entities_enabled && turn.keeps(Switch::reset_client)) {
        proxy.are_entities_enabled = false;
        proxy.client->add({turn.id, std::move(news)}, turn);
        send_to_client(turn);
    }
}

// BASE-34, FIX-56
Proxy hand_client_over(const BaseTurn& turn, NodeId heir) {
    Proxy& proxy = turn.base.proxy;
    Proxy left_behind{.connection = proxy.connection, .last_heard = turn.now()};
    if (!proxy.client) {
        return left_behind;
    }
    turn.reach(Probe::client_handed_over);
    if (!turn.keeps(Switch::move_client_channel)) {
        proxy.client->add({turn.id, SwitchBaseApp{heir}}, turn);
        send_to_client(turn);
        left_behind.client = std::exchange(
            proxy.client, Channel(Channel::Kind::external, no_node, no_entity, ++proxy.connection));
    }
    return left_behind;
}

// BASE-38
void take_client_over(const BaseTurn& turn) {
    if (turn.base.proxy.client) {
        turn.base.proxy.last_heard = turn.now();
        send_to_client(turn);
        ask_for_tick(turn);
    }
}

void admit_waiting_client(const BaseTurn& turn) {
    if (turn.base.proxy.has_asked) {
        attach_client(turn);
    } else if (!turn.base.proxy.client) {
        run_callback(turn, callback::on_client_death);
    }
}

void log_client_off(const BaseTurn& turn) {
    Base& base = turn.base;
    Proxy& proxy = base.proxy;
    if (!proxy.client) {
        return;
    }
    send_logged_off(turn, *proxy.client);
    base.channel.set_paced(false);
    // FIX-33. The request will never be answered, which keeps the old output from the next client.
    const bool tells_real = !base.is_destroy_pending || turn.keeps(Switch::disable_doomed_witness);
    if (proxy.cell_has_witness && base.has_cell() && tells_real) {
        enable_witness(turn, false);
    }
    if (base.has_cell()) {
        send_to_cell(turn);
    }
    proxy = {.connection = proxy.connection, .unanswered = proxy.unanswered};
}

void tick_proxy(const BaseTurn& turn) {
    Proxy& proxy = turn.base.proxy;
    if (!proxy.client) {
        return;
    }
    if (turn.base.phase == Base::Phase::offloaded &&
        (proxy.client->unacked_count() == 0 ||
         turn.now() - proxy.last_heard > turn.settings().client_timeout)) {
        proxy.client.reset();
        return;
    }
    if (turn.now() - proxy.last_heard > turn.settings().client_timeout ||
        proxy.client->unacked_count() > turn.settings().client_overflow_limit) {
        turn.reach(Probe::client_timed_out);
        lose_client(turn);
        return;
    }
    ask_for_tick(turn);
    if (turn.now() - proxy.last_sent_to_client >= turn.settings().tick ||
        turn.is_fired(Timer::tick)) {
        send_to_client(turn);  // BASE-13
    }
    if (turn.base.has_cell() && turn.now() - proxy.last_sent_to_cell >= idle_period) {
        send_to_cell(turn);
    }
}

void flush_proxy(const BaseTurn& turn) {
    if (turn.base.proxy.client) {
        turn.base.proxy.client->send(turn);
    }
    if (turn.base.has_cell() && turn.base.channel.is_paced()) {
        turn.base.channel.send(turn);
    }
}

}  // namespace ghostsim::bigworld
