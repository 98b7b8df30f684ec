#pragma once

#include <cstddef>
#include <utility>
#include <variant>
#include <vector>

#include <ghostsim/scenarios/link_sets.hpp>
#include <ghostsim/scenarios/scenario.hpp>

// Looking into steps, and changing lists of them.

namespace ghostsim::scenarios::shrinking {

template <class Kind>
bool is(const Step& step) {
    return std::holds_alternative<Kind>(step.what);
}

/// Null unless the step is an action of that kind.
template <class Kind, class AnyStep>
auto* action_in(AnyStep& step) {
    return std::get_if<Kind>(std::get_if<Action>(&step.what));
}

inline bool passes_time(const Step& step) {
    return is<step::Wait>(step) || is<step::Until>(step) || is<step::Settle>(step);
}

/// Null if the step names no links.
template <class AnyStep>
auto* links_of(AnyStep& step) {
    using Links = std::conditional_t<std::is_const_v<AnyStep>, const sim::LinkSet, sim::LinkSet>;
    return std::visit(
        [](auto& what) -> Links* {
            if constexpr (requires { what.links; }) {
                return &what.links;
            }
            return nullptr;
        },
        step.what);
}

inline ScriptId script_of(const Action& action) {
    if (const auto* call = std::get_if<action::Call>(&action)) {
        return call->script;
    }
    const auto* on = std::get_if<action::On>(&action);
    return on == nullptr ? no_script : on->script;
}

template <class Item>
void erase_at(std::vector<Item>& list, std::size_t first, std::size_t count = 1) {
    const auto begin = list.begin() + static_cast<std::ptrdiff_t>(first);
    list.erase(begin, begin + static_cast<std::ptrdiff_t>(count));
}

inline void insert_at(std::vector<Step>& steps, std::size_t index, Step step) {
    steps.insert(steps.begin() + static_cast<std::ptrdiff_t>(index), std::move(step));
}

}  // namespace ghostsim::scenarios::shrinking
