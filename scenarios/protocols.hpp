#pragma once

#include <span>

#include <ghostsim/model/protocol.hpp>

namespace ghostsim::scenarios {

/// The protocols that a scenario can name. The first is the default.
std::span<const Protocol* const> all_protocols();

/// Puts a user's protocols ahead of the built-in ones, in place of any that were there. No run may
/// be under way.
void set_added_protocols(std::span<const Protocol* const> added);

}  // namespace ghostsim::scenarios
