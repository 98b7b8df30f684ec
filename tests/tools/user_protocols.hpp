#pragma once

#include <map>
#include <set>
#include <utility>

#include <ghostsim/ghostsim.hpp>

// Protocols as a user would write them. Between them they use all of the library.

namespace ghostsim::tests::user {

using api::Cause;
using api::Context;
using api::Entity;
using api::EntityId;
using api::NodeId;

struct Transfer {
    static constexpr std::string_view name = "transfer";
    Entity entity;
    int hop = 0;
    std::optional<api::Teleport> teleport;
    bool is_bounced = false;
};

/// Keeps no state, so a round trip leads back to where the search began.
struct Toss {
    static void on_step(Context& context, const api::Offload& step) {
        context.send(step.to, step.entity,
                     Transfer{context.lose(step.entity, step.to, Cause::offload)});
    }
    static void on_message(Context& context, NodeId from, EntityId /*id*/,
                           const Transfer& transfer) {
        context.gain(transfer.entity, from, Cause::offload);
    }
};

struct Mail {
    static constexpr std::string_view name = "mail";
    api::Call call;
};

struct Moved {
    static constexpr std::string_view name = "moved";
    int hop = 0;
    NodeId host = api::no_node;
};

/// Calls follow the entity's trail, and teleports may bounce.
struct Relay {
    std::map<EntityId, NodeId> trail;
    std::map<EntityId, int> hops;

    void on_start(Context& context) {
        for (const EntityId id : context.entities()) {
            trail[id] = context.first_host(id);
        }
    }
    void on_step(Context& context, const api::Offload& step) {
        pass_on(context, step.to,
                {context.lose(step.entity, step.to, Cause::offload), hops[step.entity]});
    }
    void on_step(Context& context, const api::Teleport& step) {
        pass_on(context, step.to,
                {context.lose(step.entity, step.to, Cause::teleport), hops[step.entity], step});
    }
    void on_step(Context& context, const api::Destroy& step) {
        context.apply(step);
        trail.erase(step.entity);
        context.send(context.node("base"), step.entity, Moved{hops[step.entity] + 1});
    }
    void on_step(Context& context, const api::Call& call) {
        if (context.is_real(call.entity)) {
            context.apply(call);
        } else if (trail.contains(call.entity) && context.keeps("follow-trail")) {
            context.send(trail.at(call.entity), call.entity, Mail{call});
        }
    }
    static void on_step(Context& context, const api::Move& step) { context.apply(step); }
    static void on_step(Context& context, const api::Set& step) {
        step.value == R"("locked")" ? context.refuse("that value is locked") : context.apply(step);
    }
    void on_message(Context& context, NodeId /*from*/, EntityId /*id*/, const Mail& mail) {
        on_step(context, mail.call);
    }
    void on_message(Context& context, NodeId from, EntityId id, const Transfer& transfer) {
        if (transfer.teleport && !context.is_real(transfer.teleport->near)) {
            context.reach("bounced");
            pass_on(context, from, {transfer.entity, transfer.hop, std::nullopt, true});
            return;
        }
        const Cause cause = transfer.teleport ? Cause::teleport : Cause::offload;
        context.gain(transfer.entity, from, transfer.is_bounced ? Cause::bounce : cause);
        if (transfer.teleport) {
            context.apply(*transfer.teleport);
        }
        hops[id] = transfer.hop + 1;
        context.send(context.node("base"), id, Moved{hops[id], context.self()});
    }
    void pass_on(Context& context, NodeId to, const Transfer& transfer) {
        trail[transfer.entity.id()] = to;
        context.send(to, transfer.entity.id(), transfer);
    }
};

struct RelayBase {
    std::map<EntityId, Moved> routes;

    void on_start(Context& context) {
        for (const EntityId id : context.entities()) {
            on_message(context, api::no_node, id, {0, context.first_host(id)});
        }
    }
    void on_step(Context& context, const api::Call& call) {
        if (const NodeId host = routes.at(call.entity).host; host != api::no_node) {
            context.send(host, call.entity, Mail{call});
        }
    }
    void on_message(Context& context, NodeId /*from*/, EntityId id, const Moved& news) {
        if (news.hop >= routes[id].hop || !context.keeps("newest-route")) {
            routes[id] = news;
            context.report({.event = "base.route", .entity = id, .peer = news.host});
        }
    }
};

inline api::Protocol relay() {
    return api::Protocol::of<Relay, Transfer, Mail>("relay", "Calls follow a trail")
        .node<RelayBase, Moved>("base")
        .guard("follow-trail", "A call is passed on")
        .repair("newest-route", "The Base ignores old news")
        .probe("bounced")
        .waive("call-order", "a call on a short way overtakes one on the trail")
        .with_routes();
}

struct Update {
    static constexpr std::string_view name = "update";
    /// Empty once the entity is destroyed.
    Entity entity;
};

/// Every other CellApp has a ghost, which applies the changes by their versions.
struct Mirror {
    std::map<EntityId, std::int64_t> versions;
    std::map<std::pair<EntityId, std::int64_t>, std::pair<NodeId, Entity>> early;

    static void tell_others(Context& context, EntityId id, const Entity& entity) {
        for (const NodeId app : context.cell_apps()) {
            if (app != context.self()) {
                context.send(app, id, Update{entity});
            }
        }
    }
    static void add_haunts(Context& context, EntityId id) {
        for (const NodeId app : context.cell_apps()) {
            if (app != context.self()) {
                context.report({.event = "haunt.add", .entity = id, .peer = app});
            }
        }
    }
    static void report(Context& context, std::string_view event, NodeId from,
                       const Entity& entity) {
        context.report({.event = event,
                        .entity = entity.id(),
                        .peer = from,
                        .version = entity.version(),
                        .state = entity.digest()});
    }

    static void on_start(Context& context) {
        for (const EntityId id : context.entities()) {
            if (context.is_real(id)) {
                add_haunts(context, id);
                tell_others(context, id, context.copy_of(id));
            }
        }
    }
    static void on_change(Context& context, EntityId id) {
        if (context.keeps("tell-ghosts")) {
            tell_others(context, id, context.copy_of(id));
        }
    }
    void on_step(Context& context, const api::Offload& step) {
        const Entity entity = context.lose(step.entity, step.to, Cause::offload);
        versions[step.entity] = entity.version();
        context.send(step.to, step.entity, Transfer{entity});
    }
    void on_step(Context& context, const api::Destroy& step) {
        context.apply(step);
        versions[step.entity] = INT64_MAX;
        tell_others(context, step.entity, {});
    }
    static void on_message(Context& context, NodeId from, EntityId id, const Transfer& transfer) {
        context.gain(transfer.entity, from, Cause::offload);
        add_haunts(context, id);
    }
    void on_message(Context& context, NodeId from, EntityId id, const Update& update) {
        if (update.entity.id() == api::no_entity) {
            versions[id] = INT64_MAX;
            context.report({.event = "ghost.delete", .entity = id, .name = "death"});
        } else if (update.entity.version() == 0) {
            report(context, "ghost.create", from, update.entity);
        } else if (!context.is_real(id) && update.entity.version() > versions[id]) {
            early[{id, update.entity.version()}] = {from, update.entity};
            while (const auto next = early.extract({id, versions[id] + 1})) {
                ++versions[id];
                report(context, "ghost.update", next.mapped().first, next.mapped().second);
            }
        }
    }
};

inline api::Protocol mirror() {
    return api::Protocol::of<Mirror, Transfer, Update>("mirror", "Ghosts everywhere")
        .guard("tell-ghosts", "A change is sent to the ghosts")
        .with_ghosts();
}

struct Offer {
    static constexpr std::string_view name = "offer";
    static constexpr api::Delivery delivery = api::Delivery::unreliable;
    int attempt = 0;
    NodeId to = api::no_node;
    Entity entity;
};

struct Taken {
    static constexpr std::string_view name = "taken";
    static constexpr api::Delivery delivery = api::Delivery::unreliable;
    int attempt = 0;
};

struct Backup {
    static constexpr std::string_view name = "backup";
    static constexpr api::Delivery delivery = api::Delivery::heartbeat;
    Entity entity;
};

/// Offers an entity over datagrams until it is taken.
struct Retry {
    int last_attempt = 0;
    std::map<int, Offer> open;
    std::set<std::pair<NodeId, int>> taken;

    static void on_start(Context& context) {
        context.arm("backup", api::no_entity, std::chrono::seconds(1));
    }
    void on_step(Context& context, const api::Offload& step) {
        ++last_attempt;
        open[last_attempt] = {last_attempt, step.to,
                              context.lose(step.entity, step.to, Cause::offload)};
        on_timer(context, "again", api::no_entity);
    }
    void on_timer(Context& context, std::string_view timer, EntityId /*id*/) {
        if (timer == "backup") {
            for (const EntityId id : context.entities()) {
                if (context.is_real(id)) {
                    context.send(context.node("gateway"), api::no_entity,
                                 Backup{context.copy_of(id)});
                }
            }
            on_start(context);
            return;
        }
        for (const auto& [attempt, offer] : open) {
            for (std::int64_t copy = 0; copy < context.count("copies"); ++copy) {
                context.send(offer.to, offer.entity.id(), offer);
            }
            context.arm("again", api::no_entity, context.duration("period"));
        }
    }
    void on_message(Context& context, NodeId from, EntityId id, const Offer& offer) {
        if (taken.emplace(from, offer.attempt).second || !context.keeps("take-once")) {
            context.gain(offer.entity, from, Cause::offload);
        }
        context.send(from, id, Taken{offer.attempt});
    }
    void on_message(Context& /*context*/, NodeId /*from*/, EntityId /*id*/, const Taken& answer) {
        open.erase(answer.attempt);
    }
    static void on_message(Context& context, NodeId from, EntityId /*id*/,
                           const Transfer& transfer) {
        context.gain(transfer.entity, from, Cause::restore);
    }
};

/// Restores what a dead CellApp last backed up, which is too naive for `fuzz`.
struct Keeper {
    std::map<EntityId, std::pair<NodeId, Entity>> backups;

    void on_message(Context& /*context*/, NodeId from, EntityId /*id*/, const Backup& backup) {
        backups[backup.entity.id()] = {from, backup.entity};
    }
    void on_death(Context& context, NodeId dead) {
        const std::vector<NodeId> apps = context.cell_apps();
        for (const auto& [id, backup] : backups) {
            if (backup.first == dead) {
                context.send(dead == apps[0] ? apps[1] : apps[0], id, Transfer{backup.second});
            }
        }
    }
};

inline api::Protocol retry() {
    using namespace std::chrono_literals;
    return api::Protocol::of<Retry, Offer, Taken, Transfer>("retry", "Its own resends")
        .node<Keeper, Backup>("gateway")
        .timer("again")
        .timer("backup", api::TimerKind::periodic)
        .option("period", "Between two offers", 200ms, 100ms, 1s)
        .option("copies", "Of each offer", 1, 1, 2)
        .guard("take-once", "A repeated offer is only answered");
}

}  // namespace ghostsim::tests::user
