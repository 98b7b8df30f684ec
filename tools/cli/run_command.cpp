#include <algorithm>
#include <filesystem>
#include <iterator>
#include <stdexcept>

#include <fmt/format.h>

#include <ghostsim/scenarios/report/json.hpp>
#include <ghostsim/scenarios/report/junit.hpp>
#include <ghostsim/scenarios/report/scenario_search.hpp>
#include <ghostsim/scenarios/report/text.hpp>
#include <ghostsim/tools/cli/commands.hpp>
#include <ghostsim/tools/cli/console.hpp>
#include <ghostsim/traces/write_file.hpp>

namespace ghostsim::cli {
namespace {

using report::Replay;
using Status = report::TestCase::Status;

/// Runs scenarios one after another, and lets no bad file stop the rest.
class Batch {
public:
    explicit Batch(const RunCommand& command) : command_(&command) {
        for (const std::string& path : command.paths) {
            try {
                std::ranges::copy(report::scenario_files(path), std::back_inserter(files_));
            } catch (const InputError& error) {
                reject(path, error);
            }
        }
        is_single_ = files_.size() + cases_.size() == 1;
        if (command.trace_file && !is_single_) {
            throw InputError(fmt::format("--trace keeps the trace of one scenario, not of {}",
                                         files_.size() + cases_.size()));
        }
    }

    ExitStatus run() {
        for (const std::filesystem::path& file : files_) {
            run_file(file);
        }
        const auto passed = std::ranges::count(cases_, Status::passed, &report::TestCase::status);
        if (!is_single_ && !command_->formats.is_json) {
            print_result(
                fmt::format("{} passed, {} failed\n", passed, std::ssize(cases_) - passed));
        }
        if (const auto& junit_file = command_->formats.junit_file) {
            report::write_junit(*junit_file, "ghostsim run", cases_);
        }
        if (std::ranges::count(cases_, Status::error, &report::TestCase::status) > 0) {
            return ExitStatus::bad_input;
        }
        return passed == std::ssize(cases_) ? ExitStatus::pass : ExitStatus::fail;
    }

private:
    void run_file(const std::filesystem::path& file) {
        const auto& trace_file = command_->trace_file;
        std::optional<Replay> replay;
        try {
            replay.emplace(file, command_->overrides,
                           trace_file ? Replay::Keep::whole_trace : Replay::Keep::milestones);
        } catch (const InputError& error) {
            reject(file.string(), error);
            if (file.extension() == ".jsonl") {
                print_error(
                    "`run` replays a scenario. For a trace or a log, use `check` or `render`");
            }
            return;
        } catch (const std::logic_error& error) {
            throw std::logic_error(fmt::format("{}, in {}", error.what(), file.string()));
        }
        cases_.push_back(report::test_case_of(*replay));
        print_result(describe(*replay));
        if (trace_file) {
            traces::write_file(
                *trace_file, [&](std::ostream& out) { traces::write_trace(replay->trace(), out); });
        }
    }

    [[nodiscard]] std::string describe(const Replay& replay) const {
        if (command_->formats.is_json) {
            return report::with_engine_files(report::replay_json(replay),
                                             command_->overrides.engine_files);
        }
        return is_single_ ? report::account_text(replay) : report::brief_text(replay);
    }

    void reject(const std::string& path, const InputError& error) {
        print_error(error.what());
        cases_.push_back(report::test_case_of_bad_input(path, error.what()));
    }

    const RunCommand* command_;
    std::vector<std::filesystem::path> files_;
    std::vector<report::TestCase> cases_;
    bool is_single_ = false;
};

}  // namespace

ExitStatus execute(const RunCommand& command) {
    return Batch(command).run();
}

}  // namespace ghostsim::cli
