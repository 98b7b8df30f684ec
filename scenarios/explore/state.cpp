#include <algorithm>
#include <optional>

#include <ghostsim/model/lists.hpp>
#include <ghostsim/scenarios/explore/state.hpp>
#include <ghostsim/sim/codec.hpp>
#include <ghostsim/sim/expect.hpp>
#include <ghostsim/sim/simulation.hpp>

namespace ghostsim::scenarios::exploring {
namespace {

/// More hops than any chain of routes has.
constexpr int hops_that_show_a_loop = 64;

enum class Kind : std::uint8_t {
    /// Of the lane with that index.
    delivery,
    /// The node with that index fires the timer in `variant`.
    timeout,
    move,
    script_step,
    /// The same in a quiet world, where a step that is refused will never apply.
    script_step_or_skip,
    /// Gives up the moves that are left, so that postponed deliveries may follow.
    last_move_made,
};

struct Code {
    Kind kind;
    std::uint32_t index = 0;
    /// The number of an order of addresses.
    std::uint32_t variant = 0;
};

sim::Choice choice_of(Kind kind, std::size_t index = 0, std::uint32_t variant = 0) {
    return {static_cast<std::uint32_t>(index_of(kind) << 29U | index << 16U | variant),
            kind == Kind::move || kind == Kind::script_step || kind == Kind::script_step_or_skip};
}

Code code_of(sim::Choice choice) {
    return {id_at<Kind>(choice.code >> 29U), (choice.code >> 16U) & 0x1fffU, choice.code & 0xffffU};
}

}  // namespace

/// What can happen without an action.
struct State::Prospects {
    explicit Prospects(Cluster& cluster) : lanes(cluster.simulation().busy_lanes()) {
        std::vector<sim::Choice> resends;
        for (std::size_t index = 0; index < cluster.simulation().node_count(); ++index) {
            const auto node = id_at<NodeId>(index);
            const std::span<const sim::Lane> inbound =
                std::ranges::equal_range(std::span(lanes.data(), lanes.size()), node, {},
                                         [](const sim::Lane& lane) { return lane.link.to; });
            const Outlook outlook = cluster.outlook_of(node, inbound);
            if (!outlook.is_mute) {
                vocal |= mask_of(node);
                vocal_lane_count += inbound.size();
            }
            if (outlook.timer) {
                (outlook.is_resend ? resends : timeouts)
                    .push_back(choice_of(Kind::timeout, index, *outlook.timer));
            }
        }
        if (timeouts.empty() && vocal_lane_count == 0) {
            timeouts = std::move(resends);
        }
    }

    sim::Lanes lanes;
    std::vector<sim::Choice> timeouts;
    /// The nodes that are not mute.
    NodeMask vocal = 0;
    std::size_t vocal_lane_count = 0;
};

State::State(const Rules& rules, const FrozenRun& run)
    : rules_(&rules),
      run_(run),
      moves_left_(rules.options->actions),
      timeouts_left_(rules.options->timeouts),
      may_crash_(moves_left_ > 0 && contains(rules.plan->scope.kinds, MoveKind::crash)) {}

void State::serialise(sim::Writer& writer) const {
    run_.serialise(writer);
    writer(next_step_, timeouts_left_, may_crash_, postpones() && moves_left_ == 0,
           rules_->symmetry.has_twins() ? run_.involved() : 0);
}

State::Standing State::examine(std::vector<sim::Choice>& choices) const {
    Prospects prospects(run_.cluster());
    if (timeouts_left_ == 0 && !prospects.timeouts.empty()) {
        prospects.timeouts.clear();
        *rules_->has_met_timeout_bound = true;
    }
    const bool is_quiet = prospects.lanes.empty() && prospects.timeouts.empty();
    if (!run_.is_sound() || (is_quiet && !run_.ends_well())) {
        return Standing::violated;
    }
    if (is_quiet && rules_->options->on_rest) {
        rules_->options->on_rest(run_.cluster());
    }
    offer_deliveries(prospects, offer_actions(prospects, choices), choices);
    choices.insert(choices.end(), prospects.timeouts.begin(), prospects.timeouts.end());
    return is_quiet ? Standing::at_rest : Standing::busy;
}

void State::offer_script_step(const Prospects& prospects, std::vector<sim::Choice>& choices) const {
    const ScriptStep& next = rules_->plan->script[next_step_];
    const bool is_settled = prospects.timeouts.empty() &&
                            std::ranges::all_of(prospects.lanes, [&](const sim::Lane& lane) {
                                return contains(next.held, lane.link);
                            });
    if (std::holds_alternative<step::Settle>(next.step.what) && !is_settled) {
        return;
    }
    const auto* action = std::get_if<Action>(&next.step.what);
    const bool is_quiet = is_settled && prospects.lanes.empty();
    offer_in_each_order(choice_of(is_quiet ? Kind::script_step_or_skip : Kind::script_step),
                        action == nullptr ? no_node : run_.cluster().actor_of(*action), no_node,
                        choices);
}

NodeMask State::offer_actions(const Prospects& prospects, std::vector<sim::Choice>& choices) const {
    const Plan& plan = *rules_->plan;
    if (is_in_script()) {
        offer_script_step(prospects, choices);
        return 0;
    }
    NodeMask actors = 0;
    for (std::size_t index = 0; moves_left_ > 0 && index < plan.moves.size(); ++index) {
        const Move& move = plan.moves[index];
        if (!may_crash_ && std::holds_alternative<action::Crash>(move.action)) {
            continue;
        }
        const NodeId node = run_.cluster().actor_of(move.action);
        actors |= mask_of(node);
        if (node != no_node && !rules_->symmetry.is_redundant(move, run_.involved())) {
            offer_in_each_order(choice_of(Kind::move, index), node, no_node, choices);
        }
    }
    return actors;
}

void State::offer_deliveries(const Prospects& prospects, NodeMask actors,
                             std::vector<sim::Choice>& choices) const {
    const sim::Lanes& lanes = prospects.lanes;
    NodeMask receivers = postpones() ? prospects.vocal | actors : ~NodeMask{0};
    const auto is_served = [&](const sim::Lane& lane) {
        return (mask_of(lane.link.to) & receivers) != 0;
    };
    if (!lanes.empty() && prospects.timeouts.empty() && std::ranges::none_of(lanes, is_served)) {
        if (moves_left_ > 0) {
            choices.push_back(choice_of(Kind::last_move_made));
            return;
        }
        receivers = mask_of(lanes.front().link.to);
    }
    for (std::size_t index = 0; index < lanes.size(); ++index) {
        if (const auto [from, to] = lanes[index].link; is_served(lanes[index])) {
            offer_in_each_order(choice_of(Kind::delivery, index), to, from, choices);
        }
    }
}

std::vector<NodeId> State::addresses_to_order(NodeId node, NodeId sender) const {
    if (!rules_->symmetry.has_twins() || node == no_node) {
        return {};
    }
    std::vector<NodeId> nodes = run_.cluster().addresses_to_order(node);
    if (!nodes.empty() && contains(rules_->plan->scenario.world.apps, sender) &&
        !contains(nodes, sender)) {
        insert_sorted(nodes, sender);
    }
    return nodes;
}

void State::offer_in_each_order(sim::Choice choice, NodeId node, NodeId sender,
                                std::vector<sim::Choice>& choices) const {
    const std::uint32_t count = order_count(addresses_to_order(node, sender).size());
    for (std::uint32_t number = 0; number < count; ++number) {
        choices.push_back({choice.code | number, choice.is_action});
    }
}

void State::pretend_order(std::uint32_t number, NodeId node, NodeId sender) {
    run_.cluster().pretend_address_order(
        number == 0 ? std::vector<NodeId>()
                    : in_order_numbered(addresses_to_order(node, sender), number));
}

State::Effect State::apply(sim::Choice choice) {
    const Code code = code_of(choice);
    bool is_taken = true;
    switch (code.kind) {
        case Kind::delivery: {
            const sim::Lane lane = run_.cluster().simulation().busy_lanes().at(code.index);
            pretend_order(code.variant, lane.link.to, lane.link.from);
            run_.deliver_next(lane);
            break;
        }
        case Kind::timeout:
            sim::expect(run_.fire(id_at<NodeId>(code.index), code.variant),
                        "a timer that has work is armed");
            --timeouts_left_;
            break;
        case Kind::move: {
            const Action& action = rules_->plan->moves[code.index].action;
            pretend_order(code.variant, run_.cluster().actor_of(action), no_node);
            is_taken = run_.perform(action);
            moves_left_ -= is_taken ? 1 : 0;
            may_crash_ =
                may_crash_ && moves_left_ > 0 && !std::holds_alternative<action::Crash>(action);
            break;
        }
        case Kind::script_step:
        case Kind::script_step_or_skip:
            is_taken = take_script_step(code.variant);
            if (is_taken) {
                rules_->was_taken[next_step_] = true;
            }
            is_taken = is_taken || code.kind == Kind::script_step_or_skip;
            next_step_ += is_taken ? 1 : 0;
            break;
        case Kind::last_move_made:
            moves_left_ = 0;
            break;
    }
    run_.cluster().pretend_address_order({});
    if (!run_.is_sound() || (code.kind == Kind::delivery && forwards_for_ever())) {
        return Effect::violated;
    }
    return is_taken ? Effect::taken : Effect::refused;
}

bool State::take_script_step(std::uint32_t order) {
    const Step& step = rules_->plan->script[next_step_].step;
    if (const auto* action = std::get_if<Action>(&step.what)) {
        pretend_order(order, run_.cluster().actor_of(*action), no_node);
        return run_.perform(*action);
    }
    const auto* fire = std::get_if<step::Fire>(&step.what);
    return fire == nullptr || run_.fire(fire->node, fire->timer);
}

// A loop leads only to states that were seen, so the search would leave it without a word.
bool State::forwards_for_ever() const {
    if (!run_.has_forwarded()) {
        return false;
    }
    std::optional<FrozenRun> ahead;
    for (int hop = 0; hop < hops_that_show_a_loop; ++hop) {
        const Prospects prospects((ahead ? *ahead : run_).cluster());
        if (prospects.vocal_lane_count != 1) {
            return false;
        }
        FrozenRun& run = ahead ? *ahead : ahead.emplace(run_);
        run.deliver_next(*std::ranges::find_if(prospects.lanes, [&](const sim::Lane& lane) {
            return (mask_of(lane.link.to) & prospects.vocal) != 0;
        }));
        if (!run.has_forwarded()) {
            return false;
        }
    }
    return !run_.ends_well();
}

}  // namespace ghostsim::scenarios::exploring
