#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <boost/unordered/unordered_flat_set.hpp>

#include <ghostsim/scenarios/fuzz/whereabouts.hpp>

namespace ghostsim::scenarios {

/// The ways of looking at a run. Each gets the same attention, however many states it has.
enum class Aspect : std::uint8_t {
    /// What one CellApp has of one entity, and what one sender has stored there or on its way.
    buffers,
    /// A kind of fact, with the state of the entity and the cells on the node where it occurred.
    events,
    probes,
};
inline constexpr std::size_t aspect_count = index_of(Aspect::probes) + 1;

struct Sighting {
    Aspect aspect{};
    /// A hash. It holds no ids, so it means the same in every world.
    std::uint64_t state = 0;
    /// How many steps had been written when the run first got there.
    std::uint32_t step = 0;
};

/// The abstract protocol states that one run goes through, worked out from its facts.
class Coverage {
public:
    void begin(const WorldSpec& world);

    /// `whereabouts` has seen the fact already.
    void on(const Fact& fact, const Whereabouts& whereabouts, std::size_t step);

    /// Each state once, in the order of reaching them.
    [[nodiscard]] const std::vector<Sighting>& sightings() const { return sightings_; }

private:
    /// One sender's messages about one entity for one node. Only those that begin or end something
    /// are listed, with a letter each.
    struct Queue {
        NodeId sender = no_node;
        std::string in_flight;
        std::string stored;
    };
    using Inbox = std::vector<Queue>;

    Inbox& inbox_of(EntityId entity, NodeId node);
    /// False if the fact changes no queue.
    bool update_queues(const Fact& fact);
    void note_buffers(EntityId entity, NodeId node, const Whereabouts& whereabouts);
    void note_event(const Fact& fact, const Whereabouts& whereabouts);
    void note(Aspect aspect, std::uint64_t state);

    std::size_t node_count_ = 0;
    std::size_t entity_count_ = 0;
    std::size_t space_count_ = 0;
    std::vector<Inbox> inboxes_;
    std::uint32_t step_ = 0;
    boost::unordered_flat_set<std::uint64_t> seen_;
    std::vector<Sighting> sightings_;
};

}  // namespace ghostsim::scenarios
