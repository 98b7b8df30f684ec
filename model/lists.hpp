#pragma once

#include <algorithm>

// Short vectors, used as sets and multisets.

namespace ghostsim {

template <class List, class Value>
bool contains(const List& list, const Value& value) {
    return std::ranges::find(list, value) != list.end();
}

/// False if it was not there.
template <class List, class Value>
bool erase_one(List& list, const Value& value) {
    const auto found = std::ranges::find(list, value);
    if (found == list.end()) {
        return false;
    }
    list.erase(found);
    return true;
}

template <class List, class Value>
void insert_sorted(List& list, const Value& value) {
    list.insert(std::ranges::upper_bound(list, value), value);
}

/// The same, unless it is there already.
template <class List, class Value>
void insert_once(List& list, const Value& value) {
    if (!contains(list, value)) {
        insert_sorted(list, value);
    }
}

/// The first element whose `member` is `key`, or null.
template <class List, class Key, class Member>
auto* find_by(List& list, Member member, const Key& key) {
    const auto found = std::ranges::find(list, key, member);
    return found == list.end() ? nullptr : &*found;
}

}  // namespace ghostsim
