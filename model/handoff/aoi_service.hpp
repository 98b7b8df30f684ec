#pragma once

#include <ghostsim/model/handoff/interest.hpp>

namespace ghostsim::handoff {

/// RH-15
struct AoiService {
    Hearsay hearsay;
    Publisher publisher;

    void on_message(NodeId from, const Message& message, const Turn& turn);
};

}  // namespace ghostsim::handoff
