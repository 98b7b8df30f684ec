#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include <ghostsim/model/fact.hpp>
#include <ghostsim/model/world_spec.hpp>

namespace ghostsim::scenarios {

/// What the generator gathers from a run's facts, so that it can choose steps that apply.
class Whereabouts {
public:
    struct Entity {
        /// Where it is real, if anywhere.
        NodeId host = no_node;
        NodeId former_host = no_node;
        /// Where its Base last was, if there are several BaseApps.
        NodeId base_host = no_node;
        /// Of its last real.
        SpaceId space = no_space;
        Point at;
        /// Where its real is on its way, if it is.
        sim::Link journey;
        std::vector<NodeId> haunts;
        /// By node: the sender that its ghost there accepts, if it has one.
        std::vector<NodeId> accepted_senders;

        [[nodiscard]] bool is_in_flight() const { return journey.to != no_node; }
        [[nodiscard]] NodeId accepted_on(NodeId node) const {
            return accepted_senders[index_of(node)];
        }
    };

    enum class Cell : std::uint8_t { none, live, retiring, removed };

    explicit Whereabouts(const WorldSpec& world);

    void on(const Fact& fact);

    [[nodiscard]] const Entity& of(EntityId entity) const { return entities_[index_of(entity)]; }
    [[nodiscard]] Cell cell(SpaceId space, NodeId app) const {
        return cells_[index_of(space)][index_of(app)];
    }

    [[nodiscard]] bool is_down(NodeId node) const {
        return standings_[index_of(node)] == Standing::down;
    }
    /// It runs, and has not been declared dead.
    [[nodiscard]] bool is_member(NodeId node) const {
        return standings_[index_of(node)] == Standing::member;
    }

    [[nodiscard]] bool has_unnoticed_death() const { return !unnoticed_.empty(); }

    /// The callbacks that ran last, each as often as it did.
    [[nodiscard]] const std::vector<std::string_view>& recent_callbacks() const {
        return callbacks_;
    }

    /// Those that ran when a real last arrived.
    [[nodiscard]] const std::vector<std::string_view>& arrival_callbacks() const {
        return arrival_callbacks_;
    }
    /// The links on which something was sent after the last thing received.
    [[nodiscard]] const std::vector<sim::Link>& busy_links() const { return busy_links_; }

    /// A link that was emptied is idle even if its last message was lost on it.
    void note_emptied(sim::Link link);

private:
    static constexpr std::size_t recent_callback_count = 32;

    enum class Standing : std::uint8_t { member, outcast, down };

    void on_crash(NodeId node);
    void on_callback(const Fact& fact);
    void on_send(const Fact& fact);
    void forget_link(std::ptrdiff_t index);

    std::vector<Entity> entities_;
    std::vector<Standing> standings_;
    /// Those that have crashed and not been declared dead since.
    std::vector<NodeId> unnoticed_;
    /// By space and node.
    std::vector<std::vector<Cell>> cells_;
    std::vector<std::string_view> callbacks_;
    std::vector<std::string_view> arrival_callbacks_;
    std::uint64_t arrival_handler_ = 0;
    std::vector<sim::Link> busy_links_;
    /// The last message sent on each of those.
    std::vector<std::uint64_t> last_sent_;
};

}  // namespace ghostsim::scenarios
