#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <ghostsim/scenarios/campaign/shard.hpp>
#include <ghostsim/scenarios/scenario_file.hpp>
#include <ghostsim/traces/render.hpp>

// What the command line asked for. Each `execute` throws InputError for bad input.

namespace ghostsim::cli {

enum class ExitStatus : std::uint8_t {
    pass = 0,
    fail = 1,
    bad_input = 2,
    inconclusive = 3,
    /// EX_SOFTWARE of sysexits.h.
    own_bug = 70,
};

struct ResultFormats {
    bool is_json = false;
    std::optional<std::string> junit_file;
    std::optional<std::string> summary_file;
};

struct RunCommand {
    std::vector<std::string> paths;
    std::optional<std::string> trace_file;
    scenarios::Overrides overrides;
    ResultFormats formats;
};

/// What becomes of a campaign's result, whether `fuzz` or `merge` made it.
struct CampaignOutput {
    std::optional<std::string> save_known_file;
    bool is_requiring_probes = false;
    std::string out_folder = "ghostsim-failures";
    ResultFormats formats;
    /// What the user typed to start ghostsim, for the commands that the summary suggests.
    std::string program;
};

struct FuzzCommand {
    std::optional<std::string> model_file;
    std::optional<std::uint64_t> runs;
    std::optional<Duration> time;
    std::optional<std::uint64_t> jobs;
    std::string strategy = "mix";
    bool is_stopping_at_first = false;
    std::vector<std::string> known_files;
    std::optional<scenarios::Shard> shard;
    std::optional<std::string> states_file;
    std::optional<std::string> machine;
    scenarios::Overrides overrides;
    CampaignOutput output;
};

struct MergeCommand {
    std::vector<std::string> files;
    std::optional<std::uint64_t> jobs;
    CampaignOutput output;
};

struct MutantsCommand {
    std::vector<std::string> strategies;
    std::optional<std::uint64_t> seeds;
    std::optional<std::uint64_t> runs;
    std::optional<std::uint64_t> shrunk_seeds;
    std::optional<std::uint64_t> jobs;
    std::optional<std::string> out_folder;
    scenarios::Overrides overrides;
    ResultFormats formats;
};

struct ExploreCommand {
    std::string file;
    std::optional<std::uint64_t> actions;
    std::optional<std::uint64_t> timeouts;
    std::optional<std::uint64_t> jobs;
    std::optional<std::uint64_t> bytes;
    std::optional<Duration> time;
    bool has_no_symmetry = false;
    bool has_no_partial_order = false;
    std::string out_folder = "ghostsim-failures";
    scenarios::Overrides overrides;
    ResultFormats formats;
    std::string program;
};

struct ShrinkCommand {
    std::string input_file;
    std::string output_file;
    std::optional<std::uint64_t> effort_millions;
    scenarios::Overrides overrides;
    bool is_json = false;
    std::string program;
};

/// `compare`, or `sweep`.
struct CompareCommand {
    bool is_sweep = false;
    std::string file;
    std::vector<std::string> axes;
    std::vector<std::string> protocols;
    std::vector<std::string> profiles;
    std::vector<std::string> metrics;
    std::optional<std::uint64_t> seeds;
    std::optional<std::uint64_t> jobs;
    scenarios::Overrides overrides;
    bool is_json = false;
    std::optional<std::string> csv_file;
    std::optional<std::string> chart_file;
};

struct RenderCommand {
    /// Several are the logs of one run, or runs that the states view sums.
    std::vector<std::string> input_files;
    std::string output_file;
    traces::RenderOptions options;
    scenarios::Overrides overrides;
    std::optional<Duration> max_skew;
};

struct CheckCommand {
    std::vector<std::string> paths;
    std::optional<Duration> max_skew;
    std::optional<std::string> protocol;
    ResultFormats formats;
};

struct ListCommand {
    std::string topic;
    std::optional<std::string> protocol;
    bool is_json = false;
};

struct NewCommand {
    std::optional<std::string> file;
    std::optional<std::string> protocol;
    std::optional<std::string> bundled_name;
    std::string program;
};

struct SchemaCommand {
    std::optional<std::string> file;
};

ExitStatus execute(const RunCommand& command);
ExitStatus execute(const FuzzCommand& command);
ExitStatus execute(const MergeCommand& command);
ExitStatus execute(const MutantsCommand& command);
ExitStatus execute(const ExploreCommand& command);
ExitStatus execute(const ShrinkCommand& command);
ExitStatus execute(const CompareCommand& command);
ExitStatus execute(const RenderCommand& command);
ExitStatus execute(const CheckCommand& command);
ExitStatus execute(const ListCommand& command);
ExitStatus execute(const NewCommand& command);
ExitStatus execute(const SchemaCommand& command);

}  // namespace ghostsim::cli
