#include <algorithm>
#include <atomic>
#include <chrono>
#include <csignal>
#include <filesystem>
#include <random>
#include <thread>
#include <utility>

#include <fmt/format.h>
#include <unistd.h>

#include <ghostsim/scenarios/report/json.hpp>
#include <ghostsim/scenarios/report/junit.hpp>
#include <ghostsim/scenarios/report/text.hpp>
#include <ghostsim/tools/cli/commands.hpp>
#include <ghostsim/tools/cli/console.hpp>

namespace ghostsim::cli {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

constexpr auto default_time = 10s;

// A signal handler can reach nothing but a global. The signal may land on any thread.
std::atomic<bool> is_stop_requested = false;

void request_stop(int /*signal*/) {
    is_stop_requested = true;
}

void on_stop_signals(void (*handler)(int)) {
    std::signal(SIGINT, handler);
    std::signal(SIGTERM, handler);
}

/// Shows a campaign's progress on standard error, and ends the campaign at Ctrl-C.
class Monitor {
public:
    Monitor() { on_stop_signals(request_stop); }
    Monitor(const Monitor&) = delete;
    Monitor& operator=(const Monitor&) = delete;
    ~Monitor() {
        on_stop_signals(SIG_DFL);
        clear_line();
    }

    bool go_on(const scenarios::CampaignProgress& progress) {
        if (is_stop_requested) {
            stop();
        } else if (is_terminal_) {
            clear_line();
            std::cerr << report::progress_text(progress);
        } else if (progress.elapsed >= next_line_) {
            std::cerr << report::progress_text(progress) << '\n';
            next_line_ += std::min<std::chrono::seconds>(next_line_, 1min);
        }
        return !has_stopped_;
    }

    [[nodiscard]] bool has_stopped() const { return has_stopped_; }

private:
    void stop() {
        if (!std::exchange(has_stopped_, true)) {
            on_stop_signals(SIG_DFL);
            clear_line();
            std::cerr << "Stopping, and keeping what was found. Another Ctrl-C quits at once.\n";
        }
    }

    void clear_line() const {
        if (is_terminal_) {
            std::cerr << "\r\x1b[K";
        }
    }

    bool is_terminal_ = isatty(STDERR_FILENO) != 0;
    std::chrono::seconds next_line_ = 2s;
    bool has_stopped_ = false;
};

/// A long campaign should not learn only at its end that it has nowhere to put what it found.
void require_room_in(const fs::path& folder) {
    std::error_code ignored;
    fs::path nearest = fs::absolute(folder, ignored);
    while (!fs::exists(nearest, ignored) && nearest.has_relative_path()) {
        nearest = nearest.parent_path();
    }
    if (!fs::is_directory(nearest, ignored) || access(nearest.c_str(), W_OK | X_OK) != 0) {
        throw InputError(fmt::format("--out {}: {} is not a folder that can be written to",
                                     folder.string(), nearest.string()));
    }
}

scenarios::CampaignOptions options_of(const FuzzCommand& command) {
    if (command.time == Duration::zero()) {
        throw InputError("--time: must be greater than 0s");
    }
    scenarios::CampaignOptions options{.overrides = command.overrides, .runs = command.runs};
    if (!options.overrides.seed) {
        options.overrides.seed = std::random_device()();
    }
    if (command.model_file) {
        options.model = scenarios::load_scenario(*command.model_file, options.overrides);
    }
    if (command.time || !command.runs) {
        options.time = command.time.value_or(default_time);
    }
    options.jobs = static_cast<unsigned>(
        command.jobs.value_or(std::max(1U, std::thread::hardware_concurrency())));
    return options;
}

report::CampaignReport watch_campaign(scenarios::CampaignOptions options) {
    Monitor monitor;
    std::cerr << fmt::format("Fuzzing from seed {} on {}\n", options.overrides.seed.value_or(0),
                             report::counted(options.jobs, "thread"));
    options.on_progress = [&](const auto& progress) { return monitor.go_on(progress); };
    report::CampaignReport campaign{.result = scenarios::run_campaign(options)};
    campaign.was_interrupted = monitor.has_stopped();
    return campaign;
}

}  // namespace

ExitStatus execute(const FuzzCommand& command) {
    require_room_in(command.out_folder);
    report::CampaignReport campaign = watch_campaign(options_of(command));
    campaign.reproducers = report::save_reproducers(campaign.result, command.out_folder);

    if (command.formats.is_json) {
        std::cerr << report::speed_text(campaign.result);
        print_result(report::campaign_json(campaign));
    } else {
        print_result(report::campaign_text(campaign, command.program));
    }
    if (const auto& junit_file = command.formats.junit_file) {
        report::write_junit(*junit_file, "ghostsim fuzz", report::test_cases_of(campaign));
    }
    if (campaign.verdict() == report::Verdict::inconclusive) {
        return ExitStatus::inconclusive;
    }
    return campaign.verdict() == report::Verdict::pass ? ExitStatus::pass : ExitStatus::fail;
}

}  // namespace ghostsim::cli
