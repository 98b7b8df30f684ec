#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include <ghostsim/scenarios/explore.hpp>
#include <ghostsim/scenarios/report/junit.hpp>
#include <ghostsim/scenarios/report/summary.hpp>
#include <ghostsim/scenarios/report/verdict.hpp>

namespace ghostsim::report {

/// A finished exhaustive search, with all that a report needs.
struct ExploreReport {
    std::string file;
    scenarios::ExploreOptions options;
    scenarios::ExploreResult result;
    /// Where the counterexample was saved.
    Reproducer reproducer;

    [[nodiscard]] Verdict verdict() const;

    /// Does nothing without a counterexample. Throws InputError.
    void save_reproducer(const std::filesystem::path& folder);
};

/// Without a line end.
std::string progress_text(const sim::ExploreCounts& counts, std::chrono::duration<double> elapsed);

/// `program` is what the user types to start ghostsim.
std::string explore_text(const ExploreReport& report, std::string_view program);
std::string explore_json(const ExploreReport& report);
TestCase test_case_of(const ExploreReport& report);
Summary summary_of(const ExploreReport& report);

}  // namespace ghostsim::report
