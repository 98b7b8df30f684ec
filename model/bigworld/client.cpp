#include <optional>
#include <utility>
#include <variant>

#include <ghostsim/model/bigworld/client.hpp>
#include <ghostsim/model/overloaded.hpp>

namespace ghostsim::bigworld {
namespace {

/// Null unless the client has its cell player.
ClientView::Copy* avatar_of(Client& client) {
    const auto own = client.view.copies.find(client.player);
    return own != client.view.copies.end() && own->second.position ? &own->second : nullptr;
}

void drop_everything(Client& client, Client::Phase next, const Context& context) {
    if (std::exchange(client.phase, next) == Client::Phase::playing) {
        context.report({.event = Event::client_logout, .entity = client.player});
    }
    client.view = {};
    client.walk.reset();
}

void steer(Client& client, ClientView::Copy& avatar, Point position, const Context& context) {
    if (std::exchange(avatar.position, position) != position) {
        context.report({.event = Event::input_send,
                        .entity = client.player,
                        .id = ++client.last_input,
                        .at = position});
    }
}

void advance(Client& client, ClientView::Copy& avatar, const Context& context) {
    std::optional<Walk>& walk = client.walk;
    const Walking walking = context.stage().walking;
    const Distance wander_speed = context.settings().spec_of(client.player).wander_speed;
    if (walking == Walking::stopped || avatar.vehicle != no_entity) {
        walk.reset();
        return;
    }
    if (!walk && wander_speed > 0 && walking == Walking::everyone) {
        walk = Walk{context.random_point_in(avatar.space), wander_speed, true};
    }
    if (walk && (!walk->wanders || walking == Walking::everyone)) {
        steer(client, avatar, walk->next_from(*avatar.position, context.settings().tick), context);
        if (avatar.position == walk->target) {
            walk.reset();
        }
    }
}

void connect(Client& client, NodeId base_app, Sequence connection, const Context& context) {
    client.channel = Channel(Channel::Kind::external, base_app, no_entity, connection);
    client.last_heard = context.now();
}

// BASE-38. What the old BaseApp has not got is lost.
void switch_base_app(Client& client, NodeId base_app, const Context& context) {
    client.channel.send(context);
    connect(client, base_app, client.channel.version() + 1, context);
    client.channel.add({client.player, BaseAppLogin{true}}, context);
    client.channel.send(context);
}

void on_message(Client& client, const Message& message, const Context& context) {
    if (const auto* order = message.body.get_if<SwitchBaseApp>()) {
        switch_base_app(client, order->app, context);
        return;
    }
    if (message.is<LoggedOff>()) {
        drop_everything(client, Client::Phase::offline, context);
        return;
    }
    if (message.is<CreateBasePlayer>() && client.phase == Client::Phase::logging_in) {
        client.phase = Client::Phase::playing;
        client.view.copies[client.player] = {};
        context.report({.event = Event::client_login, .entity = client.player});
    }
    if (client.phase != Client::Phase::playing) {
        return;
    }
    if (const MethodCall* call = call_in(message); call != nullptr && call->to == Party::client) {
        context.report_call(Event::call_run, client.player, *call);
        context.run_script(client.player, call->script,
                           [&](const Action& action) { return perform(client, action, context); });
        return;
    }
    if (std::optional<Message> answer =
            apply_to_view(client.view, client.player, message, context)) {
        client.channel.add(std::move(*answer), context);
    }
    if (message.is<ForcedPosition>() || message.is<ResetEntities>() ||
        message.is<RestoreClient>()) {
        client.walk.reset();
    }
}

Refusal log_in(Client& client, const Context& context) {
    drop_everything(client, Client::Phase::logging_in, context);
    // The gap leaves numbers for the connections that hand-overs open.
    constexpr Sequence connection_gap = 16;
    connect(client, context.stage().base_hosts[index_of(client.player)],
            client.channel.version() + connection_gap, context);
    client.channel.add({client.player, BaseAppLogin{}}, context);
    client.channel.send(context);
    context.arm_periodic(Timer::tick, context.settings().tick);
    return std::nullopt;
}

Refusal log_out(Client& client, const Context& context) {
    if (client.phase == Client::Phase::offline || client.phase == Client::Phase::leaving) {
        return "the client is not logged in";
    }
    drop_everything(client, Client::Phase::leaving, context);
    client.channel.add({client.player, DisconnectClient{}}, context);
    client.channel.send(context);
    return std::nullopt;
}

Refusal move_by_input(Client& client, const action::Move& move, const Context& context) {
    ClientView::Copy* avatar = avatar_of(client);
    if (avatar == nullptr || avatar->vehicle != no_entity) {
        return "the client has no cell player, or it is on a vehicle";
    }
    client.walk = move.speed == 0 ? std::nullopt : std::optional(Walk{move.to, move.speed});
    if (move.speed == 0) {
        steer(client, *avatar, move.to, context);
    }
    return std::nullopt;
}

// BASE-11
Refusal call_server(Client& client, const action::Call& call, const Context& context) {
    const bool is_own = call.entity == client.player;
    if (client.phase != Client::Phase::playing) {
        return "the client is not logged in";
    }
    if (call.via || (call.to != Party::cell && (call.to != Party::base || !is_own))) {
        return "a client can call only its own Base, or any entity's cell";
    }
    Route route = call.to == Party::base ? Route::client_to_base : Route::client_to_cell;
    route = is_own ? route : Route::client_to_other;
    client.channel.add(
        carrier_of(call.entity, context.begin_call(call, route, no_version, client.player),
                   Party::base),
        context);
    return std::nullopt;
}

}  // namespace

void on_packet(Client& client, NodeId from, const Packet& packet, const Context& context) {
    client.bytes_received.value += packet_header_size + packet.size;
    if (client.phase == Client::Phase::offline || packet.version != client.channel.version()) {
        return;
    }
    client.last_heard = context.now();
    client.channel.aim_at(from);  // FIX-56
    for (const Shared<Messages>& messages : client.channel.receive(packet, from, context)) {
        for (const Message& message : *messages) {
            context.note_received(message);
            // A script may have logged in again.
            if (packet.version == client.channel.version()) {
                on_message(client, message, context);
            }
        }
    }
}

// It speaks each tick, moved or not: that keeps the Proxy from giving it up (BASE-14), and shows
// the gaps in the channel to its real (CHAN-8).
void on_timer(Client& client, Timer /*tick*/, const Context& context) {
    if (context.settings().has_several_base_apps() &&
        context.now() - client.last_heard > context.settings().client_timeout) {
        drop_everything(client, Client::Phase::offline, context);
    }
    if (client.phase == Client::Phase::offline) {
        return;
    }
    context.arm_periodic(Timer::tick, context.settings().tick);
    Message input(client.player, Authenticate{});
    if (ClientView::Copy* avatar = avatar_of(client)) {
        advance(client, *avatar, context);
        input.body = AvatarUpdate{*avatar->position, context.now(), client.last_input};
    }
    client.channel.add(housekeeping(std::move(input)), context);
    client.channel.send(context);
}

void flush(Client& client, const Context& context) {
    if (client.phase != Client::Phase::offline) {
        client.channel.send(context);
    }
}

Refusal perform(Client& client, const Action& action, const Context& context) {
    const auto if_own = [&](const auto& what, const auto& act) -> Refusal {
        return what.entity == client.player ? act()
                                            : "a client can do that only for its own player";
    };
    return std::visit(
        Overloaded{
            [&](const action::Call& call) { return call_server(client, call, context); },
            [&](const action::Login& login) {
                return if_own(login, [&] { return log_in(client, context); });
            },
            [&](const action::Logout& logout) {
                return if_own(logout, [&] { return log_out(client, context); });
            },
            [&](const action::Move& move) {
                return if_own(move, [&] { return move_by_input(client, move, context); });
            },
            [](const auto&) {
                return Refusal("only a server can do that, and this script runs on a client");
            },
        },
        action);
}

std::optional<PendingWork> pending_work(const Client& client, NodeId self, const Holds& holds) {
    if (client.walk && !client.walk->wanders) {
        return PendingWork{self, client.player, "a walk is still going on"};
    }
    const auto what = client.phase == Client::Phase::offline
                          ? std::nullopt
                          : client.channel.pending_work(self, holds);
    return what ? std::optional(PendingWork{self, client.player, *what}) : std::nullopt;
}

}  // namespace ghostsim::bigworld
