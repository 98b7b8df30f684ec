#include <utility>

#include <ghostsim/scenarios/explore/frozen_run.hpp>
#include <ghostsim/scenarios/link_sets.hpp>
#include <ghostsim/scenarios/run/live_run.hpp>
#include <ghostsim/sim/simulation.hpp>

namespace ghostsim::scenarios::exploring {
namespace {

/// Draws are keyed by counts that are no part of the state, so equal states could part ways.
class NoLuck final : public sim::Strategy {
public:
    [[nodiscard]] sim::Fate fate_of(std::uint64_t /*stream*/, std::uint64_t /*number*/,
                                    const sim::LinkQuality& quality) const override {
        return {.latency = quality.latency_min};
    }
    [[nodiscard]] std::uint16_t rank_of(std::uint64_t /*source*/, Time /*due*/) const override {
        return 0;
    }
    [[nodiscard]] std::uint64_t choice_of(NodeId /*node*/, std::uint64_t /*number*/,
                                          std::uint64_t bound) const override {
        return bound - 1;
    }
};

/// Without an owner, so that threads that copy worlds do not share a reference count.
std::shared_ptr<const sim::Strategy> no_luck() {
    static const NoLuck strategy;
    return {std::shared_ptr<const sim::Strategy>(), &strategy};
}

}  // namespace

void FrozenRun::Notes::on(const Fact& fact) {
    involved |= mask_of(fact.node) | mask_of(fact.peer);
    has_forwarded = has_forwarded || fact.event == Event::forward;
    if (fact.event == Event::cell_retire) {
        retired_cells.emplace_back(fact.space, fact.node);
    }
}

FrozenRun::FrozenRun(const Plan& plan, std::vector<Step>* refused) : plan_(&plan) {
    LiveRun live(plan.scenario, plan.scenario.world);
    live.set_up();
    live.observe_with(&notes_);
    for (std::size_t index = 0; index < plan.scenario.steps.size() && live.is_sound(); ++index) {
        if (live.take_step(index) && refused != nullptr) {
            refused->push_back(plan.scenario.steps[index]);
        }
    }
    cluster_ = live.cluster().clone();
    judge_ = std::make_unique<properties::Judge>(live.judge());
    cluster_->report_to(*this);
    cluster_->simulation().set_strategy(no_luck());
}

FrozenRun::FrozenRun(const FrozenRun& other)
    : plan_(other.plan_),
      cluster_(other.cluster_->clone()),
      judge_(std::make_unique<properties::Judge>(*other.judge_)),
      notes_(other.notes_) {
    cluster_->report_to(*this);
}

FrozenRun& FrozenRun::operator=(const FrozenRun& other) {
    if (this != &other) {
        plan_ = other.plan_;
        cluster_->assign(*other.cluster_);
        *judge_ = *other.judge_;
        notes_ = other.notes_;
        record_ = nullptr;
        cluster_->report_to(*this);
    }
    return *this;
}

void FrozenRun::begin() {
    for (std::size_t index = 0; index < cluster_->simulation().node_count(); ++index) {
        flush(id_at<NodeId>(index));
    }
    clear_retired_cells();
}

bool FrozenRun::perform(const Action& action) {
    const NodeId actor = cluster_->actor_of(action);
    if (cluster_->apply(action)) {
        return false;
    }
    if (record_ != nullptr) {
        record_->push_back({action});
    }
    if (actor != no_node) {
        flush(actor);
    }
    return true;
}

bool FrozenRun::fire(NodeId node, std::uint32_t timer) {
    if (!cluster_->simulation().fire(node, timer)) {
        return false;
    }
    if (record_ != nullptr) {
        record_->push_back({step::Fire{node, timer}});
    }
    flush(node);
    return true;
}

void FrozenRun::deliver_next(const sim::Lane& lane) {
    notes_.has_forwarded = false;
    cluster_->simulation().deliver_on(lane, 1);
    if (record_ != nullptr) {
        record_->push_back({step::Deliver{only(lane.link), 1, EntityId{lane.channel}}});
    }
    flush(lane.link.to);
    clear_retired_cells();
}

bool FrozenRun::ends_well() const {
    LiveRun ending(plan_->scenario, *cluster_, *judge_);
    ending.finish();
    if (ending.is_sound()) {
        ending.hunt_leaks();
    }
    return ending.is_sound();
}

void FrozenRun::serialise(sim::Writer& writer) const {
    cluster_->serialise(writer);
    judge_->serialise(writer);
}

void FrozenRun::on(const Fact& fact) {
    judge_->on(fact);
    notes_.on(fact);
}

void FrozenRun::flush(NodeId node) {
    sim::Simulation& simulation = cluster_->simulation();
    const std::uint64_t sent_before = simulation.packet_counts().sent;
    simulation.flush(node);
    if (record_ != nullptr && simulation.packet_counts().sent > sent_before) {
        record_->push_back({step::Flush{node}});
    }
}

// Under manual placement nothing else would take a portal out, and the cell could never go.
void FrozenRun::clear_retired_cells() {
    for (const auto& [space, app] : std::exchange(notes_.retired_cells, {})) {
        for (const Portal& portal : plan_->portals) {
            if (plan_->scenario.world.placement == Placement::manual && portal.space == space &&
                portal.app == app) {
                perform(action::Destroy{portal.entity});
            }
        }
    }
}

}  // namespace ghostsim::scenarios::exploring
