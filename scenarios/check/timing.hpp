#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include <ghostsim/model/ids.hpp>

namespace ghostsim::check {

/// A fact's place in the run.
struct Stamp {
    NodeId node = no_node;
    Time t{};
    /// Counts its node's steps from 1. A step is one handler's facts, or one fact without any.
    std::uint64_t step = 0;
    /// A vector clock: by node, the last step that the messages so far have told of.
    std::shared_ptr<const std::vector<std::uint64_t>> past;
    /// In the order in which the logs are merged.
    std::uint64_t position = 0;
    std::uint32_t file = 0;
    std::uint64_t line = 0;
};

/// How far the timestamps of different nodes count.
struct Timing {
    /// The most that two clocks differ, if that is known.
    std::optional<Duration> skew;
    /// The order of the lines is the order of the run.
    bool is_exact = false;

    /// Whether timestamps alone show it.
    [[nodiscard]] bool is_earlier(Time first, Time second) const {
        return skew && second - first > *skew;
    }

    /// Whether the logs prove it.
    [[nodiscard]] bool precedes(const Stamp& first, const Stamp& second) const {
        if (is_exact || first.node == second.node) {
            return first.position < second.position;
        }
        return (second.past && second.past->at(index_of(first.node)) >= first.step) ||
               is_earlier(first.t, second.t);
    }
};

}  // namespace ghostsim::check
