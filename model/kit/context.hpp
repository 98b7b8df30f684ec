#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <vector>

#include <ghostsim/model/cluster.hpp>
#include <ghostsim/model/hooks.hpp>
#include <ghostsim/model/kit/settings.hpp>
#include <ghostsim/model/kit/timers.hpp>
#include <ghostsim/sim/simulation.hpp>

// The kit is all that a protocol needs and that is not particular to it: reliable streams,
// entities that walk and run scripts, process faults, and the Cluster around them.

namespace ghostsim::kit {

using sim::Effort;

/// Stands for the scenario. No protocol rule reads it.
struct Stage {
    Hooks hooks;
    Walking walking = Walking::without_crowd;
    bool is_balancing_frozen = false;
    /// Calls, timers, inputs, requests and saves are numbered together.
    std::uint64_t last_id = 0;
    /// By EntityId: of the last change to a property.
    std::vector<std::int64_t> revisions;
};

struct Surroundings {
    Shared<Settings> settings;
    Stage stage;
    FactSink* sink = nullptr;
    bool reports_scenery = false;
    std::vector<std::uint64_t> probe_hits;
};

/// What a node is told when it is asked whether it has work left.
struct RestQuery {
    NodeId self = no_node;
    Time now{};
    /// Some link is held, so a wait for an answer may be no work.
    bool is_held_up = false;
    Walking walking = Walking::stopped;
    const Settings* settings = nullptr;
};

/// One call of a method, on its way.
struct Call {
    std::uint64_t id = 0;
    std::string_view name;
    std::string_view route;
    Party to = Party::cell;
    ScriptId script = no_script;
    /// The player whose client made it.
    EntityId caller = no_entity;
};

/// Why a step cannot apply in any state.
inline constexpr std::string_view no_such_step = "this protocol has no such step";

/// All that one handler can reach besides its own node's state and the network.
class Context {
public:
    Context(sim::NodeContext& kernel, Surroundings& surroundings)
        : kernel_(&kernel), surroundings_(&surroundings) {}

    [[nodiscard]] NodeId self() const { return kernel_->self(); }
    [[nodiscard]] Time now() const { return kernel_->now(); }
    [[nodiscard]] Time clock() const { return kernel_->clock(); }
    [[nodiscard]] std::uint64_t choose(std::uint64_t bound) const { return kernel_->choose(bound); }
    [[nodiscard]] const Settings& settings() const { return *surroundings_->settings; }
    [[nodiscard]] const WorldSpec& world() const { return *settings().world; }
    [[nodiscard]] Stage& stage() const { return surroundings_->stage; }
    [[nodiscard]] bool reports_scenery() const { return surroundings_->reports_scenery; }

    // These take a protocol's own enums, which follow the order of its tables.
    [[nodiscard]] bool keeps(auto rule) const { return !settings().switched_off[index_of(rule)]; }
    [[nodiscard]] std::int64_t option(auto which) const {
        return settings().options[index_of(which)];
    }
    [[nodiscard]] Duration duration(auto which) const { return Duration{option(which)}; }
    /// Periodic work comes at most once in a tick.
    [[nodiscard]] Duration period(auto which) const {
        return std::max(tick_period, duration(which));
    }
    [[nodiscard]] bool is_on(auto which) const { return option(which) != 0; }
    void reach(auto probe) const { ++surroundings_->probe_hits[index_of(probe)]; }

    /// `key` is an entity, a node or a number. The timer is replaced if it is armed.
    void arm(auto kind, auto key, Duration after) const {
        kernel_->set_timer(id_of(kind, key), now() + after);
    }
    void cancel(auto kind, auto key) const { kernel_->cancel_timer(id_of(kind, key)); }
    [[nodiscard]] bool is_armed(auto kind, auto key) const {
        return kernel_->is_armed(id_of(kind, key));
    }
    /// For the next multiple of `period`, unless it is armed.
    void arm_periodic(auto kind, Duration period) const {
        if (!is_armed(kind, 0)) {
            arm(kind, 0, sim::next_multiple(now(), period) - now());
        }
    }

    void report(Fact fact) const;

    /// Numbers and reports a call that goes to `address` first.
    [[nodiscard]] Call begin_call(const action::Call& call, std::string_view route,
                                  NodeId address = no_node, EntityId caller = no_entity) const;
    /// Reports that the call runs; or, if it is not exposed to its caller, that it is refused.
    [[nodiscard]] bool admit_call(EntityId entity, const Call& call) const;
    /// Reports the callback, and returns the script that was waiting for it, if any.
    [[nodiscard]] ScriptId begin_callback(EntityId entity, std::string_view callback) const;

    /// Performs the script's actions until one is refused, which is a script error.
    template <class Perform>
    void run_script(EntityId owner, ScriptId script, const Perform& perform) const {
        if (script == no_script) {
            return;
        }
        const Script& actions = world().scripts[index_of(script)];
        if (const Refusal refusal = stage().hooks.run(actions, kernel_->handler(), perform)) {
            report({.event = Event::script_error, .entity = owner, .name = *refusal});
        }
    }

    /// Reports every entity's properties and methods, for the checkers.
    void declare_entities() const;

protected:
    [[nodiscard]] sim::NodeContext& kernel() const { return *kernel_; }

private:
    static sim::TimerId id_of(auto kind, auto key) {
        return {static_cast<std::uint32_t>(kind), static_cast<std::uint32_t>(key)};
    }

    sim::NodeContext* kernel_;
    Surroundings* surroundings_;
};

/// Never 0.
std::uint64_t digest_of(const Value& value);

}  // namespace ghostsim::kit
