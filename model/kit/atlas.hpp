#pragma once

#include <cstdint>
#include <map>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include <ghostsim/model/kit/context.hpp>
#include <ghostsim/model/kit/map.hpp>

namespace ghostsim::kit {

/// How many reals the sender has, and in which space most of them.
struct LoadReport {
    static constexpr std::string_view name = "loadReport";
    std::uint32_t count = 0;
    SpaceId busiest = no_space;
};

/// Of a map from ids to entities.
template <class Entities, class SpaceOf>
LoadReport load_of(const Entities& entities, const SpaceOf& space_of) {
    std::map<SpaceId, std::uint32_t> counts;
    LoadReport report{static_cast<std::uint32_t>(entities.size())};
    for (const auto& [id, entity] : entities) {
        const SpaceId space = space_of(entity);
        if (const std::uint32_t count = ++counts[space]; count > counts[report.busiest]) {
            report.busiest = space;
        }
    }
    return report;
}

/// When a manager splits a process's cell, and when it merges the halves again (RH-20).
struct SplitPolicy {
    std::int64_t capacity = 0;
    Duration window{};
    bool is_on = false;
};

/// A manager's map. Each change raises its version.
class Atlas {
public:
    void start(const Context& context);

    /// Sends the map to every process that runs reals, and to `also`, if it has changed.
    template <class Turn>
    void publish(const Turn& turn, NodeId also = no_node) {
        if (std::exchange(published_, map_->version) == map_->version) {
            return;
        }
        for (const NodeId app : turn.world().apps) {
            if (!turn.is_closed(app)) {
                turn.send(app, no_entity, MapUpdate{map_});
            }
        }
        if (also != no_node) {
            turn.send(also, no_entity, MapUpdate{map_});
        }
    }

    /// `add_cell`, `remove_cell` and `move_border`.
    Refusal perform(const Action& action, const Context& context);
    /// Its neighbours take its cells, or any other process if it had a space to itself.
    void strike(NodeId dead, const Context& context);

    void on_load(NodeId app, const LoadReport& report, const SplitPolicy& policy,
                 const Context& context);
    /// For `overload` and `underload`.
    void on_timer(sim::TimerId timer, const SplitPolicy& policy, const Context& context);

    template <class Self>
    static auto fields(Self& self) {
        return std::tie(self.map_, self.published_, self.dead_, self.loads_, self.splits_);
    }

private:
    struct Split {
        NodeId parent = no_node;
        SpaceId space = no_space;
    };

    PartitionTree& edit(SpaceId space);
    Refusal add(const action::AddCell& order, const Context& context);
    Refusal remove(SpaceId space, NodeId app);
    void split(NodeId app, const Context& context);

    Shared<Map> map_;
    std::uint32_t published_ = 0;
    std::vector<NodeId> dead_;
    std::map<NodeId, LoadReport> loads_;
    /// By the process that a split brought in.
    std::map<NodeId, Split> splits_;
};

}  // namespace ghostsim::kit
