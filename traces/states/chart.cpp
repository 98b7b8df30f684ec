#include <algorithm>

#include <fmt/format.h>

#include <ghostsim/traces/states/chart.hpp>
#include <ghostsim/traces/states/transitions.hpp>

namespace ghostsim::traces::states {
namespace {

constexpr std::size_t violations_max = 4;
constexpr palette::Colours unreached{"white", "#aaaaaa", "#808080"};

std::vector<std::string> causes_of(const Edge& edge) {
    std::vector<std::string> causes;
    causes.reserve(edge.counts.size());
    for (const auto& [cause, count] : edge.counts) {
        causes.push_back(fmt::format("{} x {}", cause, count));
    }
    return causes;
}

std::vector<Arrow> arrows_of(const Tally& tally, Machine machine) {
    std::vector<Arrow> arrows;
    for (const auto& [from, to, usual_cause] : declared_transitions()) {
        if (info_of(from).machine != machine) {
            continue;
        }
        const auto taken = tally.edges.find({from, to});
        arrows.push_back(
            taken == tally.edges.end()
                ? Arrow{from, to, Arrow::Kind::never_taken, false, {std::string(usual_cause)}}
                : Arrow{from, to, Arrow::Kind::taken, taken->second.is_violating,
                        causes_of(taken->second)});
    }
    for (const auto& [ends, edge] : tally.edges) {
        const auto [from, to] = ends;
        if (info_of(from).machine == machine && !is_declared(from, to)) {
            arrows.push_back(
                {from, to, Arrow::Kind::undeclared, edge.is_violating, causes_of(edge)});
        }
    }
    return arrows;
}

std::string score_of(const std::vector<Arrow>& arrows) {
    const auto count = [&](Arrow::Kind kind) {
        return std::ranges::count(arrows, kind, &Arrow::kind);
    };
    const auto taken = count(Arrow::Kind::taken);
    const auto undeclared = count(Arrow::Kind::undeclared);
    return fmt::format("{} of {} transitions taken{}", taken,
                       taken + count(Arrow::Kind::never_taken),
                       undeclared > 0 ? fmt::format(", and {} not declared", undeclared) : "");
}

Panel panel_of(const Tally& tally, const MachineInfo& machine) {
    Panel panel{machine.machine, machine.heading};
    panel.arrows = arrows_of(tally, machine.machine);
    panel.score = score_of(panel.arrows);
    for (const StateInfo& info : all_states()) {
        StateBox box{info.state, tally.reached.contains(info.state)};
        // A state that only a broken protocol reaches has no arrow until then.
        const bool has_arrow = std::ranges::any_of(panel.arrows, [&](const Arrow& arrow) {
            return arrow.from == info.state || arrow.to == info.state;
        });
        if (info.machine != machine.machine || (!box.is_reached && !has_arrow)) {
            continue;
        }
        if (const auto loop = tally.edges.find({info.state, info.state});
            loop != tally.edges.end()) {
            box.loops = causes_of(loop->second);
        }
        panel.boxes.push_back(std::move(box));
    }
    return panel;
}

StateBox* box_of(Chart& chart, State state) {
    for (Panel& panel : chart.panels) {
        const auto box = std::ranges::find(panel.boxes, state, &StateBox::state);
        if (box != panel.boxes.end()) {
            return &*box;
        }
    }
    return nullptr;
}

}  // namespace

bool has_machine(const Tally& tally, Machine machine) {
    const auto has_reached = [&tally](const auto& test) {
        return std::ranges::any_of(tally.reached,
                                   [&](State state) { return test(info_of(state).machine); });
    };
    if (is_rival(machine)) {
        return has_reached([&](Machine each) { return each == machine; });
    }
    // A rival's set-up may be counted in `base` and `cell`, but never in these two.
    return machine == Machine::entity || !has_reached(is_rival) || has_reached([](Machine each) {
               return each == Machine::handoff || each == Machine::ghost;
           });
}

Chart chart_of(const Tally& tally, std::optional<Machine> machine) {
    Chart chart;
    for (const MachineInfo& info : all_machines) {
        if (machine ? *machine == info.machine : has_machine(tally, info.machine)) {
            chart.panels.push_back(panel_of(tally, info));
        }
    }
    std::size_t count = 0;
    for (const PlacedViolation& violation : tally.violations) {
        std::vector<std::string>* told_in = nullptr;
        for (const State state : violation.states) {
            if (StateBox* const box = box_of(chart, state)) {
                box->is_violating = true;
                told_in = told_in != nullptr ? told_in : &box->violations;
            }
        }
        if (++count <= violations_max) {
            (told_in != nullptr ? *told_in : chart.violations).push_back(violation.text);
        }
    }
    if (count > violations_max) {
        chart.cut = fmt::format("Only {} of {} violations are told; choose with --entity.",
                                violations_max, count);
    }
    return chart;
}

palette::Colours colours_of(const StateBox& box) {
    if (box.is_violating) {
        return palette::violation;
    }
    if (!box.is_reached) {
        return unreached;
    }
    return info_of(box.state).machine == Machine::ghost ? palette::ghost : palette::real;
}

palette::Colours colours_of(const Arrow& arrow) {
    if (arrow.is_violating) {
        return palette::violation;
    }
    if (arrow.kind == Arrow::Kind::taken) {
        return {"white", palette::ink, palette::ink};
    }
    return arrow.kind == Arrow::Kind::undeclared ? palette::fault : unreached;
}

}  // namespace ghostsim::traces::states
