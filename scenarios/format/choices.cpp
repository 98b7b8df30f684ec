#include <algorithm>
#include <numeric>

#include <fmt/format.h>

#include <ghostsim/scenarios/format/choices.hpp>

namespace ghostsim::scenarios::format {
namespace {

constexpr std::size_t compared_size_max = 64;
constexpr std::size_t listed_choices_max = 12;

/// How many insertions, deletions, changes and swaps of neighbours turn one into the other.
std::size_t edit_distance(std::string_view from, std::string_view to) {
    std::vector<std::size_t> before_last(to.size() + 1);
    std::vector<std::size_t> last(to.size() + 1);
    std::vector<std::size_t> row(to.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (std::size_t i = 1; i <= from.size(); ++i) {
        before_last.swap(last);
        last.swap(row);
        row[0] = i;
        for (std::size_t j = 1; j <= to.size(); ++j) {
            const std::size_t change = from[i - 1] == to[j - 1] ? 0 : 1;
            row[j] = std::min({last[j] + 1, row[j - 1] + 1, last[j - 1] + change});
            if (i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1]) {
                row[j] = std::min(row[j], before_last[j - 2] + 1);
            }
        }
    }
    return row.back();
}

std::size_t distance_between(std::string_view name, std::string_view choice) {
    return edit_distance(folded(name.substr(0, compared_size_max)),
                         folded(choice.substr(0, compared_size_max)));
}

std::string_view nearest_choice(std::string_view name, Choices choices) {
    return std::ranges::min(
        choices, {}, [&](std::string_view choice) { return distance_between(name, choice); });
}

std::size_t index_among(const Json& place, std::string_view noun, std::string_view name,
                        Choices choices) {
    const auto found = std::ranges::find(choices, name);
    if (found == choices.end()) {
        fail_unknown(place, noun, name, choices);
    }
    return found - choices.begin();
}

}  // namespace

std::string folded(std::string_view text) {
    std::string result(text);
    for (char& letter : result) {
        if (letter >= 'A' && letter <= 'Z') {
            letter = static_cast<char>(letter - 'A' + 'a');
        }
    }
    return result;
}

std::optional<std::string_view> likely_choice(std::string_view name, Choices choices) {
    const std::string_view nearest = nearest_choice(name, choices);
    if (distance_between(name, nearest) * 2 <= std::min(name.size(), compared_size_max)) {
        return nearest;
    }
    return std::nullopt;
}

std::optional<std::string_view> misspelt_choice(std::string_view name, Choices choices) {
    const auto likely = likely_choice(name, choices);
    return likely && distance_between(name, *likely) <= 2 ? likely : std::nullopt;
}

std::string hint(std::string_view name, Choices choices) {
    if (choices.empty()) {
        return "there are none";
    }
    if (const auto likely = likely_choice(name, choices)) {
        return fmt::format("did you mean {}?", excerpt(*likely));
    }
    if (choices.size() > listed_choices_max) {
        return "the nearest is " + excerpt(nearest_choice(name, choices));
    }
    std::string list;
    for (const std::string_view choice : choices) {
        list.append(list.empty() ? "" : ", ").append(excerpt(choice));
    }
    return (choices.size() == 1 ? "the only choice is " : "the choices are ") + list;
}

void fail_unknown(const Json& place, std::string_view noun, std::string_view name,
                  Choices choices) {
    throw UnknownName(fmt::format("{}: unknown {} {}; {}", place.place(), noun, excerpt(name),
                                  hint(name, choices)),
                      noun, choices);
}

void fail_unmodelled(const Json& place, std::string_view what) {
    place.fail(fmt::format("this version does not model {}", what));
}

std::size_t read_choice(const Json& json, std::string_view noun, Choices choices) {
    return index_among(json, noun, json.text(), choices);
}

std::size_t read_key_choice(const Json& member, std::string_view noun, Choices choices) {
    return index_among(member, noun, member.key, choices);
}

void allow_keys(const Json& object, std::initializer_list<std::string_view> keys) {
    for (const Json* member : object.members()) {
        read_key_choice(*member, "key", keys);
    }
}

}  // namespace ghostsim::scenarios::format
