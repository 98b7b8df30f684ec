#pragma once

#include <filesystem>
#include <set>
#include <string>

#include <ghostsim/model/protocol.hpp>

namespace ghostsim::scenarios {

/// The failures that a campaign counts but does not report. docs/campaigns.md describes the file.
struct KnownFindings {
    /// A run that passes once these rules are on has failed for a known reason.
    Switches causes;
    /// For failures that no rule prevents. See Outcome::symptom.
    std::set<std::string> symptoms;
};

/// Adds what the file lists. Throws InputError with the file, the place and the cause.
void load_known(const std::filesystem::path& file, const Protocol& protocol, KnownFindings& known);

std::string format_known(const KnownFindings& known, const Protocol& protocol);

}  // namespace ghostsim::scenarios
