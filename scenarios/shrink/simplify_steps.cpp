#include <algorithm>
#include <array>

#include <ghostsim/model/lists.hpp>
#include <ghostsim/scenarios/shrink/edits.hpp>
#include <ghostsim/scenarios/shrink/passes.hpp>

namespace ghostsim::scenarios::shrinking {
namespace {

using namespace std::chrono_literals;

/// Shortest first: the powers of ten, and then the neighbours with one and with two digits.
std::vector<Duration> rounder(Duration duration) {
    std::vector<Duration> durations;
    Duration unit = 1ms;
    for (; unit * 10 <= duration; unit *= 10) {
        durations.push_back(unit);
    }
    for (const Duration multiple : {unit, 2 * unit, 5 * unit}) {
        if (multiple < duration) {
            durations.push_back(multiple);
        }
    }
    for (const Duration grain : {unit, unit / 10}) {
        if (duration % grain != Duration{}) {
            durations.insert(durations.end(),
                             {duration / grain * grain, sim::next_multiple(duration, grain)});
        }
    }
    return durations;
}

std::vector<Point> rounder(Point point) {
    std::vector<Point> points;
    for (const Distance grain : {100 * metre, 50 * metre, 10 * metre, metre}) {
        for (const Axis axis : {Axis::x, Axis::z}) {
            const Distance rest = ((point.along(axis) % grain) + grain) % grain;
            for (const Distance change : {-rest, grain - rest}) {
                if (rest != 0) {
                    points.push_back(point);
                    points.back().along(axis) += change;
                }
            }
        }
    }
    return points;
}

/// Visits a step or an action, and lists simpler forms of it.
template <class Whole>
class Simplifier {
public:
    explicit Simplifier(const WorldSpec& world) : world_(&world) {}

    std::vector<Whole> forms;

    void operator()(const action::Move& move) {
        with(move, &action::Move::speed, Distance{0});
        with(move, &action::Move::from, Party::cell);
        with_each(move, &action::Move::to, rounder(move.to));
    }
    void operator()(const action::Set& set) {
        with(set, &action::Set::property, PropertyId{});
        with(set, &action::Set::value, Value("1"));
    }
    void operator()(const action::Call& call) { with(call, &action::Call::via, std::nullopt); }

    void operator()(const action::Teleport& teleport) {
        with(teleport, &action::Teleport::app, no_node);
        with(teleport, &action::Teleport::from, Party::cell);
        if (teleport.to) {
            with_each(teleport, &action::Teleport::to, rounder(*teleport.to));
        }
        if (teleport.near != no_entity) {
            with(teleport, &action::Teleport::to, std::nullopt);
        } else if (teleport.to) {
            add(action::Move{teleport.entity, *teleport.to});
        }
    }
    void operator()(const action::CreateCellEntity& create) {
        add(action::CreateCellEntity{create.entity});
        if (create.at) {
            with_each(create, &action::CreateCellEntity::at, rounder(*create.at));
        }
    }
    void operator()(const action::DestroyCellEntity& destroy) {
        add(action::Destroy{destroy.entity});
    }
    void operator()(const action::AddTimer& timer) {
        with(timer, &action::AddTimer::every, Duration{});
    }
    void operator()(const action::Controller& controller) {
        with(controller, &action::Controller::slot, std::uint16_t{0});
        with(controller, &action::Controller::state, 1);
    }
    void operator()(const action::AddCell& cell) {
        with(cell, &action::AddCell::split, no_node);
        with(cell, &action::AddCell::cut, std::nullopt);
    }
    void operator()(const action::MoveBorder& move) {
        with(move, &action::MoveBorder::edge, std::nullopt);
    }
    void operator()(const Action& action) { std::visit(*this, action); }

    void operator()(const step::Wait& wait) {
        with_each(wait, &step::Wait::duration, rounder(wait.duration));
    }
    void operator()(const step::Hold& hold) { narrow(hold); }
    void operator()(const step::Release& release) { narrow(release); }
    void operator()(const step::Deliver& deliver) {
        with(deliver, &step::Deliver::count, std::nullopt);
        narrow(deliver);
    }
    void operator()(const sim::PacketFault& fault) {
        with_each(fault, &sim::PacketFault::count, std::array{1U, sim::PacketFault::all, 2U});
        if (fault.kind == sim::PacketFault::Kind::delay) {
            with_each(fault, &sim::PacketFault::delay, rounder(fault.delay));
        }
        narrow(fault);
    }
    void operator()(const sim::Partition& partition) {
        with(partition, &sim::Partition::flapping, std::nullopt);
        with(partition, &sim::Partition::is_one_way, false);
        for (std::size_t side = 0; side < partition.sides.size(); ++side) {
            for (const NodeId node : partition.sides[side]) {
                sim::Partition fewer = partition;
                erase_one(fewer.sides[side], node);
                add(std::move(fewer));
            }
        }
    }
    void operator()(const auto& /*plain*/) {}

private:
    template <class Kind>
    void add(Kind form) {
        if constexpr (std::is_constructible_v<Whole, Kind>) {
            forms.emplace_back(std::move(form));
        }
    }

    template <class Kind, class Field, class Value>
    void with(Kind form, Field Kind::* field, const Value& value) {
        form.*field = value;
        add(std::move(form));
    }

    template <class Kind, class Field, class Values>
    void with_each(const Kind& form, Field Kind::* field, const Values& values) {
        for (const auto& value : values) {
            with(form, field, value);
        }
    }

    template <class Kind>
    void narrow(const Kind& form) {
        for (const auto end : {&sim::LinkSet::from, &sim::LinkSet::to}) {
            const sim::NodeSet& set = form.links.*end;
            if (!set.is_everyone && set.nodes.size() == 1) {
                continue;
            }
            for (std::size_t index = 0; index < world_->names.nodes.size(); ++index) {
                if (const auto node = id_at<NodeId>(index); set.contains(node)) {
                    Kind narrower = form;
                    narrower.links.*end = {.nodes = {node}};
                    add(std::move(narrower));
                }
            }
            for (const NodeId node : set.nodes) {
                Kind narrower = form;
                erase_one((narrower.links.*end).nodes, node);
                add(std::move(narrower));
            }
        }
    }

    const WorldSpec* world_;
};

/// Keeps simplifying what `place(scenario)` points at, for as long as it points at something.
template <class Place>
void simplify(Trials& trials, const Place& place) {
    for (bool has_changed = true; has_changed && place(trials.best()) != nullptr;) {
        Simplifier<std::remove_cvref_t<decltype(*place(trials.best()))>> simplifier(trials.world());
        std::visit(simplifier, *place(trials.best()));
        has_changed = std::ranges::any_of(simplifier.forms, [&](const auto& form) {
            return trials.attempt([&](Scenario& scenario) { *place(scenario) = form; });
        });
    }
}

void round_starting_point(Trials& trials, std::size_t entity) {
    while (std::ranges::any_of(rounder(trials.world().entities[entity].at), [&](Point at) {
        return trials.attempt([&](Scenario& scenario) { scenario.world.entities[entity].at = at; });
    })) {
    }
}

void simplify_network(Trials& trials) {
    trials.attempt([](Scenario& scenario) { scenario.level = sim::NetworkLevel::packet; });
    if (!has_fixed_network(trials.best())) {
        return;
    }
    for (const Duration latency : rounder(trials.best().network.quality.latency_max)) {
        trials.attempt([&](Scenario& scenario) { scenario.network.quality = {latency, latency}; });
    }
}

}  // namespace

void simplify_steps(Trials& trials) {
    simplify_network(trials);
    for (std::size_t index = 0; index < trials.steps().size(); ++index) {
        simplify(trials, [&](auto& scenario) {
            return index < scenario.steps.size() ? &scenario.steps[index].what : nullptr;
        });
    }
    const auto& scripts = trials.world().scripts;
    for (std::size_t script = 0; script < scripts.size(); ++script) {
        for (std::size_t index = 0; script < scripts.size() && index < scripts[script].size();
             ++index) {
            simplify(trials, [&](auto& scenario) {
                auto& all = scenario.world.scripts;
                return script < all.size() && index < all[script].size() ? &all[script][index]
                                                                         : nullptr;
            });
        }
    }
    for (std::size_t entity = 0; entity < trials.world().entities.size(); ++entity) {
        round_starting_point(trials, entity);
    }
}

}  // namespace ghostsim::scenarios::shrinking
