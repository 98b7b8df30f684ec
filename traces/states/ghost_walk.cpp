#include <ghostsim/traces/states/ghost_walk.hpp>

namespace ghostsim::traces::states {

bool GhostWalk::exists() const {
    const State now = position_.state();
    return now != State::no_ghost && now != State::ghost_became_real && now != State::ghost_deleted;
}

void GhostWalk::read(const Fact& fact, const MessageInHand& hand, Steps& steps) {
    using enum State;
    switch (fact.event) {
        case Event::ghost_create:
            go(ghost_created, hand.handling(message::create_ghost), fact, steps);
            break;
        case Event::ghost_update:
            go(state() == ghost_created ? ghost_following : state(), "update applied", fact, steps);
            break;
        case Event::ghost_handover:
            go(ghost_in_handover, hand.handling(message::set_next_real), fact, steps);
            break;
        case Event::ghost_follow:
            go(ghost_following, hand.handling(message::set_real), fact, steps);
            break;
        case Event::ghost_delete:
            if (is_after_death(fact)) {
                go(ghost_deleted, "given up after a death", fact, steps);
            } else if (fact.name == cause::teleport) {
                go(ghost_deleted, "makes way for a teleport", fact, steps);
            } else {
                go(ghost_deleted, hand.handling(message::del_ghost), fact, steps);
            }
            break;
        case Event::real_lose:
            if (fact.name == cause::offload || fact.name == cause::teleport) {
                go(ghost_of_former_real, "the real leaves", fact, steps);
            }
            break;
        case Event::real_gain:
            if (exists()) {
                go(ghost_became_real,
                   fact.name == cause::bounce ? "teleport bounces" : hand.handling(message::onload),
                   fact, steps);
            }
            break;
        case Event::node_crash:
            if (exists()) {
                go(ghost_deleted, "its process ends", fact, steps);
            }
            break;
        default:
            if (auto setback = hand.setback_in(fact)) {
                // Any other ghost is waiting for a sender already.
                const bool begins_to_wait =
                    fact.event == Event::ghost_store &&
                    (state() == ghost_created || state() == ghost_following);
                go(begins_to_wait ? ghost_messages_stored : state(), std::move(setback->cause),
                   fact, steps);
            }
            break;
    }
}

void GhostWalk::go(State to, std::string cause, const Fact& fact, Steps& steps) {
    if (!exists()) {
        position_ = Position(State::no_ghost);
    }
    position_.go(to, std::move(cause), fact, steps);
}

}  // namespace ghostsim::traces::states
