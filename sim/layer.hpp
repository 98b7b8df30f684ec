#pragma once

#include <cstdint>
#include <deque>
#include <ranges>
#include <span>

#include <ghostsim/sim/explore.hpp>

namespace ghostsim::sim {

/// The states that one number of actions reaches, and from which more can be taken. Each is kept
/// as the way to it from a state of the layer before: a few dozen bytes, where a world takes
/// thousands.
class Layer {
public:
    void add(std::size_t origin, std::span<const Choice> way, std::span<const Choice> actions) {
        entries_.push_back({origin, choices_.size(), static_cast<std::uint32_t>(way.size()),
                            static_cast<std::uint32_t>(actions.size())});
        choices_.insert(choices_.end(), way.begin(), way.end());
        choices_.insert(choices_.end(), actions.begin(), actions.end());
    }

    /// Leaves the other empty.
    void take_all(Layer& other) {
        for (Entry entry : other.entries_) {
            entry.first += choices_.size();
            entries_.push_back(entry);
        }
        choices_.insert(choices_.end(), other.choices_.begin(), other.choices_.end());
        other.entries_.clear();
        other.choices_.clear();
    }

    [[nodiscard]] std::size_t size() const { return entries_.size(); }
    [[nodiscard]] std::size_t origin_of(std::size_t index) const { return entries_[index].origin; }
    [[nodiscard]] auto way_to(std::size_t index) const {
        const Entry& entry = entries_[index];
        return std::views::counted(choice_at(entry.first), entry.way_length);
    }
    [[nodiscard]] auto actions_of(std::size_t index) const {
        const Entry& entry = entries_[index];
        return std::views::counted(choice_at(entry.first + entry.way_length), entry.action_count);
    }

    static constexpr std::size_t bytes_for(std::size_t choice_count) {
        return sizeof(Entry) + (choice_count * sizeof(Choice));
    }

private:
    struct Entry {
        std::size_t origin;
        std::size_t first;
        std::uint32_t way_length;
        std::uint32_t action_count;
    };

    [[nodiscard]] std::deque<Choice>::const_iterator choice_at(std::size_t index) const {
        return choices_.begin() + static_cast<std::ptrdiff_t>(index);
    }

    std::deque<Entry> entries_;
    std::deque<Choice> choices_;
};

}  // namespace ghostsim::sim
