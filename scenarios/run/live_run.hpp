#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <ghostsim/model/cluster.hpp>
#include <ghostsim/properties/judge.hpp>
#include <ghostsim/scenarios/run/expectations.hpp>
#include <ghostsim/scenarios/run/experience.hpp>
#include <ghostsim/scenarios/run/link_watch.hpp>
#include <ghostsim/scenarios/run/migration_log.hpp>
#include <ghostsim/scenarios/run/runaway.hpp>
#include <ghostsim/scenarios/run/tally.hpp>
#include <ghostsim/scenarios/scenario.hpp>

namespace ghostsim::scenarios {

/// A scenario's cluster under the eyes of its checkers, taken through the phases of a run.
class LiveRun final : private FactSink {
public:
    /// Both must outlive the run.
    LiveRun(const Scenario& scenario, const WorldSpec& world);
    /// Goes on from copies of a cluster and its judge. Its statistics start afresh.
    LiveRun(const Scenario& scenario, const Cluster& cluster, const properties::Judge& judge);
    LiveRun(const LiveRun&) = delete;
    LiveRun& operator=(const LiveRun&) = delete;
    ~LiveRun() override = default;

    /// It may be null.
    void observe_with(FactSink* observer) { observer_ = observer; }

    /// Call this before set-up, to get `felt` and migrations. It costs a search for neighbours at
    /// each step of each entity.
    void measure() { experience_.emplace(*world_); }

    /// Call this before set-up. No violation then ends the run.
    void outlast_violations();

    /// Call this before set-up, and have an observer: nobody else sees the scenery.
    void show_scenery();

    /// Builds the listed world over a perfect network. Says why if that cannot be done.
    std::optional<std::string> set_up();

    /// Why the step could not apply, or did not hold. Good until the next step.
    Refusal take_step(std::size_t index);

    /// Ends the faults, lets the world settle and has the at-rest properties checked.
    void finish();

    /// Destroys every entity, to see whether anything is left behind.
    void hunt_leaks();

    [[nodiscard]] const std::vector<Violation>& violations() const { return judge_.violations(); }
    [[nodiscard]] bool is_sound() const { return violations().empty(); }
    [[nodiscard]] bool goes_on() const { return outlasts_violations_ || is_sound(); }
    /// No time passes in a storm, until `finish`.
    [[nodiscard]] bool is_storming() const { return storm_watch_.sees_storm(); }
    [[nodiscard]] Cluster& cluster() const { return *cluster_; }
    [[nodiscard]] const properties::Judge& judge() const { return judge_; }
    [[nodiscard]] const Tally& tally() const { return tally_; }
    [[nodiscard]] Stats stats() const;
    [[nodiscard]] Felt felt() const;
    /// As if the run were over.
    [[nodiscard]] Migrations final_migrations() const;
    [[nodiscard]] std::uint64_t digest() const;

private:
    void on(const Fact& fact) override;
    void anticipate(std::span<const EntityId> entities) const override {
        judge_.anticipate(entities);
    }

    /// False if there is none until `limit`, or in a storm.
    bool handle_event(Time limit);
    void run_until(Time limit);
    /// What is still pending if the world does not come to rest in time.
    std::optional<PendingWork> settle(Time deadline);
    /// Settles, and reports `rested` or else that the deadline passed.
    void conclude(Event rested, Time deadline);
    void watch_for_until(std::size_t index);

    Refusal wait_until(Time end);
    Refusal await(std::size_t index);
    Refusal settle_as_step();
    Refusal check_assert(std::size_t index, const step::Assert& expected);
    Refusal complain(std::optional<std::string> complaint);

    const Scenario* scenario_;
    const WorldSpec* world_;
    std::unique_ptr<Cluster> cluster_;
    sim::Simulation* simulation_;
    properties::Judge judge_;
    Tally tally_;
    std::optional<Experience> experience_;
    std::optional<MigrationLog> migration_log_;
    std::optional<LinkWatch> link_watch_;
    Expectations expectations_;
    StormWatch storm_watch_;
    FactSink* observer_ = nullptr;
    bool has_begun_ = false;
    bool outlasts_violations_ = false;

    /// An `until` looks back to the start of the step before it, so two can be open at once.
    struct Awaited {
        const Pattern* pattern = nullptr;
        bool has_occurred = false;
    };
    std::array<Awaited, 2> awaited_;

    /// The handler in which a property first failed. The run ends with it.
    std::optional<std::uint64_t> failing_handler_;
    std::string complaint_;
};

}  // namespace ghostsim::scenarios
