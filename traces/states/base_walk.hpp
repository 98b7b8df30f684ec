#pragma once

#include <optional>
#include <string>

#include <ghostsim/traces/states/step.hpp>

namespace ghostsim::traces::states {

/// Follows the Base of one entity, from BaseApp to BaseApp.
class BaseWalk {
public:
    /// Takes the entity's facts and those of processes.
    void read(const Fact& fact, Steps& steps);

    /// Nothing if no fact has shown that the entity has a Base.
    [[nodiscard]] std::optional<Step> last() const;

private:
    void on_arrive(const Fact& fact, Steps& steps);
    void on_route(const Fact& fact, Steps& steps);
    void on_reset(const Fact& fact, Steps& steps);
    void on_work(const Fact& fact, Steps& steps);
    void go(State to, std::string cause, const Fact& fact, Steps& steps);

    Position position_{State::base_without_cell};
    NodeId host_ = no_node;
    State before_flight_ = State::base_without_cell;
    /// It has just been restored or begun a restore, so a `base.route` at that time is no news.
    std::optional<Time> restored_at_;
};

}  // namespace ghostsim::traces::states
