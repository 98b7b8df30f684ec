#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include <ghostsim/model/violation.hpp>
#include <ghostsim/scenarios/report/reproducer.hpp>

namespace ghostsim::report {

/// What a CI job's page says about a search.
struct Summary {
    struct Finding {
        Violation violation;
        /// The rules that had to be off, or nothing.
        std::string cause;
        /// How often it was seen and how small it is, as lines.
        std::string details;
        Reproducer reproducer;
    };

    std::string command;
    std::string verdict;
    /// Lines, aligned for a font of fixed width.
    std::string figures;
    std::vector<Finding> findings;
};

/// GitHub's flavour. `program` is what starts ghostsim.
std::string markdown_of(const Summary& summary, std::string_view program);

/// Throws InputError.
void write_summary(const std::filesystem::path& file, const Summary& summary,
                   std::string_view program);

}  // namespace ghostsim::report
