#pragma once

#include <cstdint>
#include <deque>
#include <filesystem>
#include <string>

#include <ghostsim/scenarios/runner.hpp>
#include <ghostsim/scenarios/scenario_file.hpp>
#include <ghostsim/traces/trace.hpp>

namespace ghostsim::report {

/// The last few facts after set-up that changed where a listed entity lives, or which cells exist.
struct Milestones {
    std::deque<Fact> facts;
    bool omits_earlier = false;
};

/// A scenario file that has been loaded and run, with all that a report needs.
class Replay {
public:
    enum class Keep : std::uint8_t { milestones, whole_trace };

    /// Throws InputError if the file or the overrides are bad.
    Replay(const std::filesystem::path& file, const scenarios::Overrides& overrides, Keep keep);

    [[nodiscard]] const std::string& file() const { return file_; }
    [[nodiscard]] const scenarios::Scenario& scenario() const { return scenario_; }
    /// With the crowds.
    [[nodiscard]] const WorldSpec& world() const { return world_; }
    [[nodiscard]] const scenarios::Outcome& outcome() const { return outcome_; }
    [[nodiscard]] const Milestones& milestones() const { return milestones_; }
    /// Has facts only with Keep::whole_trace.
    [[nodiscard]] const traces::Trace& trace() const { return trace_; }

private:
    std::string file_;
    scenarios::Scenario scenario_;
    WorldSpec world_;
    scenarios::Outcome outcome_;
    Milestones milestones_;
    /// Also owns the text that the milestones view.
    traces::Trace trace_;
};

}  // namespace ghostsim::report
