#include <algorithm>
#include <ranges>

#include <ghostsim/traces/states/moves.hpp>

namespace ghostsim::traces::states {
namespace {

/// A log may not say where a real went or came from.
bool may_be(NodeId known, NodeId node) {
    return known == no_node || node == no_node || known == node;
}

auto* find_move(auto&& moves, const auto& matches) {
    const auto found = std::ranges::find_if(moves, matches);
    return found == std::ranges::end(moves) ? nullptr : &*found;
}

}  // namespace

bool Move::is_teleport() const {
    return State::teleport_leaving <= state() && state() <= State::teleport_failed;
}

Move& Moves::begin_move(NodeId source, NodeId destination) {
    return moves_.emplace_back(source, destination);
}

void Moves::forget_ended() {
    using enum State;
    moves_.remove_if([](const Move& move) {
        const State state = move.state();
        return state == real_destroyed || state == real_lost || state == ghost_following_new_real ||
               state == source_ghost_gone || state == teleport_done || state == teleport_failed;
    });
}

Move* Moves::leaving(NodeId source) {
    return find_move(std::views::reverse(moves_), [&](const Move& move) {
        return move.source == source && !move.has_left && !move.has_arrived;
    });
}

Move& Moves::leaving_or_new(NodeId source) {
    Move* const move = leaving(source);
    return move != nullptr ? *move : begin_move(source);
}

Move* Moves::waiting_at(NodeId source) {
    return find_move(moves_, [&](const Move& move) {
        return move.source == source && move.has_left && !move.is_source_gone &&
               move.state() != State::teleport_same_app &&
               move.state() != State::teleport_back_on_source;
    });
}

Move* Moves::bound_for(NodeId node, NodeId sender) {
    return find_move(moves_, [&](const Move& move) {
        return !move.has_arrived &&
               (move.state() == State::teleport_bouncing
                    ? move.source == node
                    : may_be(move.destination, node) && may_be(move.source, sender));
    });
}

Move* Moves::overtaking(NodeId source) {
    return find_move(moves_, [&](const Move& move) {
        return move.source == source && move.has_arrived && !move.has_left;
    });
}

Move* Moves::bounced_to(NodeId source) {
    return find_move(moves_, [&](const Move& move) {
        return move.source == source && move.state() == State::teleport_back_on_source;
    });
}

const Move* Moves::latest_with(NodeId node) const {
    return find_move(std::views::reverse(moves_), [&](const Move& move) {
        return node == no_node || move.source == node ||
               (move.destination == node && !move.has_arrived);
    });
}

}  // namespace ghostsim::traces::states
