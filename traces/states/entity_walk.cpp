#include <algorithm>
#include <ranges>
#include <utility>

#include <fmt/core.h>

#include <ghostsim/traces/states/entity_walk.hpp>

namespace ghostsim::traces::states {
namespace {

using enum State;

constexpr std::string_view create_ghost = "createGhost";
constexpr std::string_view del_ghost = "delGhost";
constexpr std::string_view set_real = "ghostSetReal";
constexpr std::string_view set_next_real = "ghostSetNextReal";
constexpr std::string_view death = "death";
constexpr std::string_view onload = "onload";
constexpr std::string_view onload_teleported = "onloadTeleportedEntity";

bool carries_the_real(std::string_view message) {
    return message == onload || message == onload_teleported;
}

/// The many kinds of update count as one. Nothing for a message that is not for ghosts.
std::string_view kind_of_ghost_message(std::string_view message) {
    if (message == create_ghost || message == del_ghost || message == set_real ||
        message == set_next_real || carries_the_real(message)) {
        return message;
    }
    return message.starts_with("ghost") ? "update" : "";
}

bool is_discard(const Fact& fact) {
    return fact.event == Event::discard || fact.event == Event::ghost_discard;
}

bool ends_a_move(State state) {
    return state == real_destroyed || state == real_lost || state == ghost_following_new_real ||
           state == source_ghost_gone || state == teleport_done || state == teleport_failed;
}

/// A log may not say where a real went or came from.
bool may_be(NodeId known, NodeId node) {
    return known == no_node || node == no_node || known == node;
}

auto* find_move(auto&& moves, const auto& matches) {
    const auto found = std::ranges::find_if(moves, matches);
    return found == std::ranges::end(moves) ? nullptr : &*found;
}

}  // namespace

bool EntityWalk::Move::is_teleport() const {
    return info_of(state()).family == Family::teleport;
}

std::vector<Step> EntityWalk::read(const Fact& fact) {
    switch (fact.event) {
        case Event::receive:
        case Event::ghost_play:
            copies_[fact.node].message = fact.name;
            copies_[fact.node].is_replayed = fact.event == Event::ghost_play;
            break;
        case Event::haunt_add:
            copies_[fact.node].haunts[fact.peer] = fact.t;
            break;
        case Event::haunt_remove:
            copies_[fact.node].haunts.erase(fact.peer);
            break;
        case Event::offload_queue:
            on_queue(fact);
            break;
        case Event::callback:
            on_callback(fact);
            break;
        case Event::send:
            on_send(fact);
            break;
        case Event::real_lose:
            on_lose(fact);
            break;
        case Event::real_gain:
            on_gain(fact);
            break;
        case Event::ghost_create:
            step_ghost(ghost_created, handling(fact, create_ghost), fact);
            break;
        case Event::ghost_update:
            on_update(fact);
            break;
        case Event::ghost_handover:
            step_ghost(ghost_in_handover, handling(fact, set_next_real), fact);
            break;
        case Event::ghost_follow:
            on_follow(fact);
            break;
        case Event::ghost_delete:
            on_delete(fact);
            break;
        case Event::ghost_store:
        case Event::ghost_discard:
        case Event::discard:
            on_setback(fact);
            break;
        case Event::node_crash:
            on_crash(fact);
            break;
        case Event::assertion:
            on_assertion(fact);
            break;
        default:
            break;
    }
    moves_.remove_if([](const Move& move) { return ends_a_move(move.state()); });
    return std::exchange(steps_, {});
}

std::optional<Step> EntityWalk::standing(const Violation& violation) const {
    Step at_home{.from = real_on_source, .to = real_on_source, .t = Time::min()};
    const auto latest_first = std::views::reverse(moves_);
    if (const auto found = copies_.find(violation.node); found != copies_.end()) {
        const Copy& copy = found->second;
        // A packet may bring more after onload. An assertion ends it, but other verdicts come
        // early.
        if (copy.arrival && copy.arrival->t == violation.t &&
            violation.property != "engine-assertion") {
            return copy.arrival;
        }
        if (copy.last && copy.last->t == violation.t) {
            return copy.last;
        }
        const auto involves_node = [&](const Move& move) {
            return move.source == violation.node ||
                   (move.destination == violation.node && !move.has_arrived);
        };
        if (const Move* move = find_move(latest_first, involves_node)) {
            return move->last;
        }
        if (copy.is_real) {
            return at_home;
        }
        if (copy.last) {
            return copy.last;
        }
    }
    if (!moves_.empty()) {
        return moves_.back().last;
    }
    const bool has_real = std::ranges::any_of(std::views::values(copies_), &Copy::is_real);
    return has_real ? at_home : last_;
}

/// The move in which the node is about to give up the real.
EntityWalk::Move* EntityWalk::leaving(NodeId source) {
    return find_move(std::views::reverse(moves_), [&](const Move& move) {
        return move.source == source && !move.has_left && !move.has_arrived;
    });
}

/// The move after which the node's ghost has yet to hear from the new real.
EntityWalk::Move* EntityWalk::waiting_at(NodeId source) {
    return find_move(moves_, [&](const Move& move) {
        return move.source == source && move.has_left && move.state() != teleport_same_app &&
               move.state() != teleport_back_on_source;
    });
}

/// The move whose real is on its way to the node.
EntityWalk::Move* EntityWalk::bound_for(NodeId node, NodeId sender) {
    return find_move(moves_, [&](const Move& move) {
        return !move.has_arrived &&
               (move.state() == teleport_bouncing
                    ? move.source == node
                    : may_be(move.destination, node) && may_be(move.source, sender));
    });
}

EntityWalk::Move& EntityWalk::leaving_or_new(NodeId source) {
    Move* const move = leaving(source);
    return move != nullptr ? *move : moves_.emplace_back(Move{.source = source});
}

void EntityWalk::on_queue(const Fact& fact) {
    Move& move = moves_.emplace_back(Move{.source = fact.node, .destination = fact.peer});
    // Only now is it known which of the haunts prepared a move.
    const auto& haunts = copies_[fact.node].haunts;
    const auto haunt = haunts.find(fact.peer);
    if (haunt == haunts.end()) {
        step_move(move, offload_queued, "listed with no ghost there", fact);
        return;
    }
    step_move(move, ghost_prepared_on_dest,
              haunt->second == fact.t ? "createGhost sent just now" : "ghost made earlier", fact);
    step_move(move, offload_queued, "listed for offload", fact);
}

void EntityWalk::on_callback(const Fact& fact) {
    const auto move_in = [&](State state, NodeId Move::* place) {
        return find_move(moves_, [&](const Move& move) {
            return move.state() == state && move.*place == fact.node;
        });
    };
    const std::string name(fact.name);
    if (name == "onLeavingCell") {
        Move& move = leaving_or_new(fact.node);
        if (move.state() == offload_queued) {
            step_move(move, leaving_source, name, fact);
        } else if (move.state() == leaving_source) {
            step_move(move, teleport_leaving, "script teleports instead", fact);
        } else {
            move.is_undecided = true;
        }
    } else if (name == "onTeleportFailure") {
        if (Move* const move = move_in(teleport_back_on_source, &Move::source)) {
            step_move(*move, teleport_failed, name, fact);
        }
    }
}

void EntityWalk::on_send(const Fact& fact) {
    const std::string cause = fmt::format("{} sent", fact.name);
    if (carries_the_real(fact.name)) {
        Move* const incoming = bound_for(fact.node, fact.peer);
        if (fact.name == onload && incoming != nullptr && incoming->is_teleport() &&
            !copies_[fact.node].is_real) {
            step_move(*incoming, teleport_bouncing, "onload sent back", fact);
            return;
        }
        Move& move = leaving_or_new(fact.node);
        move.destination = fact.peer;
        decide(move, fact.name == onload, fact);
        step_move(move, fact.name == onload ? streaming_to_dest : teleport_streaming, cause, fact);
    } else if (fact.name == set_real || fact.name == del_ghost) {
        const State arrived = fact.name == set_real ? real_on_dest : teleport_arrived;
        Move* const move = waiting_at(fact.peer);
        if (move != nullptr && move->state() == arrived && move->destination == fact.node) {
            step_move(*move,
                      arrived == real_on_dest ? await_ghost_set_real : teleport_await_del_ghost,
                      cause, fact);
        }
    }
}

void EntityWalk::on_lose(const Fact& fact) {
    Copy& copy = copies_[fact.node];
    copy.is_real = false;
    copy.haunts.clear();
    if (Move* const move = leaving(fact.node)) {
        decide(*move, fact.name == cause::offload, fact);
    }
    if (fact.name != cause::offload && fact.name != cause::teleport) {
        step_move(leaving_or_new(fact.node), real_destroyed,
                  std::string(fact.name.empty() ? "lost" : fact.name), fact);
        return;
    }
    Move* const overtaken = find_move(moves_, [&](const Move& move) {
        return move.source == fact.node && move.has_arrived && !move.has_left;
    });
    Move& move = overtaken != nullptr ? *overtaken : leaving_or_new(fact.node);
    move.has_left = true;
    if (overtaken != nullptr) {
        step_move(move, move.state(), "source lets go only now", fact);
        return;
    }
    if (fact.peer != no_node) {
        move.destination = fact.peer;
    }
    step_move(move, fact.name == cause::offload ? ghost_on_source : teleport_in_flight,
              "source lets go", fact);
}

void EntityWalk::on_gain(const Fact& fact) {
    if (fact.name == cause::restore) {
        on_restore(fact);
    } else if (fact.name == cause::bounce) {
        if (Move* const move = waiting_at(fact.node)) {
            move->has_arrived = true;
            step_move(*move, teleport_back_on_source, handling(fact, onload), fact);
        }
    } else if (fact.name == cause::offload || fact.name == cause::teleport) {
        if (Move* const earlier = waiting_at(fact.node);
            earlier != nullptr && earlier->has_arrived) {
            step_move(*earlier, earlier->is_teleport() ? teleport_done : source_ghost_gone,
                      "real comes back", fact);
        }
        if (copies_[fact.node].ghost != no_ghost) {
            step_ghost(ghost_became_real, handling(fact, onload), fact);
        }
        Move* const known = bound_for(fact.node, fact.peer);
        const auto host =
            std::ranges::find_if(copies_, [](const auto& entry) { return entry.second.is_real; });
        Move& move = known != nullptr
                         ? *known
                         : moves_.emplace_back(
                               Move{.source = host != copies_.end() ? host->first : fact.peer});
        const bool is_same_app = move.state() == teleport_same_app;
        decide(move, fact.name == cause::offload, fact);
        move.destination = fact.node;
        move.has_arrived = true;
        step_move(move, fact.name == cause::offload ? real_on_dest : teleport_arrived,
                  move.has_left ? handling(fact, onload) : "source has not let go", fact);
        copies_[fact.node].arrival = move.last;
        if (is_same_app) {
            step_move(move, teleport_done, "no ghost to delete", fact);
        }
    }
    copies_[fact.node].is_real = true;
    copies_[fact.node].ghost = no_ghost;
}

void EntityWalk::on_follow(const Fact& fact) {
    if (Move* const move = waiting_at(fact.node)) {
        step_move(*move, ghost_following_new_real, handling(fact, set_real), fact);
        copies_[fact.node].ghost = ghost_of_former_real;
    } else {
        step_ghost(ghost_following, handling(fact, set_real), fact);
    }
}

void EntityWalk::on_delete(const Fact& fact) {
    Move* const move = waiting_at(fact.node);
    if (fact.name == death || fact.name == cause::restore) {
        step_ghost(ghost_deleted, "given up after a death", fact);
        if (move != nullptr && move->has_arrived) {
            step_move(*move, source_ghost_gone, "given up after a death", fact);
        }
    } else if (move == nullptr) {
        step_ghost(ghost_deleted, handling(fact, del_ghost), fact);
    } else if (fact.name == cause::teleport) {
        step_move(*move, teleport_same_app, "arrives where it left", fact);
    } else {
        step_move(*move, move->is_teleport() ? teleport_done : source_ghost_gone,
                  handling(fact, del_ghost), fact);
    }
    copies_[fact.node].ghost = no_ghost;
}

void EntityWalk::on_update(const Fact& fact) {
    if (Move* const move = waiting_at(fact.node)) {
        step_move(*move, move->state(), "update applied", fact);
        return;
    }
    const State state = copies_[fact.node].ghost;
    const bool is_new = state == ghost_created || state == ghost_of_former_real;
    step_ghost(is_new ? ghost_following : state, "update applied", fact);
}

void EntityWalk::on_setback(const Fact& fact) {
    const std::string_view kind = kind_of_ghost_message(fact.name);
    if (kind.empty()) {
        return;
    }
    std::string cause = fmt::format("{} {}", kind, is_discard(fact) ? "discarded" : "stored");
    Move* const move =
        carries_the_real(kind) ? bound_for(fact.node, fact.peer) : waiting_at(fact.node);
    if (move != nullptr) {
        step_move(*move, move->state(), std::move(cause), fact);
    } else {
        step_ghost(is_discard(fact) ? copies_[fact.node].ghost : ghost_messages_stored,
                   std::move(cause), fact);
    }
}

void EntityWalk::on_crash(const Fact& fact) {
    const Copy& copy = copies_[fact.node];
    for (Move& move : moves_) {
        if (move.destination == fact.node && move.has_left && !move.has_arrived) {
            step_move(move, real_lost, "destination ends", fact);
        } else if (move.source == fact.node && move.has_arrived) {
            step_move(move, source_ghost_gone, "source ends", fact);
        }
    }
    if (copy.is_real) {
        record({real_on_source, real_lost, "its process ends", fact.t, true}, fact);
    } else if (copy.ghost != no_ghost) {
        step_ghost(ghost_deleted, "its process ends", fact);
    }
    copies_.erase(fact.node);
}

// Only now is it known that a real on its way never arrived.
void EntityWalk::on_restore(const Fact& fact) {
    for (Move& move : moves_) {
        if (!move.has_arrived) {
            step_move(move, real_lost, "never arrives", fact);
        }
    }
    moves_.clear();
    if (std::ranges::any_of(std::views::values(copies_), &Copy::is_real)) {
        record({real_on_source, real_lost, "given up while it runs", fact.t}, fact);
    }
    record({real_lost, real_restored, "restored", fact.t}, fact);
}

void EntityWalk::on_assertion(const Fact& fact) {
    if (Move* const move = leaving(fact.node)) {
        decide(*move, false, fact);
    }
    const Copy& copy = copies_[fact.node];
    if (copy.last && copy.last->t == fact.t) {
        return;
    }
    // The handler stopped before it took a step, so nothing else shows what it was doing.
    const std::string_view kind = kind_of_ghost_message(copy.message);
    if (kind.empty() || copy.is_real) {
        return;
    }
    std::string cause = fmt::format("{} fails an assertion", kind);
    Move* const move =
        carries_the_real(kind) ? bound_for(fact.node, no_node) : waiting_at(fact.node);
    if (move != nullptr) {
        step_move(*move, move->state(), std::move(cause), fact);
    } else {
        step_ghost(copy.ghost, std::move(cause), fact);
    }
}

void EntityWalk::decide(Move& move, bool is_offload, const Fact& fact) {
    if (std::exchange(move.is_undecided, false)) {
        step_move(move, is_offload ? leaving_source : teleport_leaving, "onLeavingCell", fact);
    }
}

std::string EntityWalk::handling(const Fact& fact, std::string_view message) {
    const Copy& copy = copies_[fact.node];
    if (copy.is_replayed && copy.message == message) {
        return fmt::format("{} replayed", message);
    }
    // A teleport brings its createGhost and its onload in one message.
    return fmt::format("{} handled", copy.message == onload_teleported ? copy.message : message);
}

void EntityWalk::record(const Step& step, const Fact& fact) {
    steps_.push_back(step);
    copies_[fact.node].last = step;
    last_ = step;
}

void EntityWalk::step_move(Move& move, State to, std::string cause, const Fact& fact) {
    move.last = {move.state(), to, std::move(cause), fact.t, is_discard(fact)};
    record(move.last, fact);
}

void EntityWalk::step_ghost(State to, std::string cause, const Fact& fact) {
    const State from = std::exchange(copies_[fact.node].ghost, to);
    record({from, to, std::move(cause), fact.t, is_discard(fact)}, fact);
}

}  // namespace ghostsim::traces::states
