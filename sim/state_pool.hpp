#pragma once

#include <memory>
#include <utility>
#include <vector>

#include <ghostsim/sim/explore.hpp>

namespace ghostsim::sim {

using OwnedState = std::unique_ptr<Explorable>;

/// One thread's spent states, to be overwritten if the system can do that.
class StatePool {
public:
    OwnedState copy_of(const Explorable& original) {
        if (!spent_.empty()) {
            OwnedState state = std::move(spent_.back());
            spent_.pop_back();
            if (state->assign(original)) {
                return state;
            }
            size_max_ = 0;
            spent_.clear();
        }
        return original.clone();
    }

    /// Leaves it null, as it may be already.
    [[gnu::always_inline]] void take_back(OwnedState& state) {
        if (state && spent_.size() < size_max_) {
            spent_.push_back(std::move(state));
        } else {
            state.reset();
        }
    }

private:
    /// A thread that is given more states than it gives away must not hoard them.
    std::size_t size_max_ = 1024;
    std::vector<OwnedState> spent_;
};

}  // namespace ghostsim::sim
