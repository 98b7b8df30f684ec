#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include <ghostsim/model/action.hpp>
#include <ghostsim/model/entity_view.hpp>
#include <ghostsim/model/fact.hpp>

namespace ghostsim {

namespace sim {
class Simulation;
class Writer;
struct Lane;
}  // namespace sim

/// Why an action cannot apply, if it cannot. A refused action changes nothing.
using Refusal = std::optional<std::string_view>;

/// Something that keeps the world from rest.
struct PendingWork {
    NodeId node = no_node;
    EntityId entity = no_entity;
    std::string_view what;
};

enum class Walking : std::uint8_t {
    /// The crowd stands still; other walks go on.
    without_crowd,
    everyone,
    /// Each walk ends where it is.
    stopped,
};

/// What exhaustive search must know about a node while the clock stands still.
struct Outlook {
    /// The kind of a timer that has work to do.
    std::optional<std::uint32_t> timer;
    /// That work is a resend, which waits until no node can do anything else of consequence.
    bool is_resend = false;
    /// In whatever order it gets what is on its way, it will send nothing, give no timer work, and
    /// neither gain nor lose a real.
    bool is_mute = false;
};

/// One protocol's servers on a simulated network: all that the runner needs of a model.
class Cluster {
public:
    virtual ~Cluster() = default;

    /// The copy reports to the same sink until it is given another.
    [[nodiscard]] virtual std::unique_ptr<Cluster> clone() const = 0;
    /// The same in this one's storage. Both must come from the same set-up.
    virtual void assign(const Cluster& other) = 0;
    [[nodiscard]] virtual sim::Simulation& simulation() = 0;
    virtual void serialise(sim::Writer& writer) const = 0;

    /// Must be called before anything happens.
    virtual void report_to(FactSink& sink) = 0;
    /// From now on the sink also gets the scenery, if the model has any. Nothing else changes.
    virtual void report_scenery() {}

    /// Set-up has three phases, and the world comes to rest after each.
    virtual void start_servers() = 0;
    virtual void create_entities() = 0;
    /// Seats the riders and logs the clients in. Returns a rider that cannot board, if any.
    virtual EntityId start_players() = 0;

    virtual Refusal apply(const Action& action) = 0;
    /// Those of the network and of the machines. What has crashed stays down.
    virtual void end_faults() = 0;
    virtual void set_walking(Walking walking) = 0;
    /// A balancer may swing for ever, so it is frozen while the world must come to rest.
    virtual void freeze_balancing(bool is_frozen) = 0;

    /// Forgets scripts that still wait for a callback, and destroys every real.
    virtual void destroy_everything() = 0;

    /// The whole server has stopped, or has lost a part that it cannot replace. It then owes
    /// nothing.
    [[nodiscard]] virtual bool is_down() const = 0;
    /// Nothing at rest. Work that waits only on a held link does not count.
    [[nodiscard]] virtual std::optional<PendingWork> pending_work() const = 0;

    /// `inbound` is all that is on its way to that node.
    [[nodiscard]] virtual Outlook outlook_of(NodeId node,
                                             std::span<const sim::Lane> inbound) const = 0;

    /// Where the action would be performed, or no_node.
    [[nodiscard]] virtual NodeId actor_of(const Action& action) const = 0;

    /// The nodes that this one's next handler may put in address order, besides the sender of its
    /// packet. Ascending.
    [[nodiscard]] virtual std::vector<NodeId> addresses_to_order(NodeId node) const = 0;
    /// From now on their addresses ascend like this; if it is empty, with their ids again.
    virtual void pretend_address_order(std::vector<NodeId> nodes) = 0;

    /// By EntityId.
    [[nodiscard]] virtual std::vector<EntityView> inspect() const = 0;

    /// Hits of each of Protocol::probes.
    [[nodiscard]] virtual std::vector<std::uint64_t> probe_hits() const = 0;

protected:
    Cluster() = default;
    Cluster(const Cluster&) = default;
    Cluster& operator=(const Cluster&) = default;
};

}  // namespace ghostsim
