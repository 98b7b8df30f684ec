#pragma once

#include <string>
#include <utility>
#include <vector>

#include <ghostsim/model/fact.hpp>
#include <ghostsim/traces/states/state.hpp>

namespace ghostsim::traces::states {

struct Step {
    State from{};
    State to{};
    /// Our own words, never a trace's, so a machine has only so many causes.
    std::string cause;
    Time t = Time::min();
    /// A message was thrown away, which may come to light much later.
    bool is_loss = false;
};

using Steps = std::vector<Step>;

inline bool is_discard(const Fact& fact) {
    return fact.event == Event::discard || fact.event == Event::ghost_discard;
}

/// Where one instance of a machine stands, and how it got there.
class Position {
public:
    explicit Position(State start) : last_{start, start} {}

    [[nodiscard]] State state() const { return last_.to; }
    [[nodiscard]] const Step& last() const { return last_; }

    void go(State to, std::string cause, const Fact& fact, Steps& steps) {
        last_ = {state(), to, std::move(cause), fact.t, is_discard(fact)};
        steps.push_back(last_);
    }
    void stay(std::string cause, const Fact& fact, Steps& steps) {
        go(state(), std::move(cause), fact, steps);
    }

private:
    Step last_;
};

}  // namespace ghostsim::traces::states
