#pragma once

#include <cstdint>
#include <deque>
#include <span>
#include <vector>

#include <ghostsim/sim/explore.hpp>

namespace ghostsim::sim {

/// The states that one number of actions reaches, and from which more can be taken. Each is kept
/// as the way to it from a state of the layer before: a few dozen bytes, where a world takes
/// thousands.
class Layer {
public:
    void add(std::size_t origin, std::span<const Choice> way, std::span<const Choice> actions) {
        origins_.push_back(origin);
        ways_.add(way);
        actions_.add(actions);
    }

    /// Leaves the other empty.
    void take_all(Layer& other) {
        origins_.insert(origins_.end(), other.origins_.begin(), other.origins_.end());
        other.origins_.clear();
        ways_.take_all(other.ways_);
        actions_.take_all(other.actions_);
    }

    /// Once they are all taken, only the ways are needed.
    void forget_actions() { actions_ = {}; }

    [[nodiscard]] std::size_t size() const { return origins_.size(); }
    [[nodiscard]] std::size_t origin_of(std::size_t index) const { return origins_[index]; }

    /// A way begins with its only action, except in the first layer, where it has none.
    void read_way(std::size_t index, bool is_first_layer, std::vector<Choice>& way) const {
        ways_.read(index, false, way);
        if (!is_first_layer) {
            way.front().is_action = true;
        }
    }
    void read_actions(std::size_t index, std::vector<Choice>& actions) const {
        actions_.read(index, true, actions);
    }

    [[nodiscard]] std::size_t bytes() const {
        return (origins_.size() * sizeof(std::size_t)) + ways_.bytes() + actions_.bytes();
    }

private:
    /// Lists of choices, as their codes alone.
    class Lists {
    public:
        void add(std::span<const Choice> choices) {
            for (const Choice choice : choices) {
                codes_.push_back(choice.code);
            }
            ends_.push_back(codes_.size());
        }

        void take_all(Lists& other) {
            for (const std::size_t end : other.ends_) {
                ends_.push_back(codes_.size() + end);
            }
            codes_.insert(codes_.end(), other.codes_.begin(), other.codes_.end());
            other.ends_.clear();
            other.codes_.clear();
        }

        void read(std::size_t index, bool are_actions, std::vector<Choice>& choices) const {
            choices.clear();
            for (std::size_t at = index == 0 ? 0 : ends_[index - 1]; at < ends_[index]; ++at) {
                choices.push_back({codes_[at], are_actions});
            }
        }

        [[nodiscard]] std::size_t bytes() const {
            return (ends_.size() * sizeof(std::size_t)) + (codes_.size() * sizeof(std::uint32_t));
        }

    private:
        std::deque<std::size_t> ends_;
        std::deque<std::uint32_t> codes_;
    };

    std::deque<std::size_t> origins_;
    Lists ways_;
    Lists actions_;
};

}  // namespace ghostsim::sim
