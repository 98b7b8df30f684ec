#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include <ghostsim/scenarios/scenario.hpp>

namespace ghostsim::report {

/// A failing scenario on disk, and the drawings beside it.
struct Reproducer {
    std::string scenario;
    std::optional<std::string> picture;
    std::optional<std::string> page;
    /// Why one of them is missing, such as the lack of Graphviz.
    std::string trouble;
    /// The sequence diagram, for a summary.
    std::string mermaid;
};

/// The files are named by the scenario's content, so that they overwrite no other finding.
/// Throws InputError only if the scenario itself cannot be saved.
Reproducer save_reproducer(const scenarios::Scenario& scenario, std::string_view property,
                           const std::filesystem::path& folder);

/// How to replay it, and where to look. `program` is what starts ghostsim.
std::string next_steps_text(const Reproducer& reproducer, std::string_view program);

}  // namespace ghostsim::report
