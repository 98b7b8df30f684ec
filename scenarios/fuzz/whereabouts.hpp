#pragma once

#include <vector>

#include <ghostsim/model/fact.hpp>

namespace ghostsim::scenarios {

/// What the generator gathers from a run's facts, so that it can choose steps that apply.
class Whereabouts {
public:
    struct Entity {
        /// Where it is real, if anywhere.
        NodeId host = no_node;
        NodeId former_host = no_node;
        /// Where its real is on its way, if it is.
        sim::Link journey;
        std::vector<NodeId> haunts;

        [[nodiscard]] bool is_in_flight() const { return journey.to != no_node; }
    };

    explicit Whereabouts(std::size_t entity_count) : entities_(entity_count) {}

    void on(const Fact& fact);

    [[nodiscard]] const Entity& of(EntityId entity) const { return entities_[index_of(entity)]; }

    /// The links on which something was sent after the last thing received.
    [[nodiscard]] const std::vector<sim::Link>& busy_links() const { return busy_links_; }

private:
    void on_send(const Fact& fact);
    void on_receive(const Fact& fact);

    std::vector<Entity> entities_;
    std::vector<sim::Link> busy_links_;
    /// The last message sent on each of those.
    std::vector<std::uint64_t> last_sent_;
};

}  // namespace ghostsim::scenarios
