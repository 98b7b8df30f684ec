#include <array>
#include <utility>

#include <ghostsim/scenarios/fuzz/random_actions.hpp>
#include <ghostsim/scenarios/fuzz/random_steps.hpp>

namespace ghostsim::scenarios {
namespace {

using namespace std::chrono_literals;

sim::NodeSet only(NodeId node) {
    return {.nodes = {node}};
}

class StepWriter {
public:
    StepWriter(Scenario& scenario, sim::Random& random)
        : scenario_(&scenario),
          random_(&random),
          actions_(scenario, random),
          is_manual_(scenario.world.placement == Placement::manual),
          is_lockstep_(is_manual_ && random.happens(sim::percent(50))),
          pause_max_(random.pick(is_manual_ ? std::array<Duration, 3>{5ms, 20ms, 80ms}
                                            : std::array<Duration, 3>{30ms, 80ms, 200ms})),
          hurry_percent_(random.pick(std::array{is_lockstep_ ? 80U : 0U, 60U, 95U, 95U})),
          hosts_(scenario.world.entities.size(), no_node),
          former_hosts_(hosts_) {}

    void write() {
        const std::vector<Move> mix = choose_mix();
        const auto length = static_cast<std::size_t>(random_->pick(std::array{30, 150, 400, 800}));
        scenario_->steps.reserve(length + length / 4);
        if (is_lockstep_) {
            add(step::Hold{{{.nodes = scenario_->world.apps}, {.nodes = scenario_->world.apps}}});
        }
        while (scenario_->steps.size() < length) {
            const Move move = random_->pick(mix);
            (this->*move)(actions_.entity());
        }
    }

private:
    using Move = void (StepWriter::*)(EntityId);

    /// Each kind of move appears as often as its weight says, or not at all.
    std::vector<Move> choose_mix() {
        std::vector<Move> mix;
        const auto include = [&](Move move, std::uint32_t percent, std::int64_t weight_max) {
            if (chance(percent)) {
                mix.insert(mix.end(), random_->between(1 + (weight_max / 4), weight_max), move);
            }
        };
        include(&StepWriter::pause, 100, is_lockstep_ ? 3 : 16);
        include(&StepWriter::deliver, is_lockstep_ ? 100 : 0, 30);
        include(&StepWriter::change, 95, 30);
        include(&StepWriter::call, 70, 20);
        include(&StepWriter::hop, is_manual_ ? 95 : 20, is_manual_ ? 20 : 4);
        include(&StepWriter::haunt, is_manual_ ? 90 : 15, is_manual_ ? 20 : 4);
        include(&StepWriter::jump, is_manual_ ? 30 : 70, 10);
        include(&StepWriter::walk, is_manual_ ? 20 : 80, 6);
        include(&StepWriter::zigzag, is_manual_ ? 0 : 40, 2);
        include(&StepWriter::circle, is_manual_ ? 0 : 40, 2);
        include(&StepWriter::teleport, 50, 6);
        include(&StepWriter::timer, 30, 4);
        include(&StepWriter::hook, 45, 10);
        include(&StepWriter::die_and_return, 35, 3);
        include(&StepWriter::reshape, 35, 5);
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

    void pause(EntityId /*entity*/) { wait_up_to(chance(1) ? 800ms : pause_max_); }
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

    /// Chained and return moves. Handing the real over at once lets it run ahead of its messages.
    void hop(EntityId entity) {
        NodeId& host = hosts_[index_of(entity)];
        NodeId& former = former_hosts_[index_of(entity)];
        const NodeId to = former != no_node && chance(25) ? former : actions_.app();
        if (to == host) {
            return;
        }
        add(Action(action::Offload{entity, to}));
        if (chance(hurry_percent_)) {
            add(step::Deliver{
                {host == no_node || chance(20) ? sim::NodeSet{.is_everyone = true} : only(host),
                 only(to)}});
        }
        former = std::exchange(host, to);
    }

    void haunt(EntityId entity) {
        const NodeId app = actions_.app();
        if (chance(45)) {
            add(Action(action::Unghost{entity, app}));
        }
        if (chance(75)) {
            add(Action(action::Ghost{entity, app}));
        }
    }

    void teleport(EntityId entity) {
        add(actions_.teleport(entity,
                              actions_.has_base(entity) && chance(20) ? Half::base : Half::cell));
        hosts_[index_of(entity)] = no_node;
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
        if (!actions_.has_base(entity)) {
            add(chance(20) ? actions_.destroy(entity, Half::cell) : actions_.change(entity));
            return;
        }
        if (chance(60)) {
            add(actions_.create(entity));
            return;
        }
        if (chance(60)) {
            add(Action(
                action::On{entity, "onLoseCell", actions_.add_script({actions_.create(entity)})}));
        }
        if (chance(50)) {
            hop(entity);
        }
        add(actions_.destroy(entity, chance(50) ? Half::base : Half::cell));
        hosts_[index_of(entity)] = no_node;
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

    void deliver(EntityId entity) {
        // Draining the links into the real's likely host lets a stored onload through.
        if (const NodeId host = hosts_[index_of(entity)]; host != no_node && chance(15)) {
            add(step::Deliver{{{.is_everyone = true}, only(host)}});
            return;
        }
        const sim::LinkSet link{only(actions_.app()), only(actions_.app())};
        add(step::Deliver{link, chance(50) ? std::optional(1U) : std::nullopt});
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
    /// Guesses, by EntityId: the generator never sees the run.
    std::vector<NodeId> hosts_;
    std::vector<NodeId> former_hosts_;
    std::vector<sim::LinkSet> held_;
    bool is_partitioned_ = false;
};

}  // namespace

void add_random_steps(Scenario& scenario, sim::Random& random) {
    StepWriter(scenario, random).write();
}

}  // namespace ghostsim::scenarios
