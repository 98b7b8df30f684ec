#pragma once

#include <span>

#include <ghostsim/scenarios/check/hearing.hpp>

namespace ghostsim::check {

/// Gives each finding the last few facts about its entity, or else its node, each with its place.
/// That takes another hearing, so logs that pass keep no facts at all.
void add_recent_facts(const Brief& brief, std::span<Finding* const> findings);

}  // namespace ghostsim::check
