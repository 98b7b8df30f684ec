#pragma once

#include <optional>
#include <string>

#include <ghostsim/traces/render.hpp>
#include <ghostsim/traces/states/tally.hpp>

namespace ghostsim::traces::states {

/// One or more runs, and what to say above their machines.
struct Sum {
    std::string title;
    std::string caption;
    Tally tally;

    /// One more run, whose title then heads its violations. Throws InputError.
    void add(const Trace& trace, const RenderOptions& options);
};

/// Throws InputError if the options select nothing sensible.
Sum sum_of(const Trace& trace, const RenderOptions& options);

/// Of the machine with that name, or of all. Throws InputError.
Picture draw(const Sum& sum, const std::optional<std::string>& machine, Format format);

}  // namespace ghostsim::traces::states
