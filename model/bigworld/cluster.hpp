#pragma once

#include <ghostsim/model/bigworld/nodes.hpp>
#include <ghostsim/model/cluster.hpp>

namespace ghostsim::bigworld {

/// A BaseApp, a CellAppMgr, a database, the CellApps and the clients. Only this class sees more
/// than one of them: it takes each step to the node that can perform it, and tells when the world
/// is at rest.
class BigWorldCluster final : public Cluster {
public:
    explicit BigWorldCluster(const ClusterSetup& setup);

    [[nodiscard]] std::unique_ptr<Cluster> clone() const override;
    [[nodiscard]] sim::Simulation& simulation() override { return world_; }
    void serialise(sim::Writer& writer) const override;
    void report_to(FactSink& sink) override { world_.protocol().surroundings.sink = &sink; }

    void start_servers() override;
    void create_entities() override;
    EntityId start_players() override;
    Refusal apply(const Action& action) override;
    void set_walking(Walking walking) override { stage().walking = walking; }
    void destroy_everything() override;

    [[nodiscard]] std::optional<PendingWork> pending_work() const override;
    [[nodiscard]] Outlook outlook_of(NodeId node,
                                     std::span<const sim::Lane> inbound) const override;
    [[nodiscard]] NodeId actor_of(const Action& action) const override;
    [[nodiscard]] std::vector<NodeId> addresses_to_order(NodeId node) const override;
    void pretend_address_order(std::vector<NodeId> nodes) override {
        world_.protocol().surroundings.address_order = std::move(nodes);
    }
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
    [[nodiscard]] const Stage& stage() const { return world_.protocol().surroundings.stage; }
    Stage& stage() { return world_.protocol().surroundings.stage; }

    template <class Handler>
    void run_on(NodeId node, const Handler& handler);
    [[nodiscard]] NodeId host_of(EntityId entity) const;
    [[nodiscard]] const Base& base_of(EntityId entity) const {
        return *role_of<BaseApp>(settings().base_app).bases[index_of(entity)];
    }
    [[nodiscard]] std::optional<PendingWork> pending_unreliable(NodeId node) const;
    [[nodiscard]] bool is_heard_by_base(EntityId entity, const Channel& condemned) const;
    [[nodiscard]] bool has_resend_to_make(const CellApp& app) const;
    [[nodiscard]] std::optional<PendingWork> pending_farewell(NodeId node,
                                                              const Holds& holds) const;

    sim::World<Servers> world_;
};

}  // namespace ghostsim::bigworld
