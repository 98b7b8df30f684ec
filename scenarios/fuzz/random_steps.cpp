#include <array>
#include <utility>

#include <ghostsim/model/lists.hpp>
#include <ghostsim/scenarios/fuzz/random_actions.hpp>
#include <ghostsim/scenarios/fuzz/random_steps.hpp>
#include <ghostsim/scenarios/fuzz/whereabouts.hpp>

namespace ghostsim::scenarios {
namespace {

using namespace std::chrono_literals;

sim::NodeSet only(NodeId node) {
    return {.nodes = {node}};
}

/// More than any one move adds.
constexpr std::size_t move_length_max = 32;

class StepWriter final : public Improviser {
public:
    StepWriter(Scenario& scenario, sim::Random& random)
        : scenario_(&scenario),
          random_(&random),
          actions_(scenario, random),
          is_manual_(scenario.world.placement == Placement::manual),
          is_lockstep_(is_manual_ && random.happens(sim::percent(50))),
          pause_max_(random.pick(is_manual_ ? std::array<Duration, 3>{5ms, 20ms, 80ms}
                                            : std::array<Duration, 3>{20ms, 50ms, 120ms})),
          hurry_percent_(random.pick(std::array{is_lockstep_ ? 80U : 0U, 60U, 95U, 95U})),
          whereabouts_(scenario.world.entities.size()),
          mix_(choose_mix()),
          length_(random.pick(std::array{30U, 150U, 400U, 800U})) {
        scenario.steps.reserve(length_ + move_length_max);
        if (is_lockstep_) {
            add(step::Hold{{{.nodes = scenario.world.apps}, {.nodes = scenario.world.apps}}});
        }
    }

    void on(const Fact& fact) override { whereabouts_.on(fact); }

    bool add_steps() override {
        const std::size_t count = scenario_->steps.size();
        while (count < length_ && scenario_->steps.size() == count) {
            const EntityId entity = actions_.entity();
            const auto [move, needs_real] = random_->pick(mix_);
            (this->*(needs_real && whereabouts_.of(entity).host == no_node ? &StepWriter::await_real
                                                                           : move))(entity);
        }
        return count < length_;
    }

private:
    using Move = void (StepWriter::*)(EntityId);
    struct Choice {
        Move move;
        bool needs_real;
    };

    /// Each kind of move appears as often as its weight says, or not at all.
    std::vector<Choice> choose_mix() {
        std::vector<Choice> mix;
        bool needs_real = true;
        const auto include = [&](Move move, std::uint32_t percent, std::int64_t weight_max) {
            if (chance(percent)) {
                mix.insert(mix.end(), random_->between(1 + (weight_max / 4), weight_max),
                           {move, needs_real});
            }
        };
        const auto by_placement = [&](std::uint32_t manual, std::uint32_t automatic) {
            return is_manual_ ? manual : automatic;
        };
        include(&StepWriter::change, 95, 30);
        include(&StepWriter::hop, by_placement(95, 20), by_placement(24, 4));
        include(&StepWriter::haunt, by_placement(90, 15), by_placement(24, 4));
        include(&StepWriter::jump, by_placement(30, 70), 10);
        include(&StepWriter::walk, by_placement(20, 80), 6);
        include(&StepWriter::zigzag, by_placement(0, 40), 2);
        include(&StepWriter::circle, by_placement(0, 40), 2);
        include(&StepWriter::teleport, 50, 6);
        include(&StepWriter::timer, 30, 4);
        include(&StepWriter::die_and_return, 35, 2);
        needs_real = false;
        include(&StepWriter::pause, 100, is_lockstep_ ? 3 : 14);
        include(&StepWriter::call, 70, 16);
        include(&StepWriter::hook, 45, 10);
        include(&StepWriter::reshape, 35, 5);
        include(&StepWriter::deliver, is_lockstep_ ? 100 : 0, random_->pick(std::array{4, 20}));
        include(&StepWriter::hold, is_lockstep_ ? 0 : 65, 8);
        include(&StepWriter::strike, 35, 3);
        include(&StepWriter::partition, 25, 1);
        include(&StepWriter::fire, 15, 2);
        return mix;
    }

    bool chance(std::uint32_t percent) { return random_->happens(sim::percent(percent)); }

    template <class What>
    void add(What what) {
        scenario_->steps.push_back({std::move(what)});
    }
    void wait_up_to(Duration most) { add(step::Wait{random_->between(1, most / 1ms) * 1ms}); }

    NodeId any_node() { return id_at<NodeId>(random_->below(scenario_->world.names.nodes.size())); }
    sim::LinkSet any_link() {
        const bool is_between_apps = chance(70);
        return {only(is_between_apps ? actions_.app() : any_node()),
                only(is_between_apps ? actions_.app() : any_node())};
    }

    // The workload.

    void pause(EntityId entity) {
        wait_up_to(chance(1) ? 800ms : pause_max_);
        // Little happens but resends while the network is cut, so most partitions end soon.
        if (is_partitioned_ && chance(8)) {
            partition(entity);
        }
    }
    void change(EntityId entity) { add(actions_.change(entity)); }
    void jump(EntityId entity) { add(actions_.jump(entity)); }
    void walk(EntityId entity) { add(actions_.walk(entity)); }
    void timer(EntityId entity) { add(actions_.timer(entity)); }
    void hook(EntityId entity) { add(actions_.hook(entity)); }
    void reshape(EntityId /*entity*/) { add(actions_.reshape()); }

    void call(EntityId entity) {
        for (auto left = random_->between(1, 3); left > 0; --left) {
            add(actions_.call(entity));
        }
    }

    /// Stands in for a move that needs the real while there is none.
    void await_real(EntityId entity) {
        const Whereabouts::Entity& known = whereabouts_.of(entity);
        if (!known.is_in_flight()) {
            if (actions_.has_base(entity) && chance(10)) {
                add(actions_.create(entity));
            }
        } else if (chance(hurry_percent_)) {
            // Once its own link is empty, the onload is stored behind something from another.
            const bool is_on_link = contains(whereabouts_.busy_links(), known.journey);
            add(step::Deliver{
                {only(is_on_link ? known.journey.from : actions_.app()), only(known.journey.to)}});
        }
    }

    /// Chained and return moves. Handing the real over at once lets it run ahead of its messages.
    void hop(EntityId entity) {
        const Whereabouts::Entity& known = whereabouts_.of(entity);
        const NodeId to =
            known.former_host != no_node && chance(25) ? known.former_host : actions_.app();
        if (to != known.host) {
            add(Action(action::Offload{entity, to}));
            if (chance(hurry_percent_)) {
                add(step::Deliver{{only(known.host), only(to)}});
            }
        }
    }

    void haunt(EntityId entity) {
        const Whereabouts::Entity& known = whereabouts_.of(entity);
        if (const NodeId app = actions_.app(); contains(known.haunts, app)) {
            add(Action(action::Unghost{entity, app}));
        } else if (app != known.host) {
            add(Action(action::Ghost{entity, app}));
        }
    }

    void teleport(EntityId entity) {
        add(actions_.teleport(entity,
                              actions_.has_base(entity) && chance(20) ? Half::base : Half::cell));
    }

    /// Jumps among points around a spot, with a pass between each two.
    void dance(EntityId entity, std::span<const Point> offsets) {
        const Rect rect =
            random_
                ->pick(scenario_->world
                           .spaces[index_of(scenario_->world.entities[index_of(entity)].space)]
                           .cells)
                .rect;
        const Point corner{chance(50) ? rect.low.x : rect.high.x,
                           chance(50) ? rect.low.z : rect.high.z};
        const Distance radius = random_->pick(std::array{1, 5, 40}) * metre;
        for (std::size_t index = 0, count = random_->between(3, 6); index < count; ++index) {
            const Point offset = offsets[index % offsets.size()];
            add(Action(action::Move{
                entity, {corner.x + (offset.x * radius), corner.z + (offset.z * radius)}}));
            change(entity);
            wait_up_to(150ms);
        }
    }
    void zigzag(EntityId entity) {
        dance(entity, chance(50) ? std::array{Point{-1, 1}, Point{1, 1}}
                                 : std::array{Point{1, -1}, Point{1, 1}});
    }
    void circle(EntityId entity) {
        dance(entity, std::array{Point{-1, -1}, Point{1, -1}, Point{1, 1}, Point{-1, 1}});
    }

    /// Destruction, often in mid-move, and a new life that meets the remains of the old one.
    void die_and_return(EntityId entity) {
        if (!actions_.has_base(entity) && chance(80)) {
            return;
        }
        if (actions_.has_base(entity) && chance(60)) {
            add(Action(
                action::On{entity, "onLoseCell", actions_.add_script({actions_.create(entity)})}));
        }
        const Half from = chance(50) ? Half::base : Half::cell;
        if (from == Half::base && chance(60)) {
            hop(entity);
        }
        add(actions_.destroy(entity, from));
    }

    // The faults.

    void hold(EntityId /*entity*/) {
        if (held_.size() <= random_->below(5)) {
            held_.push_back(any_link());
            add(step::Hold{held_.back()});
            return;
        }
        std::swap(held_[random_->below(held_.size())], held_.back());
        if (chance(60)) {
            add(step::Deliver{held_.back(), chance(60) ? std::optional(static_cast<std::uint32_t>(
                                                             random_->between(1, 3)))
                                                       : std::nullopt});
        } else {
            add(step::Release{held_.back()});
            held_.pop_back();
        }
    }

    void deliver(EntityId /*entity*/) {
        if (!whereabouts_.busy_links().empty()) {
            const auto [from, to] = random_->pick(whereabouts_.busy_links());
            add(step::Deliver{{only(from), only(to)},
                              chance(50) ? std::optional(1U) : std::nullopt});
        }
    }

    void strike(EntityId /*entity*/) {
        using Kind = sim::PacketFault::Kind;
        sim::PacketFault fault{.kind = random_->pick(std::array{Kind::drop, Kind::drop,
                                                                Kind::duplicate, Kind::delay})};
        if (chance(50)) {
            fault.links = {only(any_node()), {.is_everyone = true}};
        } else {
            fault.links = {{.is_everyone = true}, {.is_everyone = true}};
            fault.messages = sim::MessageKinds{1}
                             << random_->below(scenario_->protocol->messages.size());
        }
        fault.count = static_cast<std::uint32_t>(random_->between(1, 3));
        fault.delay = fault.kind == Kind::delay ? random_->between(1, 15) * 100ms : 0ms;
        add(std::move(fault));
    }

    void partition(EntityId /*entity*/) {
        if (std::exchange(is_partitioned_, !is_partitioned_)) {
            add(step::Heal{});
            return;
        }
        sim::Partition partition{.sides = {{}, {}}, .is_one_way = chance(40)};
        const NodeId loner = any_node();
        const std::size_t loner_side = random_->below(2);
        for (std::size_t index = 0; index < scenario_->world.names.nodes.size(); ++index) {
            const bool joins_loner = index == index_of(loner) ||
                                     (!partition.sides[1 - loner_side].empty() && chance(20));
            partition.sides[joins_loner ? loner_side : 1 - loner_side].push_back(
                id_at<NodeId>(index));
        }
        if (chance(40)) {
            partition.flapping = {random_->between(1, 30) * 10ms, random_->between(1, 30) * 10ms};
        }
        add(std::move(partition));
    }

    void fire(EntityId /*entity*/) {
        add(step::Fire{any_node(), static_cast<std::uint32_t>(
                                       random_->below(scenario_->protocol->timers.size()))});
    }

    Scenario* scenario_;
    sim::Random* random_;
    RandomActions actions_;
    bool is_manual_;
    /// Every link between CellApps is held and little time passes, so steps alone order the
    /// messages.
    bool is_lockstep_;
    Duration pause_max_;
    std::uint32_t hurry_percent_;
    Whereabouts whereabouts_;
    std::vector<Choice> mix_;
    std::size_t length_;
    std::vector<sim::LinkSet> held_;
    bool is_partitioned_ = false;
};

}  // namespace

Outcome take_random_steps(Scenario& scenario, sim::Random& random) {
    StepWriter writer(scenario, random);
    return improvise(scenario, writer);
}

}  // namespace ghostsim::scenarios
