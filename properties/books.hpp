#pragma once

#include <algorithm>
#include <cstddef>
#include <tuple>
#include <vector>

#include <boost/container/small_vector.hpp>

#include <ghostsim/model/ids.hpp>
#include <ghostsim/model/lists.hpp>
#include <ghostsim/sim/table_allocator.hpp>

// The containers in which checkers keep their books.

namespace ghostsim::properties {

/// A list that usually has at most `inline_size` entries.
template <class Entry, std::size_t inline_size>
using Few = boost::container::small_vector<Entry, inline_size>;

/// The entry whose `member` is `key`, added if need be. The list stays sorted, so that its
/// serialisation does not depend on the order of arrival.
template <class List, class Entry, class Key>
Entry& ensure_entry(List& list, Key Entry::* member, Key key) {
    auto place = list.begin();
    while (place != list.end() && (*place).*member < key) {
        ++place;
    }
    if (place == list.end() || (*place).*member != key) {
        place = list.emplace(place);
        (*place).*member = key;
    }
    return *place;
}

/// `entry` must be an element of `list`.
template <class List, class Entry>
void erase_entry(List& list, const Entry& entry) {
    list.erase(list.begin() + (&entry - list.data()));
}

template <class List, class Test>
void erase_where(List& list, const Test& test) {
    list.erase(std::ranges::remove_if(list, test).begin(), list.end());
}

/// One page for each id. A page that nobody has written to is blank.
template <class Id, class Page>
class Ledger {
public:
    [[nodiscard]] const Page& operator[](Id id) const {
        if (index_of(id) < pages_.size()) [[likely]] {
            return pages_[index_of(id)];
        }
        static const Page blank{};
        return blank;
    }

    Page& edit(Id id) {
        if (index_of(id) >= pages_.size()) [[unlikely]] {
            pages_.reserve(pages_of_small_world);
            pages_.resize(index_of(id) + 1);
        }
        return pages_[index_of(id)];
    }

    /// Calls `visit(id, page)` in ascending order of id.
    template <class Visit>
    void for_each(const Visit& visit) const {
        for (std::size_t index = 0; index < pages_.size(); ++index) {
            visit(id_at<Id>(index), pages_[index]);
        }
    }

    template <class Visit>
    void edit_each(const Visit& visit) {
        std::ranges::for_each(pages_, visit);
    }

    template <class Self>
    static auto fields(Self& self) {
        return std::tie(self.pages_);
    }

private:
    static constexpr std::size_t pages_of_small_world = 8;

    std::vector<Page, sim::TableAllocator<Page>> pages_;
};

}  // namespace ghostsim::properties
