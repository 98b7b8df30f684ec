#pragma once

#include <filesystem>
#include <ostream>
#include <string>
#include <string_view>

#include <fmt/format.h>

#include <ghostsim/scenarios/report/wording.hpp>
#include <ghostsim/scenarios/scenario_file.hpp>
#include <ghostsim/sim/hash.hpp>
#include <ghostsim/traces/write_file.hpp>

namespace ghostsim::report {

/// Returns the path. The file is named by its content, so that it overwrites no other finding.
/// Throws InputError.
inline std::string save_reproducer(const scenarios::Scenario& scenario, std::string_view property,
                                   const std::filesystem::path& folder) {
    const std::string text = scenarios::format_scenario(scenario);
    const std::filesystem::path path =
        folder / fmt::format("{}-{:.8}.json", property, format_digest(sim::hash_bytes(text)));
    traces::write_file(path, [&](std::ostream& out) { out << text; });
    return path.string();
}

}  // namespace ghostsim::report
