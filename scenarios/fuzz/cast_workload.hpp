#pragma once

#include <utility>
#include <vector>

#include <ghostsim/scenarios/fuzz/random_actions.hpp>

namespace ghostsim::scenarios {

/// What a generated run asks of its players, its database and its vehicles, if it has any.
class CastWorkload {
public:
    /// The draft must outlive the workload.
    explicit CastWorkload(Draft& draft);

    void offer_moves(Mix& mix);

private:
    EntityId player();
    void add(Action action) { draft_->add(std::move(action)); }

    void change_session();
    void steer();
    void approach();
    void flit();
    void call_from_client();
    void trim_history();
    void save();
    void retire_base();

    Draft* draft_;
    Dice* dice_;
    RandomActions actions_;
    std::vector<EntityId> players_;
};

}  // namespace ghostsim::scenarios
