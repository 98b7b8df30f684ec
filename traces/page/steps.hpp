#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include <ghostsim/traces/render.hpp>
#include <ghostsim/traces/trace.hpp>

namespace ghostsim::traces::page {

/// A fact or a violation, in causal order.
struct Step {
    const Fact* fact = nullptr;
    const Violation* violation = nullptr;
    /// For a send its receive, and for a receive, a drop or a resend its send.
    const Step* other_end = nullptr;
    /// Its place on the page. One that the filters hide has that of the next which they do not.
    std::int64_t number = 0;
    bool is_listed = false;
    /// Whether it led to the first violation that the filters leave.
    bool is_cause = false;

    [[nodiscard]] Time t() const { return fact != nullptr ? fact->t : violation->t; }
};

/// Every step of a trace, since one that is not listed still changes how things stand.
struct Steps {
    std::vector<Step> all;
    std::int64_t listed = 0;
    /// What a reader must know about the filters and the clock, or nothing.
    std::string caption;
    /// The one that the causes led to, if any.
    const Violation* violation = nullptr;
    /// The entity that the options choose, if they choose one.
    EntityId entity = no_entity;
};

/// Throws InputError if the options list nothing.
Steps steps_of(const Trace& trace, const RenderOptions& options);

}  // namespace ghostsim::traces::page
