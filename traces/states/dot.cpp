#include <algorithm>

#include <fmt/core.h>

#include <ghostsim/traces/label.hpp>
#include <ghostsim/traces/palette.hpp>
#include <ghostsim/traces/states/machine.hpp>

namespace ghostsim::traces::states {
namespace {

constexpr LabelLimits title_limits{.font_size = 16, .width = 560, .lines = 3};
constexpr LabelLimits cause_limits{.font_size = 10, .width = 260, .lines = 2};
constexpr LabelLimits violation_limits{.font_size = 11, .width = 300, .lines = 12};
constexpr std::size_t causes_max = 12;
constexpr std::size_t violations_max = 3;

const palette::Colours& colours_of(Family family) {
    switch (family) {
        case Family::real:
        case Family::offload:
            return palette::real;
        case Family::teleport:
            return palette::buffer;
        case Family::ghost:
            break;
    }
    return palette::ghost;
}

/// Graphviz routes other edges through the label of a loop, so a harmless loop goes in its state.
bool is_drawn_inside(State from, State to, const Edge& edge) {
    return from == to && !edge.is_violating;
}

/// The causes of a loop are our own words, never a trace's, so they need no escaping.
std::string loop_lines(const Machine& machine, State state) {
    std::string lines;
    const auto loop = machine.edges.find({state, state});
    if (loop != machine.edges.end() && is_drawn_inside(state, state, loop->second)) {
        for (const auto& [cause, count] : loop->second.counts) {
            lines += fmt::format("<br/><font point-size=\"10\">↻ {} x {}</font>", cause, count);
        }
    }
    return lines;
}

std::string state_statement(const Machine& machine, State state) {
    const StateInfo& info = info_of(state);
    const bool is_violating = std::ranges::any_of(
        machine.violations,
        [state](const PlacedViolation& placed) { return placed.state == state; });
    const palette::Colours& colours = is_violating ? palette::violation : colours_of(info.family);
    return fmt::format(
        R"(    {0} [label=<<b>{0}</b><br/><font point-size="9">{1}</font>{6}>, fillcolor="{2}", )"
        R"(color="{3}", fontcolor="{4}", penwidth={5}];)"
        "\n",
        info.name, info.meaning, colours.fill, colours.line, colours.text, is_violating ? 2.5 : 1,
        loop_lines(machine, state));
}

/// One note with the violations that stand in the state, or in none.
std::string violation_statements(const Machine& machine, std::optional<State> state) {
    Label label{.alignment = Alignment::left};
    std::size_t count = 0;
    for (const PlacedViolation& violation : machine.violations) {
        if (violation.state == state && ++count <= violations_max) {
            label.append(make_label(count > 1 ? " " : "", violation_limits));
            label.append(make_label(violation.text, violation_limits));
        }
    }
    if (count == 0) {
        return "";
    }
    if (count > violations_max) {
        label.lines.emplace_back(" ");
        label.lines.push_back(
            fmt::format("And {} more; choose with --entity.", count - violations_max));
    }
    const std::string_view name = state ? info_of(*state).name : "";
    std::string text = fmt::format(
        R"(    violation{} [label={}, shape=note, style=filled, fontsize={}, fillcolor="{}", )"
        R"(color="{}", fontcolor="{}"];)"
        "\n",
        name, label.quoted(), violation_limits.font_size, palette::violation.fill,
        palette::violation.line, palette::violation.text);
    if (state) {
        text += fmt::format("    {0} -> violation{0} [style=dashed, dir=none, color=\"{1}\"];\n",
                            name, palette::violation.line);
    }
    return text;
}

std::string family_statements(const Machine& machine, Family family) {
    std::string text;
    for (const State state : machine.states) {
        if (info_of(state).family == family) {
            text += state_statement(machine, state) + violation_statements(machine, state);
        }
    }
    return text;
}

std::string cluster(const Machine& machine, Family family, std::string_view heading) {
    const std::string statements = family_statements(machine, family);
    if (statements.empty()) {
        return "";
    }
    return fmt::format(
        "    subgraph cluster_{} {{\n"
        "    graph [label=\"{}\", labeljust=r, fontsize=12, margin=14, style=filled, "
        "color=\"#f6f6f6\"];\n"
        "{}    }}\n",
        index_of(family), heading, statements);
}

std::string edge_statement(State from, State to, const Edge& edge) {
    Label label{.alignment = Alignment::left};
    std::size_t listed = 0;
    std::size_t unlisted = 0;
    for (const auto& [cause, count] : edge.counts) {
        if (++listed > causes_max) {
            unlisted += count;
        } else {
            label.append(make_label(fmt::format("{} x {}", cause, count), cause_limits));
        }
    }
    if (unlisted > 0) {
        label.append(make_label(fmt::format("other causes x {}", unlisted), cause_limits));
    }
    // Graphviz sets a label hard against its edge.
    for (std::string& line : label.lines) {
        line = fmt::format("  {}  ", line);
    }
    const std::string highlight = fmt::format(R"(, color="{}", fontcolor="{}", penwidth=2.5)",
                                              palette::violation.line, palette::violation.text);
    return fmt::format("    {} -> {} [label={}{}];\n", info_of(from).name, info_of(to).name,
                       label.quoted(), edge.is_violating ? highlight : "");
}

}  // namespace

std::string to_dot(const Machine& machine) {
    Label title = make_label(machine.title, title_limits);
    title.append(make_label(machine.caption, title_limits));
    if (machine.states.empty()) {
        title.append(make_label("No real and no ghost is in this trace.", title_limits));
    }
    // An empty line sets the title off.
    title.lines.emplace_back(" ");
    std::string text = fmt::format(
        "digraph states {{\n"
        "    graph [label={}, labelloc=t, fontname=\"Helvetica-Bold\", fontsize={}, pad=0.2,\n"
        "           nodesep=0.35, ranksep=0.3];\n"
        "    node [shape=box, style=\"rounded,filled\", fontname=Helvetica, fontsize=12];\n"
        "    edge [fontname=Helvetica, fontsize={}, arrowsize=0.7, color=\"{}\"];\n",
        title.quoted(), title_limits.font_size, cause_limits.font_size, palette::faint_ink);
    text += family_statements(machine, Family::real);
    text += cluster(machine, Family::offload, "Offload");
    text += cluster(machine, Family::teleport, "Teleport");
    text += cluster(machine, Family::ghost, "Each ghost, outside its own move");
    for (const auto& [ends, edge] : machine.edges) {
        if (!is_drawn_inside(ends.first, ends.second, edge)) {
            text += edge_statement(ends.first, ends.second, edge);
        }
    }
    text += violation_statements(machine, std::nullopt);
    return text + "}\n";
}

}  // namespace ghostsim::traces::states
