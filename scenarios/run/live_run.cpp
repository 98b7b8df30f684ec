#include <string_view>
#include <utility>

#include <fmt/format.h>

#include <ghostsim/model/overloaded.hpp>
#include <ghostsim/scenarios/metrics.hpp>
#include <ghostsim/scenarios/run/live_run.hpp>
#include <ghostsim/scenarios/runner.hpp>
#include <ghostsim/sim/simulation.hpp>

namespace ghostsim::scenarios {
namespace {

using namespace std::chrono_literals;

constexpr Duration until_patience = 60s;
constexpr Duration rest_patience = 120s;
constexpr Duration slow_link_grace = 10s;

/// The question whether the world is at rest walks over all of it, so it is asked ever more rarely.
constexpr Duration first_rest_check = 5ms;
constexpr Duration rest_check_period_max = 100ms;

/// The first step begins at a multiple of this, so that its place within a tick does not depend on
/// how long set-up took.
constexpr Duration start_alignment = 200ms;

constexpr std::string_view circling = "messages are forwarded in a circle";
constexpr std::string_view storming = "work multiplies without end, or takes no time";

class FactList final : public FactSink {
public:
    void on(const Fact& fact) override { facts.push_back(fact); }

    std::vector<Fact> facts;
};

}  // namespace

LiveRun::LiveRun(const Scenario& scenario, const WorldSpec& world)
    : scenario_(&scenario),
      world_(&world),
      cluster_(
          scenario.protocol->make_cluster({&world, switched_off_in(scenario), scenario.level,
                                           std::make_shared<sim::RandomStrategy>(scenario.seed)})),
      simulation_(&cluster_->simulation()),
      judge_(world.names, {world.placement, scenario.profile == Profile::stock},
             scenario.protocol->waivers),
      expectations_(scenario.steps, world),
      storm_watch_(scenario, world) {
    cluster_->report_to(*this);
}

LiveRun::LiveRun(const Scenario& scenario, const Cluster& cluster, const properties::Judge& judge)
    : scenario_(&scenario),
      world_(&scenario.world),
      cluster_(cluster.clone()),
      simulation_(&cluster_->simulation()),
      judge_(judge),
      expectations_(scenario.steps, scenario.world),
      storm_watch_(scenario, scenario.world) {
    cluster_->report_to(*this);
}

void LiveRun::outlast_violations() {
    outlasts_violations_ = true;
    judge_.keep_every_violation();
}

void LiveRun::show_scenery() {
    cluster_->report_scenery();
    link_watch_.emplace(world_->names, *observer_);
}

std::optional<std::string> LiveRun::set_up() {
    simulation_->set_conditions({.quality = {.latency_min = 1ms, .latency_max = 1ms}});
    cluster_->start_servers();
    cluster_->freeze_balancing(true);
    settle(rest_patience);
    cluster_->create_entities();
    const bool has_entities = !settle(rest_patience);
    const EntityId unseated = goes_on() ? cluster_->start_players() : no_entity;
    if (!has_entities || settle(2 * rest_patience)) {
        conclude(Event::rest, simulation_->now());
    }
    run_until(sim::next_multiple(simulation_->now() - 1us, start_alignment));
    simulation_->set_conditions(scenario_->network);
    cluster_->set_walking(Walking::everyone);
    cluster_->freeze_balancing(false);
    has_begun_ = true;
    watch_for_until(0);
    if (experience_) {
        experience_->begin(simulation_->now(), cluster_->inspect());
        migration_log_.emplace(simulation_->now());
    }
    if (unseated == no_entity) {
        return std::nullopt;
    }
    return fmt::format(
        "{} cannot ride {}, which starts with no real or ghost on the rider's CellApp",
        world_->names.of(unseated), world_->names.of(world_->entities[index_of(unseated)].rides));
}

Refusal LiveRun::take_step(std::size_t index) {
    watch_for_until(index + 1);
    sim::Simulation& network = *simulation_;
    Refusal refusal;
    std::visit(
        Overloaded{
            [&](const step::Wait& wait) { refusal = wait_until(network.now() + wait.duration); },
            [&](const step::Until&) { refusal = await(index); },
            [&](const step::Settle&) { refusal = settle_as_step(); },
            [&](const Action& action) { refusal = cluster_->apply(action); },
            [&](const step::Hold& hold) { network.hold(hold.links); },
            [&](const step::Release& release) { network.release(release.links); },
            [&](const step::Deliver& deliver) {
                if (deliver.channel) {
                    network.deliver_on(static_cast<std::uint32_t>(*deliver.channel), deliver.links,
                                       deliver.count);
                } else {
                    network.deliver(deliver.links, deliver.count);
                }
            },
            [&](const step::Flush& flush) { network.flush(flush.node); },
            [&](const sim::PacketFault& fault) { network.add_fault(fault); },
            [&](const sim::Partition& partition) { network.add_partition(partition); },
            [&](const step::Heal&) { network.heal(); },
            [&](const step::Fire& fire) {
                refusal = network.fire(fire.node, fire.timer)
                              ? Refusal()
                              : "that timer is not armed on that node, or the node is paused";
            },
            [&](const step::Assert& expected) { refusal = check_assert(index, expected); },
        },
        scenario_->steps[index].what);
    if (link_watch_) {
        link_watch_->follow(scenario_->steps[index], network.now());
    }
    return refusal;
}

void LiveRun::finish() {
    if (link_watch_) {
        link_watch_->end_faults(simulation_->now());
    }
    cluster_->end_faults();
    storm_watch_.forget_storm();
    cluster_->freeze_balancing(true);
    cluster_->set_walking(Walking::stopped);
    const Time deadline = simulation_->now() + rest_patience;
    // A slow link is a fault too, but it ends last, so that the races that it began can play out.
    settle(simulation_->now() + slow_link_grace);
    const sim::LinkQuality& usual = scenario_->network.quality;
    simulation_->set_conditions({.quality = {usual.latency_min, usual.latency_max}});
    conclude(Event::rest, deadline);
}

void LiveRun::hunt_leaks() {
    const Time deadline = simulation_->now() + rest_patience;
    FactList hunt;
    FactSink* observer = observer_;
    observer_ = observer == nullptr ? nullptr : &hunt;
    cluster_->destroy_everything();
    // A silence that began before the faults ended may still turn into a death, and a restore.
    for (std::uint64_t deaths = tally_.stats().deaths;
         !settle(deadline) &&
         std::exchange(deaths, tally_.stats().deaths) != tally_.stats().deaths;) {
        cluster_->destroy_everything();
    }
    conclude(Event::drained, deadline);
    observer_ = observer;
    if (!is_sound()) {
        for (const Fact& fact : hunt.facts) {
            observer->on(fact);
        }
    }
}

Stats LiveRun::stats() const {
    Stats stats = tally_.stats();
    stats.messages = simulation_->message_counts().work;
    stats.housekeeping = simulation_->message_counts().housekeeping;
    const sim::NetworkCounts& packets = simulation_->packet_counts();
    stats.packets = packets.sent;
    stats.bytes = packets.bytes;
    stats.packets_dropped = packets.dropped;
    stats.packets_duplicated = packets.duplicated;
    stats.packets_reordered = packets.reordered;
    stats.simulated_us = simulation_->now().count();
    stats.ended_down = cluster_->is_down() ? 1 : 0;
    stats.probes = cluster_->probe_hits();
    return stats;
}

Felt LiveRun::felt() const {
    return experience_ ? experience_->felt(simulation_->now(), cluster_->inspect()) : Felt{};
}

Migrations LiveRun::final_migrations() const {
    if (!migration_log_) {
        return {};
    }
    MigrationLog log = *migration_log_;
    log.close(simulation_->now());
    return log.migrations();
}

std::uint64_t LiveRun::digest() const {
    return sim::scramble(simulation_->digest()) ^ tally_.digest();
}

void LiveRun::on(const Fact& fact) {
    if (failing_handler_ && fact.handler != *failing_handler_) {
        return;
    }
    if (link_watch_) [[unlikely]] {
        link_watch_->pass_time(fact.t);
        if (is_scenery(fact.event)) {
            observer_->on(fact);
            return;
        }
    }
    storm_watch_.count_fact();
    tally_.on(fact);
    judge_.on(fact);
    if (experience_) {
        experience_->on(fact);
    }
    if (migration_log_) {
        migration_log_->on(fact);
    }
    if (!goes_on()) {
        failing_handler_ = fact.handler;
    }
    if (has_begun_) {
        expectations_.on(fact);
    }
    for (auto& [pattern, has_occurred] : awaited_) {
        has_occurred = has_occurred || (pattern != nullptr && pattern->matches(fact));
    }
    if (observer_ != nullptr) {
        observer_->on(fact);
    }
}

bool LiveRun::handle_event(Time limit) {
    if (is_storming() || !simulation_->step(limit)) {
        return false;
    }
    storm_watch_.count_event(simulation_->now());
    return true;
}

void LiveRun::run_until(Time limit) {
    while (goes_on() && handle_event(limit)) {
    }
}

Refusal LiveRun::wait_until(Time end) {
    while (goes_on() && !is_storming() && end - simulation_->now() > loop_window) {
        const Stats before = tally_.stats();
        run_until(simulation_->now() + loop_window);
        if (has_circled(before, tally_.stats(), *world_)) {
            return circling;
        }
    }
    run_until(end);
    return is_storming() ? Refusal(storming) : std::nullopt;
}

std::optional<PendingWork> LiveRun::settle(Time deadline) {
    LoopWatch loop_watch(simulation_->now());
    for (Duration pause = first_rest_check; goes_on();
         pause = std::min(2 * pause, rest_check_period_max)) {
        const std::optional<PendingWork> pending = cluster_->pending_work();
        if (is_storming()) {
            const PendingWork where = pending.value_or(PendingWork{});
            return PendingWork{where.node, where.entity, storming};
        }
        if (!pending || simulation_->now() >= deadline) {
            return pending;
        }
        if (loop_watch.sees_endless_loop(tally_.stats(), simulation_->now())) {
            return PendingWork{pending->node, pending->entity, circling};
        }
        run_until(std::min(deadline, simulation_->now() + pause));
    }
    return std::nullopt;
}

void LiveRun::conclude(Event rested, Time deadline) {
    const std::optional<PendingWork> pending = settle(deadline);
    if (cluster_->is_down()) {
        return;
    }
    if (pending) {
        on({.event = Event::deadline,
            .entity = pending->entity,
            .name = pending->what,
            .t = simulation_->now(),
            .node = pending->node});
    } else if (goes_on()) {
        on({.event = rested, .t = simulation_->now()});
    }
}

void LiveRun::watch_for_until(std::size_t index) {
    const std::vector<Step>& steps = scenario_->steps;
    const auto* until =
        index < steps.size() ? std::get_if<step::Until>(&steps[index].what) : nullptr;
    awaited_.at(index % 2) = {until == nullptr ? nullptr : &until->pattern};
}

Refusal LiveRun::await(std::size_t index) {
    const Awaited& awaited = awaited_.at(index % 2);
    const Time deadline = simulation_->now() + until_patience;
    while (goes_on() && !awaited.has_occurred) {
        if (!handle_event(deadline)) {
            return is_storming() ? storming : "no such fact occurred within 60 s";
        }
    }
    return std::nullopt;
}

Refusal LiveRun::settle_as_step() {
    cluster_->set_walking(Walking::without_crowd);
    const std::optional<PendingWork> pending = settle(simulation_->now() + rest_patience);
    cluster_->set_walking(Walking::everyone);
    return pending ? complain(fmt::format("the world does not come to rest: {}", pending->what))
                   : std::nullopt;
}

Refusal LiveRun::check_assert(std::size_t index, const step::Assert& expected) {
    std::vector<Metric> figures;
    if (!expected.metrics.empty()) {
        figures = metrics_of(stats(), migration_log_ ? migration_log_->migrations() : Migrations{},
                             felt());
    }
    return complain(expectations_.judge(index, cluster_->inspect(), figures));
}

Refusal LiveRun::complain(std::optional<std::string> complaint) {
    if (!complaint) {
        return std::nullopt;
    }
    complaint_ = std::move(*complaint);
    return complaint_;
}

}  // namespace ghostsim::scenarios
