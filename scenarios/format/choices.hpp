#pragma once

#include <cstddef>
#include <functional>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <ghostsim/model/input_error.hpp>
#include <ghostsim/scenarios/format/json.hpp>

// Picking from a list of names, and what to say when a name is not on it.

namespace ghostsim::scenarios::format {

using Choices = std::span<const std::string_view>;

template <class Range, class Projection = std::identity>
std::vector<std::string_view> names_of(const Range& items, Projection projection = {}) {
    std::vector<std::string_view> names;
    names.reserve(std::size(items));
    for (const auto& item : items) {
        names.emplace_back(std::invoke(projection, item));
    }
    return names;
}

/// With ASCII letters in lower case.
std::string folded(std::string_view text);

/// The nearest choice, if it is near enough to have been meant.
std::optional<std::string_view> likely_choice(std::string_view name, Choices choices);

/// Stricter, for where an unknown name is no fault: a choice that differs in at most two letters.
std::optional<std::string_view> misspelt_choice(std::string_view name, Choices choices);

/// Points to the nearest choice: `did you mean "speed"?`.
std::string hint(std::string_view name, Choices choices);

/// It tells what would have been accepted, which is how a test holds the schema to the readers.
struct UnknownName : InputError {
    UnknownName(const std::string& message, std::string_view kind, Choices accepted)
        : InputError(message), noun(kind), choices(accepted.begin(), accepted.end()) {}

    std::string noun;
    std::vector<std::string> choices;
};

[[noreturn]] void fail_unknown(const Json& place, std::string_view noun, std::string_view name,
                               Choices choices);

[[noreturn]] void fail_unmodelled(const Json& place, std::string_view what);

/// The index of this text among the choices.
std::size_t read_choice(const Json& json, std::string_view noun, Choices choices);

/// The index of this member's key among the choices.
std::size_t read_key_choice(const Json& member, std::string_view noun, Choices choices);

/// Fails unless this is an object without other keys.
void allow_keys(const Json& object, std::initializer_list<std::string_view> keys);

}  // namespace ghostsim::scenarios::format
