#pragma once

#include <algorithm>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

namespace ghostsim::api::detail {

/// A copy that lasts as long as the program, since facts and protocols only view their text.
std::string_view lasting(std::string_view text);

template <class Items, class Name>
std::vector<std::string_view> names_in(const Items& items, Name name) {
    std::vector<std::string_view> names(items.size());
    std::ranges::transform(items, names.begin(), std::identity{}, name);
    return names;
}

/// Throws InputError unless each name differs from the others, and suits a flag and a file's name.
/// `owner` and `noun` are for the message: "protocol naive", "timer".
void check_names(std::span<const std::string_view> names, std::string_view owner,
                 std::string_view noun);

}  // namespace ghostsim::api::detail
