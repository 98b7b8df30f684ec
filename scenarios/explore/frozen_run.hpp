#pragma once

#include <memory>
#include <vector>

#include <ghostsim/model/cluster.hpp>
#include <ghostsim/properties/judge.hpp>
#include <ghostsim/scenarios/explore/symmetry.hpp>

namespace ghostsim::scenarios::exploring {

/// A cluster and its checkers while the clock stands still. Each event ends with a flush, so what
/// one handler sends on one channel is one packet.
class FrozenRun final : private FactSink {
public:
    /// Builds the world and takes the steps that need the clock. The plan must outlive the run and
    /// its copies. `refused`, unless it is null, gains those that could not apply.
    explicit FrozenRun(const Plan& plan, std::vector<Step>* refused = nullptr);
    FrozenRun(const FrozenRun& other);
    FrozenRun& operator=(const FrozenRun& other);
    ~FrozenRun() override = default;

    /// From now on each event is also written down, as steps that replay it. Copies do not write.
    void record_in(std::vector<Step>& steps) { record_ = &steps; }

    /// Sends what the timed steps left waiting. Call it once, before any event.
    void begin();

    /// False if it is refused.
    bool perform(const Action& action);
    bool fire(NodeId node, std::uint32_t timer);
    void deliver_next(const sim::Lane& lane);

    /// Lets time run on a copy, as it does after a scenario's last step, and judges the outcome.
    [[nodiscard]] bool ends_well() const;

    [[nodiscard]] bool is_sound() const { return judge_->violations().empty(); }
    [[nodiscard]] Cluster& cluster() const { return *cluster_; }
    /// The nodes that have taken part in anything since set-up.
    [[nodiscard]] NodeMask involved() const { return notes_.involved; }
    /// In the last delivery.
    [[nodiscard]] bool has_forwarded() const { return notes_.has_forwarded; }

    void serialise(sim::Writer& writer) const;

private:
    struct Notes final : FactSink {
        void on(const Fact& fact) override;

        NodeMask involved = 0;
        bool has_forwarded = false;
        std::vector<std::pair<SpaceId, NodeId>> retired_cells;
    };

    void on(const Fact& fact) override;
    void flush(NodeId node);
    void clear_retired_cells();

    const Plan* plan_;
    std::unique_ptr<Cluster> cluster_;
    std::unique_ptr<properties::Judge> judge_;
    Notes notes_;
    std::vector<Step>* record_ = nullptr;
};

}  // namespace ghostsim::scenarios::exploring
