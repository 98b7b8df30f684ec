#pragma once

#include <cstdint>
#include <iosfwd>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <ghostsim/ghostsim.hpp>

// The commands as functions, for any test framework. They write no file and print nothing. Bad
// input throws std::runtime_error.

namespace ghostsim::api {

/// The command line's flags of the same names. What is empty is not given.
struct Flags {
    std::string protocol{};
    std::string profile{};
    std::vector<std::string> mutants{};
    /// Each like "network.drop=0.1".
    std::vector<std::string> set{};
    /// By default the scenario's, and 1 for `fuzz`.
    std::optional<std::uint64_t> seed{};
    unsigned jobs = 1;
};

struct Result {
    /// The command would exit with status 0.
    bool passed = false;
    /// The properties that failed, even if the scenario expects it.
    std::vector<std::string> violated;
    /// For people. After a search it has each failure's scenario.
    std::string account;

    [[nodiscard]] bool violates(std::string_view property) const;
};

/// Prints the account.
std::ostream& operator<<(std::ostream& out, const Result& result);

Result replay(const Registry& registry, const std::string& scenario_file, const Flags& flags = {});
Result fuzz(const Registry& registry, std::uint64_t runs, const Flags& flags = {});
Result explore(const Registry& registry, const std::string& scenario_file, std::uint32_t actions,
               const Flags& flags = {});

}  // namespace ghostsim::api
