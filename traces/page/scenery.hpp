#pragma once

#include <ghostsim/traces/page/steps.hpp>
#include <ghostsim/traces/page/table.hpp>

namespace ghostsim::traces::page {

/// Where each entity's real was last reported, from which step until which.
Table places_of(const Steps& steps);

/// What each cell covers as its node sees it, from which step until which.
Table areas_of(const Steps& steps);

}  // namespace ghostsim::traces::page
