#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include <ghostsim/model/fact.hpp>
#include <ghostsim/scenarios/shrink/trials.hpp>

namespace ghostsim::scenarios::shrinking {

/// What happened during each step of a run. Times count from the first step.
struct Recording {
    /// A fact that outlives its run.
    struct Entry {
        Event event{};
        NodeId node = no_node;
        NodeId peer = no_node;
        EntityId entity = no_entity;
        std::string name;
        std::uint64_t id = 0;
        std::uint64_t handler = 0;
        Time t{};
        /// One past the last step while the world settles at the end.
        std::size_t step = 0;
    };

    /// A message of work, and what the network did to it.
    struct Passage {
        sim::Link link;
        sim::MessageKinds kind = 0;
        /// The step during which it was sent.
        std::size_t step = 0;
        Time sent{};
        std::uint32_t drop_count = 0;
        std::uint32_t arrival_count = 0;
        /// Of its first arrival.
        Time arrived{};
        std::uint64_t handler = 0;
    };

    std::vector<Entry> entries;
    /// In the order of sending.
    std::vector<Passage> passages;
    /// When each step began, and then when the last one ended.
    std::vector<Time> step_times;
    Time end{};
};

/// Runs the scenario once more, at the expense of `trials`.
Recording record(const Scenario& scenario, Trials& trials);

}  // namespace ghostsim::scenarios::shrinking
