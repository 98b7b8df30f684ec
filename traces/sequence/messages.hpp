#pragma once

#include <cstddef>
#include <vector>

#include <ghostsim/traces/sequence/focus.hpp>

namespace ghostsim::traces::sequence {

/// One message from its send to its receive. The trace may lack either.
struct Message {
    const Moment* send = nullptr;
    const Moment* receive = nullptr;
    /// The receiver's storing or discarding it on arrival.
    const Moment* setback = nullptr;
    /// Whether something else that is worth a note came of it.
    bool has_consequences = false;
    /// Whether the receiver sent something, or ran a call, in handling it.
    bool has_echo = false;

    /// A run of like messages is drawn as its last one. That has the sums, and the others have 0.
    std::size_t count = 1;
    std::size_t drops = 0;
    std::size_t resends = 0;

    /// Messages that leave and arrive together, to no effect, share the arrow of their last one.
    /// This is the one before.
    const Message* companion = nullptr;
    bool has_own_arrow = true;
};

struct Messages {
    std::vector<Message> all;
    /// By moment: the message that it sends, receives, drops, resends or sets back.
    std::vector<std::size_t> of_moment;
};

/// Pairs sends with receives, and folds runs of like messages. Every arrow that remains is a real
/// message's, so folding never invents or reverses an order.
Messages fold_messages(const Focus& focus);

}  // namespace ghostsim::traces::sequence
