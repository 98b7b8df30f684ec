#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <optional>
#include <span>
#include <variant>
#include <vector>

#include <ghostsim/model/kit/processes.hpp>
#include <ghostsim/model/overloaded.hpp>

namespace ghostsim::kit {

/// The Cluster of any protocol that is built from the kit. Only this class sees more than one
/// node: it takes each step to the one that can perform it, and tells when the world is at rest.
/// Besides what Processes needs, a Model provides:
///
///     static const Protocol& protocol();
///     static Role role_of(NodeId, const Settings&);
///     static constexpr std::array<TimerInfo, N> timers;    // common_timers first
///     static constexpr std::string_view manager;           // takes the steps on cells
///     static Duration silence_timeout(const Settings&);    // until a silent crash is noticed
///     static constexpr bool tells_of_creation;             // if its roles have on_created
///
/// and its roles, where they have any of it:
///
///     void start(const Turn&);                      void create_entities(const Turn&);
///     Refusal perform(const Action&, const Turn&);  bool runs(EntityId) const;
///     bool has_cast_out(NodeId) const;              // it has declared that process dead
///     std::optional<PendingWork> pending_work(const RestQuery&) const;
///     void describe(std::vector<EntityView>&, NodeId self) const;
template <class Model>
class ModelCluster final : public Cluster {
public:
    explicit ModelCluster(const ClusterSetup& setup)
        : ModelCluster(setup, Model::protocol(), Model::timers, Model::role_of) {}
    /// For a Model that stands for many protocols, and so has none of these three itself.
    template <class RoleOf>
    ModelCluster(const ClusterSetup& setup, const Protocol& protocol,
                 std::span<const TimerInfo> timers, const RoleOf& role_of)
        : protocol_(&protocol), timers_(timers), world_(make_world(setup, protocol, role_of)) {}

    [[nodiscard]] std::unique_ptr<Cluster> clone() const override {
        return std::make_unique<ModelCluster>(*this);
    }
    void assign(const Cluster& other) override { *this = static_cast<const ModelCluster&>(other); }
    [[nodiscard]] sim::Simulation& simulation() override { return world_; }
    void serialise(sim::Writer& writer) const override {
        world_.serialise(writer);
        writer(world_.protocol().surroundings.stage);
    }
    void report_to(FactSink& sink) override { surroundings().sink = &sink; }
    void report_scenery() override { surroundings().reports_scenery = true; }

    void start_servers() override {
        run_on(settings().front, [](auto&, const Turn& turn) { turn.declare_entities(); });
        run_on_each([](auto& role, const Turn& turn) {
            if constexpr (requires { role.start(turn); }) {
                role.start(turn);
            }
        });
    }

    void create_entities() override {
        const auto create = [](auto& role, const Turn& turn) {
            if constexpr (requires { role.create_entities(turn); }) {
                role.create_entities(turn);
            }
        };
        run_on(settings().front, create);
        for (const NodeId app : settings().world->apps) {
            run_on(app, create);
        }
        if constexpr (requires { Model::tells_of_creation; }) {
            run_on_each([](auto& role, const Turn& turn) { role.on_created(turn); });
        }
    }

    EntityId start_players() override {
        EntityId unseated = no_entity;
        for (std::size_t index = 0; index < settings().world->entities.size(); ++index) {
            const auto entity = id_at<EntityId>(index);
            const EntitySpec& spec = settings().spec_of(entity);
            if (spec.rides != no_entity && apply(action::Board{entity, spec.rides})) {
                unseated = std::min(unseated, entity);
            }
            if (spec.client == ClientStart::online) {
                apply(action::Login{entity});
            }
        }
        return unseated;
    }

    Refusal apply(const Action& action) override {
        const Overloaded cases{
            [&](const action::On& on) {
                surroundings().stage.hooks.add(on);
                return Refusal();
            },
            [&](const action::Crash& crash) { return befall(crash); },
            [&](const action::Pause& pause) { return set_paused(pause.node, true); },
            [&](const action::Resume& resume) { return set_paused(resume.node, false); },
            [&](const action::Slow& slow) {
                world_.machine(slow.node).lag = slow.by;
                return Refusal();
            },
            [&](const action::Drift& drift) {
                world_.machine(drift.node).drift_by(drift.by, world_.now());
                return Refusal();
            },
            [&](const auto&) { return perform(action); },
        };
        return std::visit(cases, action);
    }

    void end_faults() override {
        for (std::size_t index = 0; index < world_.node_count(); ++index) {
            set_paused(id_at<NodeId>(index), false);
        }
        world_.end_faults();
    }
    void set_walking(Walking walking) override { surroundings().stage.walking = walking; }
    void freeze_balancing(bool is_frozen) override {
        surroundings().stage.is_balancing_frozen = is_frozen;
    }
    void destroy_everything() override {
        surroundings().stage.hooks.clear();
        for (std::size_t index = 0; index < settings().world->entities.size(); ++index) {
            apply(action::Destroy{id_at<EntityId>(index)});
        }
    }

    [[nodiscard]] bool is_down() const override {
        return !settings().world->apps.empty() &&
               std::ranges::none_of(settings().world->apps,
                                    [&](NodeId app) { return is_serving(app); });
    }

    [[nodiscard]] std::optional<PendingWork> pending_work() const override {
        if (const auto slot = world_.work_in_flight()) {
            return PendingWork{world_.link_of(*slot).from, world_.peek(*slot).message->entity,
                               "a message is still on its way"};
        }
        for (std::size_t index = 0; index < world_.node_count(); ++index) {
            const auto node = id_at<NodeId>(index);
            if (is_serving(node) && !world_.is_paused(node)) {
                if (const auto pending = pending_work_on(node)) {
                    return pending;
                }
            } else if (!process_on(node).is_down && !world_.holds_any()) {
                return PendingWork{node, no_entity, "a process that was declared dead still runs"};
            }
        }
        return std::nullopt;
    }

    [[nodiscard]] Outlook outlook_of(NodeId node,
                                     std::span<const sim::Lane> /*inbound*/) const override {
        for (const sim::TimerId timer : world_.armed_timers(node)) {
            if (timers_[timer.kind].use != TimerUse::housekeeping && !world_.is_paused(node)) {
                return {.timer = timer.kind};
            }
        }
        return {};
    }

    [[nodiscard]] NodeId actor_of(const Action& action) const override {
        const auto by_party = [&](Party party, EntityId entity) {
            if (party == Party::cell) {
                return host_of(entity);
            }
            return party == Party::base ? settings().front : settings().clients[index_of(entity)];
        };
        const Overloaded cases{
            [&](const action::Call& call) {
                const auto* node = std::get_if<NodeId>(&call.from);
                return node != nullptr ? *node : by_party(std::get<Party>(call.from), call.entity);
            },
            [&](const action::Move& move) { return by_party(move.from, move.entity); },
            [&](const action::Login& login) { return by_party(Party::client, login.entity); },
            [&](const action::Logout& logout) { return by_party(Party::client, logout.entity); },
            [&](const action::DestroyCellEntity&) { return settings().front; },
            [&](const action::Backup&) { return settings().front; },
            [&](const auto& other) {
                if constexpr (requires { other.node; }) {
                    return other.node;
                } else if constexpr (requires { other.entity; }) {
                    return host_of(other.entity);
                } else {
                    return settings().node(Model::manager);
                }
            },
        };
        return std::visit(cases, action);
    }

    [[nodiscard]] std::vector<NodeId> addresses_to_order(NodeId /*node*/) const override {
        return {};
    }
    void pretend_address_order(std::vector<NodeId> /*nodes*/) override {}

    [[nodiscard]] std::vector<EntityView> inspect() const override {
        std::vector<EntityView> views(settings().world->entities.size());
        for (std::size_t index = 0; index < world_.node_count(); ++index) {
            const auto node = id_at<NodeId>(index);
            const auto describe = [&](const auto& role) {
                if constexpr (requires { role.describe(views, node); }) {
                    role.describe(views, node);
                }
            };
            if (is_serving(node)) {
                std::visit(describe, process_on(node).role);
            }
        }
        return views;
    }

    [[nodiscard]] std::vector<std::uint64_t> probe_hits() const override {
        return world_.protocol().surroundings.probe_hits;
    }

private:
    using Servers = Processes<Model>;
    using Process = typename Servers::Node;
    using Turn = typename Servers::Turn;
    using Kernel = typename Turn::Kernel;

    static sim::World<Servers> make_world(const ClusterSetup& setup, const Protocol& protocol,
                                          const auto& role_of) {
        const auto settings = std::make_shared<const Settings>(setup, protocol);
        std::vector<Process> processes;
        processes.reserve(setup.world->names.nodes.size());
        for (std::size_t index = 0; index < setup.world->names.nodes.size(); ++index) {
            processes.push_back({role_of(id_at<NodeId>(index), *settings)});
        }
        Servers servers{{.settings = settings}};
        servers.surroundings.stage.revisions.resize(setup.world->entities.size());
        servers.surroundings.probe_hits.resize(protocol.probes.size());
        return {std::move(servers), std::move(processes), setup.level, setup.strategy};
    }

    Surroundings& surroundings() { return world_.protocol().surroundings; }
    [[nodiscard]] const Settings& settings() const {
        return *world_.protocol().surroundings.settings;
    }
    [[nodiscard]] const Process& process_on(NodeId node) const {
        return world_.nodes()[index_of(node)];
    }

    template <class Handler>
    void run_on(NodeId node, const Handler& handler) {
        world_.act_on(node, [&](Process& process, Kernel& kernel) {
            world_.protocol().run(process, kernel, handler);
        });
    }
    template <class Handler>
    void run_on_each(const Handler& handler) {
        for (std::size_t index = 0; index < world_.node_count(); ++index) {
            run_on(id_at<NodeId>(index), handler);
        }
    }

    [[nodiscard]] bool is_serving(NodeId node) const {
        const auto has_cast_out = [&](const auto& role) {
            if constexpr (requires { role.has_cast_out(node); }) {
                return role.has_cast_out(node);
            } else {
                return false;
            }
        };
        return !process_on(node).is_down &&
               !std::visit(has_cast_out, process_on(settings().front).role);
    }

    [[nodiscard]] NodeId host_of(EntityId entity) const {
        const auto runs = [&](const auto& role) {
            if constexpr (requires { role.runs(entity); }) {
                return role.runs(entity);
            } else {
                return false;
            }
        };
        NodeId outcast = no_node;
        for (const NodeId app : settings().world->apps) {
            if (!process_on(app).is_down && std::visit(runs, process_on(app).role)) {
                if (is_serving(app)) {
                    return app;
                }
                outcast = app;
            }
        }
        return outcast;
    }

    Refusal perform(const Action& action) {
        if (!contains(protocol_->steps, step_name_of(action))) {
            return no_such_step;
        }
        // A script names its destination by a mailbox, whose address the scenario may leave out.
        if (const auto* teleport = std::get_if<action::Teleport>(&action);
            teleport != nullptr && teleport->near != no_entity && teleport->app == no_node) {
            action::Teleport addressed = *teleport;
            addressed.app = host_of(teleport->near);
            return addressed.app == no_node ? "the entity to teleport to has no real just now"
                                            : perform(addressed);
        }
        if (std::holds_alternative<action::ShutDownSpace>(action)) {
            for (const NodeId app : settings().world->apps) {
                perform_on(app, action);
            }
            return std::nullopt;
        }
        const NodeId actor = actor_of(action);
        return actor == no_node ? "the entity has no real just now: it is in flight, destroyed, "
                                  "not yet created or not yet restored"
                                : perform_on(actor, action);
    }

    Refusal perform_on(NodeId actor, const Action& action) {
        if (process_on(actor).is_down || world_.is_paused(actor)) {
            return "the process that would do that is down or paused";
        }
        Refusal refusal = no_such_step;
        run_on(actor, [&](auto& role, const Turn& turn) {
            if constexpr (requires { role.perform(action, turn); }) {
                refusal = role.perform(action, turn);
            }
        });
        return refusal;
    }

    Refusal befall(const action::Crash& crash) {
        if (!settings().is_app(crash.node)) {
            return "only a process that runs reals can crash in this model";
        }
        if (process_on(crash.node).is_down) {
            return "that process is down already";
        }
        world_.set_paused(crash.node, false);
        world_.act_on(crash.node, [&](Process& process, Kernel& kernel) {
            world_.protocol().end(process, kernel, reason::crash);
        });
        if (!crash.keeps_in_flight) {
            world_.lose_packets_from(crash.node);
        }
        const Duration delay =
            crash.is_reported ? std::chrono::seconds(1) : Model::silence_timeout(settings());
        run_on_each([&](auto& role, const Turn& turn) {
            if constexpr (requires { role.on_channel_closed(crash.node, turn); }) {
                turn.arm(Timer::channel_closed, crash.node, delay);
            }
        });
        return std::nullopt;
    }

    Refusal set_paused(NodeId node, bool is_paused) {
        if (process_on(node).is_down || world_.is_paused(node) == is_paused) {
            return "that process is down, or is so already";
        }
        run_on(node, [&](auto&, const Turn& turn) {
            turn.report({.event = is_paused ? Event::node_pause : Event::node_resume});
            if (!is_paused) {
                turn.report({.event = Event::node_wake});
            }
        });
        world_.set_paused(node, is_paused);
        return std::nullopt;
    }

    [[nodiscard]] std::optional<PendingWork> pending_work_on(NodeId node) const {
        const Process& process = process_on(node);
        for (const auto& [peer, stream] : process.wires.streams) {
            const auto unacked = stream.unacked();
            const auto* work =
                find_by(unacked, &Message<typename Model::Body>::effort, Effort::work);
            if (work != nullptr && is_serving(peer) && !world_.is_held({node, peer}) &&
                !world_.is_held({peer, node})) {
                return PendingWork{node, work->entity, "a message is still unacknowledged"};
            }
        }
        for (const sim::TimerId timer : world_.armed_timers(node)) {
            const TimerUse use = timers_[timer.kind].use;
            if (use == TimerUse::work || (use == TimerUse::patience && !world_.holds_any())) {
                return PendingWork{node, no_entity, "a process is still busy, or still retrying"};
            }
        }
        const RestQuery query{node, world_.now(), world_.holds_any(),
                              world_.protocol().surroundings.stage.walking, &settings()};
        const auto ask = [&](const auto& role) -> std::optional<PendingWork> {
            if constexpr (requires { role.pending_work(query); }) {
                return role.pending_work(query);
            } else {
                return std::nullopt;
            }
        };
        return std::visit(ask, process.role);
    }

    const Protocol* protocol_;
    std::span<const TimerInfo> timers_;
    sim::World<Servers> world_;
};

template <class Model>
std::unique_ptr<Cluster> make_cluster(const ClusterSetup& setup) {
    return std::make_unique<ModelCluster<Model>>(setup);
}

}  // namespace ghostsim::kit
