#pragma once

#include <memory>

#include <ghostsim/scenarios/fuzz/draft.hpp>

namespace ghostsim::scenarios {

/// Orders a generated run's messages, by `hold`, `deliver` and `release` steps alone.
class Courier {
public:
    virtual ~Courier() = default;

    /// Its own moves, and the pauses in which the network delivers.
    virtual void offer_moves(Mix& mix) = 0;

    /// May add steps ahead of the next move. False if messages keep coming without end, so that
    /// the run had better be judged now.
    virtual bool take_turn() = 0;

    /// A real has just been sent on its way.
    virtual void see_off(sim::Link journey) = 0;
    /// The workload needs a real that is on its way.
    virtual void hurry(sim::Link journey) = 0;

    /// Whether the link is meant to stay behind the others.
    [[nodiscard]] virtual bool starves(sim::Link link) const = 0;
};

/// Holds and releases links at random. Or it holds all between CellApps and lets little time pass,
/// so that random deliveries alone order the messages.
std::unique_ptr<Courier> make_random_courier(Draft& draft);

/// Probabilistic concurrency testing, with links for threads. Each link has a priority, and so has
/// the workload. The highest that can go on does, so a link below the workload starves. A few
/// change points move one link across; then all are drained, and a new episode begins.
std::unique_ptr<Courier> make_priority_courier(Draft& draft);

}  // namespace ghostsim::scenarios
