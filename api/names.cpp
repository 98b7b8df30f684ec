#include <algorithm>
#include <mutex>
#include <set>
#include <string>

#include <fmt/format.h>

#include <ghostsim/api/names.hpp>
#include <ghostsim/model/input_error.hpp>

namespace ghostsim::api::detail {

std::string_view lasting(std::string_view text) {
    // Spares the threads of a campaign the lock.
    static thread_local std::set<std::string_view> seen;
    if (const auto found = seen.find(text); found != seen.end()) {
        return *found;
    }
    static std::mutex mutex;
    static std::set<std::string> kept;
    const std::scoped_lock lock(mutex);
    return *seen.insert(*kept.emplace(text).first).first;
}

void check_names(std::span<const std::string_view> names, std::string_view owner,
                 std::string_view noun) {
    constexpr std::string_view allowed =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_";
    for (const std::string_view name : names) {
        if (name.empty() || name.starts_with('-') ||
            name.find_first_not_of(allowed) != std::string_view::npos) {
            throw InputError(
                fmt::format(R"({}: the {} "{}" needs a name of letters, digits, "_" and inner "-")",
                            owner, noun, name));
        }
        if (std::ranges::count(names, name) > 1) {
            throw InputError(fmt::format(R"({}: there is already a {} "{}")", owner, noun, name));
        }
    }
}

}  // namespace ghostsim::api::detail
