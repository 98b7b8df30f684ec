#pragma once

#include <ghostsim/model/protocol.hpp>

namespace ghostsim::handoff {

const Protocol& protocol();

}  // namespace ghostsim::handoff
