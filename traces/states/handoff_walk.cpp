#include <utility>

#include <fmt/format.h>

#include <ghostsim/traces/states/handoff_walk.hpp>

namespace ghostsim::traces::states {

using enum State;

void HandoffWalk::Turn::decide(Move& move, bool is_offload) const {
    if (std::exchange(move.is_undecided, false)) {
        step(move, is_offload ? leaving_source : teleport_leaving, "onLeavingCell");
    }
}

void HandoffWalk::read(const Fact& fact, const MessageInHand& hand, Steps& steps) {
    const Turn turn{fact, hand, steps};
    switch (fact.event) {
        case Event::haunt_add:
            reals_[fact.node][fact.peer] = fact.t;
            break;
        case Event::haunt_remove:
            if (reals_.contains(fact.node)) {
                reals_[fact.node].erase(fact.peer);
            }
            break;
        case Event::offload_queue:
            on_queue(turn);
            break;
        case Event::callback:
            on_callback(turn);
            break;
        case Event::send:
            on_send(turn);
            break;
        case Event::real_lose:
            on_lose(turn);
            break;
        case Event::real_gain:
            on_gain(turn);
            break;
        case Event::ghost_follow:
            if (Move* const move = moves_.waiting_at(fact.node)) {
                turn.step(*move, ghost_following_new_real, hand.handling(message::set_real));
            }
            break;
        case Event::ghost_delete:
            on_delete(turn);
            break;
        case Event::node_crash:
            on_crash(turn);
            break;
        default:
            on_setback(turn);
            break;
    }
    moves_.forget_ended();
}

void HandoffWalk::on_queue(const Turn& turn) {
    const Fact& fact = turn.fact;
    Move& move = moves_.begin_move(fact.node, fact.peer);
    // Only now is it known which of the haunts prepared a move.
    const auto& haunts = reals_[fact.node];
    const auto haunt = haunts.find(fact.peer);
    if (haunt == haunts.end()) {
        turn.step(move, offload_queued, "listed with no ghost there");
        return;
    }
    turn.step(move, ghost_prepared_on_dest,
              haunt->second == fact.t ? "createGhost sent just now" : "ghost made earlier");
    turn.step(move, offload_queued, "listed for offload");
}

void HandoffWalk::on_callback(const Turn& turn) {
    const Fact& fact = turn.fact;
    if (fact.name == "onLeavingCell") {
        Move& move = moves_.leaving_or_new(fact.node);
        if (move.state() == offload_queued) {
            turn.step(move, leaving_source, "onLeavingCell");
        } else if (move.state() == leaving_source) {
            turn.step(move, teleport_leaving, "script teleports instead");
        } else {
            move.is_undecided = !move.is_teleport();
        }
    } else if (fact.name == "onTeleportFailure") {
        if (Move* const move = moves_.bounced_to(fact.node)) {
            turn.step(*move, teleport_failed, "onTeleportFailure");
        }
    }
}

void HandoffWalk::on_send(const Turn& turn) {
    const Fact& fact = turn.fact;
    const auto sent = [&] { return fmt::format("{} sent", fact.name); };
    if (carries_the_real(fact.name)) {
        const bool is_offload = fact.name == message::onload;
        Move* const incoming = moves_.bound_for(fact.node, fact.peer);
        if (is_offload && incoming != nullptr && incoming->is_teleport() &&
            !reals_.contains(fact.node)) {
            turn.step(*incoming, teleport_bouncing, "onload sent back");
            return;
        }
        Move& move = moves_.leaving_or_new(fact.node);
        move.destination = fact.peer;
        turn.decide(move, is_offload);
        if (!is_offload && move.state() == leaving_source) {
            turn.step(move, teleport_leaving, "script teleports instead");
        }
        turn.step(move, is_offload ? streaming_to_dest : teleport_streaming, sent());
    } else if (fact.name == message::set_real || fact.name == message::del_ghost) {
        const State arrived = fact.name == message::set_real ? real_on_dest : teleport_arrived;
        Move* const move = moves_.waiting_at(fact.peer);
        if (move != nullptr && move->state() == arrived && move->destination == fact.node) {
            turn.step(*move,
                      arrived == real_on_dest ? await_ghost_set_real : teleport_await_del_ghost,
                      sent());
        }
    }
}

void HandoffWalk::on_lose(const Turn& turn) {
    const Fact& fact = turn.fact;
    const bool is_offload = fact.name == cause::offload;
    reals_.erase(fact.node);
    if (Move* const bounced = moves_.bounced_to(fact.node)) {
        turn.step(*bounced, teleport_failed, "real goes before it is told");
    }
    if (Move* const move = moves_.leaving(fact.node)) {
        turn.decide(*move, is_offload);
    }
    if (!is_offload && fact.name != cause::teleport) {
        if (Move* const move = moves_.leaving(fact.node)) {
            turn.step(*move, real_destroyed, "destroyed");
        }
    } else if (Move* const overtaken = moves_.overtaking(fact.node)) {
        overtaken->has_left = true;
        turn.step(*overtaken, overtaken->state(), "source lets go only now");
    } else {
        Move& move = moves_.leaving_or_new(fact.node);
        move.has_left = true;
        move.destination = fact.peer != no_node ? fact.peer : move.destination;
        turn.step(move, is_offload ? ghost_on_source : teleport_in_flight, "source lets go");
    }
}

void HandoffWalk::on_gain(const Turn& turn) {
    const Fact& fact = turn.fact;
    if (fact.name == cause::restore || fact.name == cause::create) {
        // Only now is it known that a real on its way never arrived.
        for (Move& move : moves_) {
            if (!move.has_arrived) {
                turn.step(move, real_lost, "never arrives");
            }
        }
    } else if (fact.name == cause::bounce) {
        if (Move* const move = moves_.bound_for(fact.node, no_node)) {
            move->has_arrived = true;
            turn.step(*move, teleport_back_on_source, turn.hand.handling(message::onload));
        }
    } else if (fact.name == cause::offload || fact.name == cause::teleport) {
        on_arrival(turn);
    }
    reals_.try_emplace(fact.node);
}

void HandoffWalk::on_arrival(const Turn& turn) {
    const Fact& fact = turn.fact;
    const bool is_offload = fact.name == cause::offload;
    if (Move* const earlier = moves_.waiting_at(fact.node);
        earlier != nullptr && earlier->has_arrived) {
        turn.step(*earlier, earlier->is_teleport() ? teleport_done : source_ghost_gone,
                  "real comes back");
    }
    Move* const known = moves_.bound_for(fact.node, fact.peer);
    Move& move = known != nullptr
                     ? *known
                     : moves_.begin_move(reals_.empty() ? fact.peer : reals_.begin()->first);
    const bool is_same_app = move.state() == teleport_same_app;
    turn.decide(move, is_offload);
    move.destination = fact.node;
    move.has_arrived = true;
    turn.step(move, is_offload ? real_on_dest : teleport_arrived,
              move.has_left ? turn.hand.handling(message::onload) : "source has not let go");
    if (is_same_app || move.is_source_gone) {
        turn.step(move, is_offload ? source_ghost_gone : teleport_done,
                  is_offload ? "source has ended" : "no ghost to delete");
    }
}

void HandoffWalk::on_delete(const Turn& turn) {
    const Fact& fact = turn.fact;
    Move* const move = moves_.waiting_at(fact.node);
    if (move == nullptr) {
        return;
    }
    const State done = move->is_teleport() ? teleport_done : source_ghost_gone;
    if (fact.name == cause::teleport) {
        turn.step(*move, teleport_same_app, "arrives where it left");
    } else if (!is_after_death(fact)) {
        turn.step(*move, done, turn.hand.handling(message::del_ghost));
    } else if (move->has_arrived) {
        turn.step(*move, done, "given up after a death");
    } else {
        move->is_source_gone = true;
    }
}

void HandoffWalk::on_crash(const Turn& turn) {
    const NodeId node = turn.fact.node;
    reals_.erase(node);
    for (Move& move : moves_) {
        const NodeId target = move.state() == teleport_bouncing ? move.source : move.destination;
        if (!move.has_arrived && (move.has_left ? target : move.source) == node) {
            turn.step(move, real_lost, move.has_left ? "its target ends" : "source ends");
        } else if (move.source == node && move.has_arrived) {
            turn.step(move, move.is_teleport() ? teleport_done : source_ghost_gone, "source ends");
        } else if (move.source == node) {
            move.is_source_gone = true;
        }
    }
}

void HandoffWalk::on_setback(const Turn& turn) {
    const Fact& fact = turn.fact;
    if (Move* const move = moves_.leaving(fact.node);
        move != nullptr && fact.event == Event::assertion) {
        turn.decide(*move, false);
    }
    if (auto setback = turn.hand.setback_in(fact)) {
        if (Move* const move = setback->carries_the_real ? moves_.bound_for(fact.node, fact.peer)
                                                         : moves_.waiting_at(fact.node)) {
            turn.step(*move, move->state(), std::move(setback->cause));
        }
    }
}

}  // namespace ghostsim::traces::states
