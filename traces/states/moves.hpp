#pragma once

#include <list>

#include <ghostsim/traces/states/step.hpp>

namespace ghostsim::traces::states {

/// One offload or teleport.
struct Move : Position {
    explicit Move(NodeId from, NodeId to = no_node)
        : Position(State::real_on_source), source(from), destination(to) {}

    [[nodiscard]] bool is_teleport() const;

    NodeId source;
    NodeId destination;
    /// It ran onLeavingCell unlisted. That begins a teleport, unless the log omits listings.
    bool is_undecided = false;
    bool has_left = false;
    bool has_arrived = false;
    /// The source has ended or given up its ghost, and the real is still on its way.
    bool is_source_gone = false;
};

/// The moves of one entity that are under way, oldest first. The source of one may still wait while
/// the next has begun. Each search gives null if it finds none.
class Moves {
public:
    Move& begin_move(NodeId source, NodeId destination = no_node);
    void forget_ended();

    /// The move in which the node is about to give up the real.
    Move* leaving(NodeId source);
    Move& leaving_or_new(NodeId source);
    /// The move after which the node's ghost has yet to hear from the new real.
    Move* waiting_at(NodeId source);
    /// The move whose real is on its way to the node.
    Move* bound_for(NodeId node, NodeId sender);
    /// The move whose real has arrived although the node still has it.
    Move* overtaking(NodeId source);
    Move* bounced_to(NodeId source);
    /// The latest in which the node has a part to play, or with no_node the latest of all.
    [[nodiscard]] const Move* latest_with(NodeId node) const;

    auto begin() { return moves_.begin(); }
    auto end() { return moves_.end(); }

private:
    std::list<Move> moves_;
};

}  // namespace ghostsim::traces::states
