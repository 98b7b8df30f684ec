#pragma once

#include <array>
#include <cstdint>
#include <exception>
#include <span>
#include <string_view>

#include <ghostsim/model/bigworld/mercury/packet.hpp>
#include <ghostsim/model/bigworld/probes.hpp>
#include <ghostsim/model/bigworld/settings.hpp>
#include <ghostsim/model/bigworld/stage.hpp>
#include <ghostsim/model/bigworld/switches.hpp>
#include <ghostsim/model/fact.hpp>
#include <ghostsim/sim/world.hpp>

namespace ghostsim::bigworld {

/// What all nodes' handlers share.
struct Surroundings {
    Shared<Settings> settings;
    Stage stage;
    /// Empty unless a search pretends that these nodes have other addresses.
    std::vector<NodeId> address_order;
    FactSink* sink = nullptr;
    bool reports_scenery = false;
    std::array<std::uint64_t, probe_names.size()> probe_hits{};
};

/// Unwinds a handler in which the modelled engine would have aborted.
struct EngineStopped : std::exception {};

/// Unwinds the handler with which a process ends.
struct ProcessExits : std::exception {
    explicit ProcessExits(std::string_view why) : reason(why) {}

    std::string_view reason;
};

/// All that one handler can reach besides its own node's state.
class Context {
public:
    Context(sim::Context<Packet>& kernel, Surroundings& surroundings)
        : kernel_(&kernel), surroundings_(&surroundings) {}

    [[nodiscard]] NodeId self() const { return kernel_->self(); }
    [[nodiscard]] Time now() const { return kernel_->now(); }
    /// This machine's own, which may drift. Timeouts and leases go by it.
    [[nodiscard]] Time clock() const { return kernel_->clock(); }
    [[nodiscard]] Tick game_time() const { return sim::periods_in(now(), settings().tick); }
    /// Ids spread periodic work: an entity is due when its id modulo `period` is this.
    [[nodiscard]] Tick due_slot(Tick period) const {
        return (period - (game_time() % period)) % period;
    }
    [[nodiscard]] const Settings& settings() const { return *surroundings_->settings; }
    [[nodiscard]] Stage& stage() const { return surroundings_->stage; }
    [[nodiscard]] bool keeps(Switch rule) const { return settings().keeps(rule); }
    [[nodiscard]] std::uint64_t choose(std::uint64_t bound) const { return kernel_->choose(bound); }

    /// `nodes` ascend by id.
    [[nodiscard]] std::vector<NodeId> by_address(std::vector<NodeId> nodes) const;

    /// A step has made this timer due, as if its time had passed.
    [[nodiscard]] bool is_fired(Timer timer) const {
        return kernel_->is_fired(static_cast<std::uint32_t>(timer));
    }

    /// Does nothing if the timer is armed already.
    void arm(Timer timer, Time due) const;
    void rearm(Timer timer, Time due) const;
    /// For the next multiple of `period`.
    void arm_periodic(Timer timer, Duration period) const;
    /// For when `clock` reads that. Does nothing if the timer is armed already.
    void set_alarm(Timer timer, Time reading) const;

    void report(Fact fact) const {
        fact.t = now();
        fact.node = self();
        fact.handler = kernel_->handler();
        surroundings_->sink->on(fact);
    }
    void anticipate(std::span<const EntityId> entities) const {
        surroundings_->sink->anticipate(entities);
    }
    [[nodiscard]] bool reports_scenery() const { return surroundings_->reports_scenery; }
    void reach(Probe probe) const { ++surroundings_->probe_hits[index_of(probe)]; }
    /// Reports something that befell a message: `forward`, `ghost.store` and the like.
    void report(Event event, const Message& message, NodeId peer) const;

    /// One of the engine's assertions. `rule` is its id and what must hold.
    void require(bool holds, std::string_view rule, EntityId entity = no_entity) const {
        if (!holds) [[unlikely]] {
            stop(rule, entity);
        }
    }
    [[noreturn]] void stop(std::string_view rule, EntityId entity) const;

    /// Housekeeping is counted but not reported.
    void note_sent(Message& message, NodeId to) const;
    void note_received(const Message& message) const;

    /// `effort` says whether the world must wait for this flight before it is at rest.
    void transmit(NodeId to, Packet packet, Effort effort) const;
    /// Once, on no channel, about that incarnation of the sender or of the receiver.
    void send_datagram(NodeId to, Message message, Incarnation about) const;
    /// Reports `event` for each work message in the packet.
    void report_packet(Event event, const Packet& packet, NodeId to) const;

    /// Numbers and reports a call. `version` is that of the ghost that a mailbox was made from.
    [[nodiscard]] MethodCall begin_call(const action::Call& call, Route way,
                                        Version version = no_version,
                                        EntityId caller = no_entity) const;
    /// For `call.run` and `call.refuse`.
    void report_call(Event event, EntityId entity, const MethodCall& call) const;
    [[nodiscard]] std::string_view name_of(const MethodCall& call) const {
        return stage().method_names[call.method];
    }

    /// Numbers and reports a property's new value.
    [[nodiscard]] Property begin_change(EntityId entity, PropertyId id, Value value) const;
    /// Reports that these values have turned up in one of place::all.
    void report_copies(EntityId entity, std::span<const Property> properties,
                       std::string_view place, EntityId viewer = no_entity) const;
    [[nodiscard]] Save begin_save(EntityId entity, Save::Kind kind) const;
    /// For a wanderer.
    [[nodiscard]] Point random_point_in(SpaceId space) const;

    /// Reports the callback, and returns the script that was waiting for it, if any.
    [[nodiscard]] ScriptId begin_callback(EntityId entity, std::string_view callback,
                                          EntityId other = no_entity) const;

    /// Performs the script's actions until one is refused, which is a script error (CB-2).
    template <class Perform>
    void run_script(EntityId owner, ScriptId script, const Perform& perform) const {
        if (script == no_script) {
            return;
        }
        const Script& actions = settings().world->scripts[index_of(script)];
        if (const Refusal refusal = stage().hooks.run(actions, kernel_->handler(), perform)) {
            report({.event = Event::script_error, .entity = owner, .name = *refusal});
        }
    }

private:
    sim::Context<Packet>* kernel_;
    Surroundings* surroundings_;
};

}  // namespace ghostsim::bigworld
