#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <ghostsim/scenarios/check/finding.hpp>
#include <ghostsim/scenarios/check/logs.hpp>
#include <ghostsim/scenarios/report/verdict.hpp>

// Judges traces and engines' logs. See docs/logs.md.

namespace ghostsim::check {

struct Options {
    /// The most that two nodes' clocks differ.
    std::optional<Duration> max_skew;
    /// Whose waivers apply, in place of the one that the header names.
    std::optional<std::string> protocol;
};

/// How much of one property the facts allowed to be checked.
struct Coverage {
    std::string_view property;
    std::vector<std::string_view> checked;
    std::vector<std::string_view> unchecked;
    /// What the logs would need for the unchecked clauses.
    std::vector<std::string> needs;
    /// The fewest of those that would let one more be checked.
    std::vector<std::string> least_needs;
};

struct Result {
    std::vector<std::string> files;
    /// By NodeId.
    std::vector<std::string> node_names;
    std::uint64_t fact_count = 0;
    std::uint64_t log_count = 0;
    /// Whose waivers applied, if any did.
    std::string_view protocol;
    /// The most that clocks were taken to differ.
    std::optional<Duration> skew;
    bool begins_in_mid_life = false;
    /// The logs have every fact of the run, so what is unchecked had no occasion.
    bool is_whole = false;

    /// Each has at most one for a property and an entity, and a few for a property.
    std::vector<Finding> violations;
    std::vector<Finding> doubts;
    std::vector<Finding> lapses;
    std::vector<Coverage> coverage;
    std::vector<std::string> warnings;

    [[nodiscard]] bool has_checked_anything() const;
    [[nodiscard]] report::Verdict verdict() const;
};

/// Throws InputError.
Result check_logs(const Logs& logs, const Options& options);

/// The files of one run, with a folder's .jsonl files in its place. Throws InputError.
std::vector<std::filesystem::path> log_files(std::span<const std::string> paths);

/// The files are one run, but for any that is the whole trace of a run of its own.
void check_files(std::span<const std::filesystem::path> files, const Options& options,
                 const std::function<void(const Result&)>& use);

}  // namespace ghostsim::check
