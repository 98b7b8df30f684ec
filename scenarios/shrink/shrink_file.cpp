#include <ostream>
#include <system_error>

#include <fmt/format.h>

#include <ghostsim/model/input_error.hpp>
#include <ghostsim/scenarios/runner.hpp>
#include <ghostsim/scenarios/shrink/shrink_file.hpp>
#include <ghostsim/traces/write_file.hpp>

namespace ghostsim::scenarios {
namespace {

namespace fs = std::filesystem;

/// A replay takes no step after one that fails, whereas shrinking skips that one and goes on.
Scenario failing_part(Scenario scenario, const fs::path& file) {
    Outcome outcome = run(scenario);
    if (!outcome.violations.empty()) {
        std::vector<std::size_t>& unused = outcome.unused_steps;
        for (; outcome.complaint && !unused.empty() && unused.back() + 1 == scenario.steps.size();
             unused.pop_back()) {
            scenario.steps.pop_back();
        }
        return scenario;
    }
    if (!outcome.complaint && !outcome.lapses.empty()) {
        throw InputError(fmt::format(
            "{}: {} lapses, which {} does not promise, and only a violation can be shrunk",
            file.string(), outcome.lapses.front().property, scenario.protocol->name));
    }
    if (!outcome.complaint) {
        throw InputError(fmt::format(
            "{}: the scenario does not fail, so there is nothing to shrink. If it fails with "
            "--seed, --profile, --mutant or --set, give the same here",
            file.string()));
    }
    if (run(scenario, {.purpose = Purpose::search}).violations.empty()) {
        throw InputError(
            fmt::format("{}: no property fails, and only a violation can be shrunk. The scenario "
                        "fails for another reason: {}",
                        file.string(), *outcome.complaint));
    }
    return scenario;
}

/// Under a name that no file has, and that `run` passes over in a folder.
fs::path back_up(const fs::path& file) {
    for (int number = 1;; ++number) {
        const fs::path copy =
            file.string() + (number == 1 ? ".orig" : fmt::format(".orig{}", number));
        std::error_code error;
        if (fs::exists(fs::symlink_status(copy, error))) {
            continue;
        }
        if (!fs::copy_file(file, copy, error)) {
            throw InputError(fmt::format("cannot keep a copy of {} as {}: {}", file.string(),
                                         copy.string(), error.message()));
        }
        return copy;
    }
}

}  // namespace

ShrunkFile shrink_file(const fs::path& input, const fs::path& output, const Overrides& overrides,
                       const ShrinkOptions& options) {
    ShrunkFile shrunk{.input = input, .output = output, .before = load_scenario(input, overrides)};
    shrunk.after = shrink(failing_part(shrunk.before, input), options);
    Scenario& scenario = shrunk.after.scenario;
    shrunk.violation = violation_in(scenario);
    // The old description tells a story that has been cut.
    scenario.description = with_remark(shrunk.violation.message, shrunk.after.luck);

    std::error_code ignored;
    if (fs::is_regular_file(input, ignored) && fs::equivalent(input, output, ignored)) {
        shrunk.backup = back_up(input);
    }
    traces::write_file(output, [&](std::ostream& out) { out << format_scenario(scenario); });
    return shrunk;
}

}  // namespace ghostsim::scenarios
