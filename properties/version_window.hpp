#pragma once

#include <cstddef>
#include <cstdint>
#include <tuple>

#include <ghostsim/model/fact.hpp>
#include <ghostsim/properties/books.hpp>

namespace ghostsim::properties {

/// Who made each of an entity's latest versions, and with what state.
class VersionWindow {
public:
    static constexpr std::int64_t length = 128;

    struct Entry {
        NodeId maker = no_node;
        /// Half a digest is ample, and halves the largest book of a big world.
        std::uint32_t short_state = 0;

        /// False if either state is unknown.
        [[nodiscard]] bool contradicts(std::uint64_t state) const {
            return state != 0 && short_state != 0 && shorten(state) != short_state;
        }
    };

    /// A version that does not follow the last one empties the window first.
    void add(std::int64_t version, NodeId maker, std::uint64_t state) {
        if (version != end_) {
            entries_.clear();
            first_ = version;
        }
        end_ = version + 1;
        const Entry entry{maker, shorten(state)};
        if (end_ - first_ <= length) {
            entries_.push_back(entry);
        } else {
            entries_[slot_of(version)] = entry;
        }
    }

    /// An entry that knows nothing, for a version outside the window.
    [[nodiscard]] Entry operator[](std::int64_t version) const {
        const bool is_inside = version >= first_ && version < end_ && end_ - version <= length;
        return is_inside ? entries_[slot_of(version)] : Entry{};
    }

    /// Where the next version goes, beside the latest. For fetching it ahead.
    [[nodiscard]] const Entry* next_entry() const { return entries_.data() + slot_of(end_); }

    template <class Self>
    static auto fields(Self& self) {
        return std::tie(self.first_, self.end_, self.entries_);
    }

private:
    static std::uint32_t shorten(std::uint64_t state) {
        return static_cast<std::uint32_t>(state ^ (state >> 32U));
    }
    [[nodiscard]] std::size_t slot_of(std::int64_t version) const {
        return static_cast<std::size_t>(version - first_) % length;
    }

    /// The versions from `first_` to just before `end_` were added without a gap.
    std::int64_t first_ = 0;
    std::int64_t end_ = 0;
    Few<Entry, 16> entries_;
};

}  // namespace ghostsim::properties
