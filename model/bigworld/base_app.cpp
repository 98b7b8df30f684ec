#include <ghostsim/model/bigworld/base_app.hpp>
#include <ghostsim/model/overloaded.hpp>
#include <ghostsim/sim/expect.hpp>

// No Base is made or destroyed while a script runs, so references to one stay good.

namespace ghostsim::bigworld {
namespace {

Base* find_base(BaseApp& app, EntityId entity) {
    std::optional<Base>& base = app.bases[index_of(entity)];
    return base ? &*base : nullptr;
}

void run_script(BaseApp& app, EntityId owner, ScriptId script, const Context& context) {
    context.run_script(owner, script,
                       [&](const Action& action) { return perform(app, action, context); });
}

void run_callback(BaseApp& app, EntityId entity, std::string_view name, const Context& context) {
    run_script(app, entity, context.begin_callback(entity, name), context);
}

void run_method(BaseApp& app, EntityId entity, const MethodCall& call, const Context& context) {
    context.note_call_runs(entity, call);
    run_script(app, entity, call.script, context);
}

void report_route(const Base& base, EntityId entity, NodeId before, const Context& context) {
    if (base.route() != before) {
        context.report({.event = Event::base_route, .entity = entity, .peer = base.route()});
    }
}

void post_to_cell(BaseApp& app, Base& base, Message message, const Context& context) {
    app.unsent.push_back(message.entity);
    context.arm(Timer::delayed_send, context.now());
    base.channel.add(std::move(message), context);
}

// BASE-1
Refusal create_cell_entity(BaseApp& app, Base& base, const action::CreateCellEntity& create,
                           const Context& context) {
    if (base.has_cell() || base.is_create_pending || base.is_get_pending) {
        return "the Base has a cell entity, or is waiting for one";
    }
    const bool is_near = create.near != no_entity;
    const NodeId to =
        is_near ? context.stage().hosts[index_of(create.near)] : context.settings().manager;
    if (to == no_node) {
        return "the nearby entity has never had a real, so there is no mailbox to it";
    }
    base.is_create_pending = true;
    base.is_get_pending = true;
    context.report({.event = Event::base_create, .entity = create.entity});

    const EntitySpec& listed = context.settings().spec_of(create.entity);
    auto creation = std::make_shared<Creation>(Creation{create.entity, context.self(),
                                                        ++base.last_request, base.channel.version(),
                                                        *base.cell_data, is_near && !create.at});
    creation->data.space = create.space == no_space ? listed.space : create.space;
    creation->data.position = create.at.value_or(listed.at);
    app.channels.post(to,
                      is_near ? Message(create.near, CreateEntityNearEntity{creation})
                              : Message(create.entity, CreateEntity{creation}),
                      context);
    return std::nullopt;
}

// BASE-5
Refusal destroy_cell_entity(BaseApp& app, Base& base, EntityId entity, const Context& context) {
    if (!base.has_cell() && !base.is_get_pending) {
        return "the Base has no cell entity";
    }
    if (!std::exchange(base.is_destroy_pending, true)) {
        post_to_cell(app, base, {entity, DestroyEntity{}}, context);
    }
    return std::nullopt;
}

// BASE-8
Refusal call(BaseApp& app, Base& base, const action::Call& call, const Context& context) {
    if (call.to == Half::base) {
        run_method(app, call.entity, context.begin_call(call, Route::local), context);
        return std::nullopt;
    }
    if (base.is_destroy_pending || (!base.has_cell() && !base.is_get_pending)) {
        return "the Base has no cell entity, or has asked to destroy it";
    }
    post_to_cell(app, base,
                 {call.entity, RunScriptMethod{context.begin_call(call, Route::base_to_cell)}},
                 context);
    return std::nullopt;
}

// BASE-10. Both Bases are on this BaseApp, so `teleportOther` needs no message.
Refusal teleport(BaseApp& app, const Base& base, const action::Teleport& teleport,
                 const Context& context) {
    if (teleport.near == no_entity || teleport.to) {
        return "a Base teleports its entity near another, and cannot give a position";
    }
    if (base.route() == no_node) {
        return "the Base has no cell entity";
    }
    NodeId address = teleport.app;
    if (const Base* other = find_base(app, teleport.near); address == no_node && other != nullptr) {
        address = other->mailbox;
    }
    if (address == no_node) {
        return "the nearby entity has no Base with a cell entity";
    }
    app.channels.post(base.mailbox, {teleport.entity, Teleport{teleport.near, address}}, context);
    return std::nullopt;
}

// BASE-3
void on_reply(BaseApp& app, Base& base, EntityId entity, const CreateEntityReply& reply,
              const Context& context) {
    if (!base.is_create_pending) {
        return;
    }
    if (reply.request != base.last_request && context.keeps(Switch::match_creation_reply)) {
        context.reach(Probe::stale_creation_reply);
        return;
    }
    base.is_create_pending = false;
    if (!reply.has_succeeded) {
        base.is_get_pending = false;
        run_callback(app, entity, callback::on_create_cell_failure, context);
    }
}

// BASE-4
void on_current_cell(BaseApp& app, Base& base, EntityId entity, NodeId host,
                     const Context& context) {
    const NodeId before = base.route();
    base.channel.aim_at(host);
    base.mailbox = host;
    report_route(base, entity, before, context);
    if (before == no_node) {
        base.is_create_pending = false;
        base.is_get_pending = false;
        base.cell_data = nullptr;
        base.channel.send(context);
        run_callback(app, entity, callback::on_get_cell, context);
    }
}

// BASE-6
void on_cell_lost(BaseApp& app, Base& base, EntityId entity, const CellEntityLost& lost,
                  const Context& context) {
    base.cell_data = lost.data;
    base.is_destroy_pending = false;
    if (!base.has_cell()) {
        return;
    }
    const NodeId before = base.route();
    base.channel.send(context);
    base.channel.reset();
    base.mailbox = no_node;
    base.cell_backup = nullptr;
    report_route(base, entity, before, context);
    run_callback(app, entity, callback::on_lose_cell, context);
}

void handle(BaseApp& app, const Message& message, const Context& context) {
    const EntityId entity = message.entity;
    Base* base = find_base(app, entity);
    sim::expect(base != nullptr, "only entities with a Base are addressed here");
    std::visit(
        Overloaded{
            [&](const CreateEntityReply& reply) { on_reply(app, *base, entity, reply, context); },
            [&](const CurrentCell& current) {
                on_current_cell(app, *base, entity, current.app, context);
            },
            [&](const BackupCellEntity& backup) { base->cell_backup = backup.data; },
            [&](const CellEntityLost& lost) { on_cell_lost(app, *base, entity, lost, context); },
            [&](const CallBaseMethod& method) { run_method(app, entity, method.call, context); },
            [](const auto&) { sim::expect(false, "the message is meant for a Base"); },
        },
        message.body);
}

void send_delayed(BaseApp& app, const Context& context) {
    for (const EntityId entity : app.unsent) {
        // Calls are queued until the cell entity is known (BASE-8).
        if (Base* base = find_base(app, entity); base->has_cell()) {
            base->channel.send(context);
        }
    }
    app.unsent.clear();
    app.channels.send_delayed(context);
}

}  // namespace

void create_entities(BaseApp& app, const Context& context) {
    const std::vector<EntitySpec>& specs = context.settings().world->entities;
    app.bases.resize(specs.size());
    for (std::size_t index = 0; index < specs.size(); ++index) {
        if (!specs[index].has_base) {
            continue;
        }
        const auto entity = id_at<EntityId>(index);
        Base& base = app.bases[index].emplace(
            Base{.channel = Channel(Channel::Kind::base_end, no_node, entity),
                 .cell_data = std::make_shared<CellData>(first_cell_data(specs[index]))});
        if (specs[index].starts_with_cell) {
            create_cell_entity(app, base, {.entity = entity}, context);
        }
    }
}

void on_packet(BaseApp& app, NodeId from, const Packet& packet, const Context& context) {
    if (packet.channel == no_entity) {
        app.channels.receive(from, packet, context,
                             [&](const Message& message) { handle(app, message, context); });
        return;
    }
    Base& base = *find_base(app, packet.channel);
    const NodeId before = base.route();
    const Channel::Released released = base.channel.receive(packet, from, context);
    report_route(base, packet.channel, before, context);
    for (const Shared<Messages>& messages : released) {
        for (const Message& message : *messages) {
            context.note_received(message);
            handle(app, message, context);
        }
    }
    base.channel.send(context);
}

void on_timer(BaseApp& app, Timer timer, const Context& context) {
    if (timer == Timer::delayed_send) {
        send_delayed(app, context);
        return;
    }
    app.channels.resend(context);
    for (std::optional<Base>& base : app.bases) {
        if (base && base->channel.unacked_count() > 0) {
            base->channel.send(context);
        }
    }
}

void flush(BaseApp& app, const Context& context) {
    send_delayed(app, context);
}

Refusal perform(BaseApp& app, const Action& action, const Context& context) {
    const auto on_base = [&](EntityId entity, const auto& act) -> Refusal {
        Base* base = find_base(app, entity);
        return base == nullptr ? Refusal("the entity has no Base") : act(*base);
    };
    return std::visit(
        Overloaded{
            [&](const action::Call& what) {
                return on_base(what.entity,
                               [&](Base& base) { return call(app, base, what, context); });
            },
            [&](const action::Teleport& what) {
                return on_base(what.entity,
                               [&](Base& base) { return teleport(app, base, what, context); });
            },
            [&](const action::CreateCellEntity& what) {
                return on_base(what.entity, [&](Base& base) {
                    return create_cell_entity(app, base, what, context);
                });
            },
            [&](const action::DestroyCellEntity& what) {
                return on_base(what.entity, [&](Base& base) {
                    return destroy_cell_entity(app, base, what.entity, context);
                });
            },
            [](const auto&) {
                return Refusal("only a real can do that, and this script runs on a Base");
            },
        },
        action);
}

std::optional<PendingWork> pending_work(const BaseApp& app, NodeId self, const Holds& holds) {
    for (std::size_t index = 0; index < app.bases.size(); ++index) {
        const std::optional<Base>& base = app.bases[index];
        if (const auto what = base ? base->channel.pending_work(self, holds) : std::nullopt) {
            return PendingWork{self, id_at<EntityId>(index), *what};
        }
    }
    return app.channels.pending_work(self, holds);
}

}  // namespace ghostsim::bigworld
