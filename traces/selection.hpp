#pragma once

#include <cstddef>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <ghostsim/traces/render.hpp>
#include <ghostsim/traces/trace.hpp>

namespace ghostsim::traces {

/// A fact or a violation.
struct Moment {
    const Fact* fact = nullptr;
    const Violation* violation = nullptr;
    /// A view also reads what it does not draw, to know how things stood.
    bool is_drawn = false;

    [[nodiscard]] Time t() const { return fact != nullptr ? fact->t : violation->t; }
};

/// The part of a trace that a view is about.
struct Selection {
    const Trace* trace = nullptr;
    /// In causal order, without what concerns other entities than the chosen ones.
    std::vector<Moment> moments;
    /// The chosen entities, if any.
    std::set<EntityId> entities;
    /// The chosen entity, if it is only one.
    EntityId entity = no_entity;
    /// The drawing begins here.
    Time from{};
    /// What a reader must know about the filters and the clock, or nothing.
    std::string caption;

    /// False for a fact that is kept only because its second entity is chosen.
    [[nodiscard]] bool is_about_chosen(const Fact& fact) const {
        return fact.entity == no_entity || entities.empty() || entities.contains(fact.entity);
    }
};

/// Where the name that a filter gives is in the trace's list of that kind, such as "node". Throws
/// InputError with the names that it has.
std::size_t index_among(std::span<const std::string> names, const std::string& name,
                        std::string_view kind);

/// Set-up is not drawn unless `from` reaches into it. Throws InputError.
Selection select(const Trace& trace, const RenderOptions& options);

/// The violation in words: "single-real is violated: hero became real on B while ...".
std::string describe(const Violation& violation);

}  // namespace ghostsim::traces
