#pragma once

#include <ghostsim/model/bigworld/nodes.hpp>
#include <ghostsim/model/cluster.hpp>

namespace ghostsim::bigworld {

/// The BaseApps, the CellApps, their managers, a database and the clients. Only this class sees
/// more than one of them: it takes each step to the node that can perform it, and tells when the
/// world is at rest.
class BigWorldCluster final : public Cluster {
public:
    explicit BigWorldCluster(const ClusterSetup& setup);

    [[nodiscard]] std::unique_ptr<Cluster> clone() const override;
    void assign(const Cluster& other) override;
    [[nodiscard]] sim::Simulation& simulation() override { return world_; }
    void serialise(sim::Writer& writer) const override;
    void report_to(FactSink& sink) override { world_.protocol().surroundings.sink = &sink; }
    void report_scenery() override { world_.protocol().surroundings.reports_scenery = true; }

    void start_servers() override;
    void create_entities() override;
    EntityId start_players() override;
    Refusal apply(const Action& action) override;
    void end_faults() override;
    void freeze_balancing(bool is_frozen) override;
    void set_walking(Walking walking) override { stage().walking = walking; }
    void destroy_everything() override;

    [[nodiscard]] bool is_down() const override;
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

    /// Null if the node has another role, or is down.
    template <class Role>
    [[nodiscard]] const Role* role_of(NodeId node) const {
        return std::get_if<Role>(&world_.nodes()[index_of(node)].role);
    }

private:
    [[nodiscard]] const Settings& settings() const {
        return *world_.protocol().surroundings.settings;
    }
    [[nodiscard]] const Stage& stage() const { return world_.protocol().surroundings.stage; }
    Stage& stage() { return world_.protocol().surroundings.stage; }

    template <class Handler>
    void run_on(NodeId node, const Handler& handler) {
        world_.act_on(node, [&](Process& process, Servers::Kernel& kernel) {
            world_.protocol().run(process, kernel, handler);
        });
    }
    void start_process(NodeId node);

    // What befalls a process from outside.
    Refusal befall(const action::Crash& crash);
    Refusal befall(const action::Restart& restart);
    Refusal befall(const action::Pause& pause);
    Refusal befall(const action::Resume& resume);
    Refusal befall(const action::Slow& slow);
    Refusal befall(const action::Drift& drift);

    [[nodiscard]] NodeId host_of(EntityId entity) const;
    /// The first BaseApp for an entity without a Base.
    [[nodiscard]] NodeId base_host_of(EntityId entity) const;
    /// Null if no running BaseApp has it.
    [[nodiscard]] const Base* base_of(EntityId entity) const;
    /// What its manager makes of a CellApp or BaseApp. Null while that manager is down.
    [[nodiscard]] const Roster* roster_of(NodeId node) const;
    [[nodiscard]] bool is_serving(NodeId node) const;
    [[nodiscard]] std::optional<PendingWork> pending_shutdown() const;
    [[nodiscard]] bool is_written_off(NodeId node) const;
    [[nodiscard]] std::optional<PendingWork> pending_verdict(NodeId node, const Holds& holds) const;
    [[nodiscard]] std::optional<PendingWork> pending_unreliable(NodeId node) const;
    [[nodiscard]] bool is_heard_by_base(EntityId entity, const Channel& condemned) const;
    [[nodiscard]] bool has_resend_to_make(const CellApp& app) const;
    [[nodiscard]] std::optional<PendingWork> pending_farewell(NodeId node,
                                                              const Holds& holds) const;

    sim::World<Servers> world_;
};

}  // namespace ghostsim::bigworld
