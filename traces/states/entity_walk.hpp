#pragma once

#include <list>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <ghostsim/model/fact.hpp>
#include <ghostsim/model/violation.hpp>
#include <ghostsim/traces/states/state.hpp>

namespace ghostsim::traces::states {

struct Step {
    State from{};
    State to{};
    std::string cause;
    Time t{};
    /// A message was thrown away, which may come to light much later.
    bool is_loss = false;
};

/// Follows one entity through its facts: each of its moves, and each of its ghosts. It describes
/// and never judges, so a broken protocol or a sparse log simply takes unusual edges.
class EntityWalk {
public:
    /// The steps that the fact amounts to.
    std::vector<Step> read(const Fact& fact);

    /// The step that led to where the entity stands, as near to the violation's node as is known.
    [[nodiscard]] std::optional<Step> standing(const Violation& violation) const;

private:
    struct Move {
        NodeId source = no_node;
        NodeId destination = no_node;
        Step last{.to = State::real_on_source};
        /// It ran onLeavingCell unlisted. That begins a teleport, unless the log omits listings.
        bool is_undecided = false;
        bool has_left = false;
        bool has_arrived = false;

        [[nodiscard]] State state() const { return last.to; }
        [[nodiscard]] bool is_teleport() const;
    };

    /// What one node has of the entity.
    struct Copy {
        bool is_real = false;
        State ghost = State::no_ghost;
        /// When each haunt of the real was added.
        std::map<NodeId, Time> haunts;
        /// The message in hand, and whether it came from the buffers.
        std::string_view message;
        bool is_replayed = false;
        std::optional<Step> last;
        /// The step by which the real last came here.
        std::optional<Step> arrival;
    };

    Move* leaving(NodeId source);
    Move* waiting_at(NodeId source);
    Move* bound_for(NodeId node, NodeId sender);
    Move& leaving_or_new(NodeId source);

    void on_queue(const Fact& fact);
    void on_callback(const Fact& fact);
    void on_send(const Fact& fact);
    void on_lose(const Fact& fact);
    void on_gain(const Fact& fact);
    void on_follow(const Fact& fact);
    void on_delete(const Fact& fact);
    void on_update(const Fact& fact);
    void on_setback(const Fact& fact);
    void on_crash(const Fact& fact);
    void on_restore(const Fact& fact);
    void on_assertion(const Fact& fact);

    void decide(Move& move, bool is_offload, const Fact& fact);
    std::string handling(const Fact& fact, std::string_view message);
    void record(const Step& step, const Fact& fact);
    void step_move(Move& move, State to, std::string cause, const Fact& fact);
    void step_ghost(State to, std::string cause, const Fact& fact);

    /// Those under way, oldest first. The source of one may still wait while the next has begun.
    std::list<Move> moves_;
    std::map<NodeId, Copy> copies_;
    std::optional<Step> last_;
    std::vector<Step> steps_;
};

}  // namespace ghostsim::traces::states
