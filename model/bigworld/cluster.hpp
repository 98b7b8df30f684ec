#pragma once

#include <ghostsim/model/bigworld/nodes.hpp>
#include <ghostsim/model/cluster.hpp>

namespace ghostsim::bigworld {

/// A BaseApp, a CellAppMgr and the CellApps. Only this class sees more than one of them: it takes
/// each step to the node that can perform it, and tells when the world is at rest.
class BigWorldCluster final : public Cluster {
public:
    explicit BigWorldCluster(const ClusterSetup& setup);

    [[nodiscard]] std::unique_ptr<Cluster> clone() const override;
    [[nodiscard]] sim::Simulation& simulation() override { return world_; }
    void serialise(sim::Writer& writer) const override;
    void report_to(FactSink& sink) override { world_.protocol().surroundings.sink = &sink; }

    void start_servers() override;
    void create_entities() override;
    Refusal apply(const Action& action) override;
    void set_walking(Walking walking) override { stage().walking = walking; }
    void destroy_everything() override;

    [[nodiscard]] std::optional<PendingWork> pending_work() const override;
    [[nodiscard]] std::vector<EntityView> inspect() const override;
    [[nodiscard]] std::vector<std::uint64_t> probe_hits() const override;

    template <class Role>
    [[nodiscard]] const Role& role_of(NodeId node) const {
        return std::get<Role>(world_.nodes()[index_of(node)].role);
    }

private:
    [[nodiscard]] const Settings& settings() const {
        return *world_.protocol().surroundings.settings;
    }
    Stage& stage() { return world_.protocol().surroundings.stage; }

    template <class Handler>
    void run_on(NodeId node, const Handler& handler);
    Refusal perform_on(NodeId node, const Action& action);
    Refusal perform_on_real(EntityId entity, const Action& action);
    [[nodiscard]] std::optional<PendingWork> pending_farewell(NodeId node,
                                                              const Holds& holds) const;

    sim::World<Servers> world_;
};

}  // namespace ghostsim::bigworld
