#pragma once

#include <ghostsim/model/protocol.hpp>

namespace ghostsim::kbengine {

const Protocol& protocol();

}  // namespace ghostsim::kbengine
