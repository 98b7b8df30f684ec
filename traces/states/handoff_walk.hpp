#pragma once

#include <map>
#include <string>

#include <ghostsim/traces/states/ghost_messages.hpp>
#include <ghostsim/traces/states/moves.hpp>

namespace ghostsim::traces::states {

/// Follows each offload and teleport of one entity.
class HandoffWalk {
public:
    /// Takes the entity's facts, and crashes. `hand` is that of the fact's node.
    void read(const Fact& fact, const MessageInHand& hand, Steps& steps);

    [[nodiscard]] const Moves& moves() const { return moves_; }

private:
    /// The fact in hand, and where its steps go.
    struct Turn {
        const Fact& fact;
        const MessageInHand& hand;
        Steps& steps;

        void step(Move& move, State to, std::string cause) const {
            move.go(to, std::move(cause), fact, steps);
        }
        /// Takes the step that an unlisted onLeavingCell left open.
        void decide(Move& move, bool is_offload) const;
    };

    void on_queue(const Turn& turn);
    void on_callback(const Turn& turn);
    void on_send(const Turn& turn);
    void on_lose(const Turn& turn);
    void on_gain(const Turn& turn);
    void on_arrival(const Turn& turn);
    void on_delete(const Turn& turn);
    void on_crash(const Turn& turn);
    void on_setback(const Turn& turn);

    Moves moves_;
    /// For each node that has the real: when each haunt was added.
    std::map<NodeId, std::map<NodeId, Time>> reals_;
};

}  // namespace ghostsim::traces::states
