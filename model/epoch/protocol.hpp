#pragma once

#include <ghostsim/model/protocol.hpp>

namespace ghostsim::epoch {

const Protocol& protocol();

}  // namespace ghostsim::epoch
