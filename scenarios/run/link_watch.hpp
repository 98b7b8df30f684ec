#pragma once

#include <set>
#include <string_view>
#include <tuple>
#include <vector>

#include <ghostsim/model/fact.hpp>
#include <ghostsim/scenarios/scenario.hpp>
#include <ghostsim/sim/obstacles.hpp>

namespace ghostsim::scenarios {

/// Reports `link.cut` and `link.heal`. It has obstacles of its own, since to the network a pause is
/// a hold too.
class LinkWatch {
public:
    /// The sink must outlive it.
    LinkWatch(const Names& names, FactSink& sink);

    /// The step has just been taken.
    void follow(const Step& step, Time now);
    /// Reports the flaps up to that time.
    void pass_time(Time now);
    void end_faults(Time now);

private:
    struct Flap {
        Time next;
        /// How long the phase lasts that begins then, and the one after it.
        Duration phase;
        Duration other_phase;
    };
    using Cut = std::tuple<NodeId, NodeId, std::string_view>;

    void add(sim::Partition partition, Time now);
    [[nodiscard]] std::set<Cut> cuts_at(Time now) const;
    void report_changes(Time now);

    std::vector<bool> is_client_;
    FactSink* sink_;
    sim::Obstacles obstacles_;
    std::vector<Flap> flaps_;
    std::set<Cut> cuts_;
};

}  // namespace ghostsim::scenarios
