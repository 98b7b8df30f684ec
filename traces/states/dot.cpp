#include <fmt/format.h>

#include <ghostsim/traces/label.hpp>
#include <ghostsim/traces/states/chart.hpp>

namespace ghostsim::traces::states {
namespace {

constexpr LabelLimits title_limits{.font_size = 18, .width = 760, .lines = 3};
constexpr LabelLimits violation_limits{.font_size = 12, .width = 300, .lines = 14};

/// A state's words are our own, never a trace's, so they need no escaping.
std::string state_statement(const StateBox& box) {
    const StateInfo& info = info_of(box.state);
    std::string label =
        fmt::format(R"(<b>{}</b><br/><font point-size="9">{}</font>)", info.name, info.meaning);
    for (const std::string& loop : box.loops) {
        label += fmt::format(R"(<br/><font point-size="10">↻ {}</font>)", loop);
    }
    if (box.is_violating) {
        label += R"(<br/><font point-size="10"><b>✗ here at the violation</b></font>)";
    }
    const palette::Colours colours = colours_of(box);
    return fmt::format(
        R"(        {} [label=<{}>, fillcolor="{}", color="{}", fontcolor="{}", penwidth={}{}];)"
        "\n",
        info.name, label, colours.fill, colours.line, colours.text, box.is_violating ? 3 : 1,
        box.is_reached ? "" : R"(, style="rounded,filled,dashed")");
}

std::string note_statement(std::string_view id, const std::vector<std::string>& violations) {
    Label label{.alignment = Alignment::left};
    for (const std::string& violation : violations) {
        label.append(make_label(label.lines.empty() ? "" : " ", violation_limits));
        label.append(make_label(violation, violation_limits));
    }
    return fmt::format(
        R"(        violation{} [label={}, shape=note, style=filled, fontsize={}, fillcolor="{}", )"
        R"(color="{}", fontcolor="{}"];)"
        "\n",
        id, label.quoted(), violation_limits.font_size, palette::violation.fill,
        palette::violation.line, palette::violation.text);
}

std::string arrow_statement(const Arrow& arrow) {
    const bool is_undeclared = arrow.kind == Arrow::Kind::undeclared;
    // Graphviz sets a label hard against its edge, and may then push it into its neighbour.
    std::string label = is_undeclared ? "  NOT DECLARED  \\l" : "";
    for (const std::string& cause : arrow.causes) {
        label += fmt::format("  {}       \\l", cause);
    }
    std::string_view style =
        arrow.is_violating || is_undeclared ? "penwidth=3, weight=4" : "penwidth=1.4, weight=4";
    if (arrow.kind == Arrow::Kind::never_taken) {
        style = "style=dashed";
    }
    const palette::Colours colours = colours_of(arrow);
    return fmt::format("        {} -> {} [label=\"{}\", color=\"{}\", fontcolor=\"{}\", {}];\n",
                       info_of(arrow.from).name, info_of(arrow.to).name, label, colours.line,
                       colours.text, style);
}

std::string cluster_of(const Panel& panel) {
    std::string text = fmt::format(
        "    subgraph cluster_{} {{\n"
        "        graph [label=<<b>{}</b><br/><font point-size=\"11\">{}</font>>, fontsize=15, "
        "margin=20, style=filled, color=\"#f6f6f6\"];\n",
        index_of(panel.machine), panel.heading, panel.score);
    for (const StateBox& box : panel.boxes) {
        text += state_statement(box);
        if (!box.violations.empty()) {
            const std::string_view name = info_of(box.state).name;
            text += note_statement(name, box.violations);
            text += fmt::format("        {0} -> violation{0} [dir=none, color=\"{1}\"];\n", name,
                                palette::violation.line);
        }
    }
    for (const Arrow& arrow : panel.arrows) {
        text += arrow_statement(arrow);
    }
    return text + "    }\n";
}

}  // namespace

std::string to_dot(const Chart& chart) {
    Label title = make_label(chart.title, title_limits);
    title.append(make_label(chart.caption, title_limits));
    title.append(make_label(chart.cut, title_limits));
    // An empty line sets the title off.
    title.lines.emplace_back(" ");
    std::string text = fmt::format(
        "digraph states {{\n"
        "    graph [label={}, labelloc=t, fontname=Helvetica, fontsize={}, pad=0.2,\n"
        "           nodesep=0.3, ranksep=0.45];\n"
        "    node [shape=box, style=\"rounded,filled\", fontname=Helvetica, fontsize=12];\n"
        "    edge [fontname=Helvetica, fontsize=10, arrowsize=0.7];\n",
        title.quoted(), title_limits.font_size);
    if (!chart.violations.empty()) {
        text += note_statement("", chart.violations);
    }
    for (const Panel& panel : chart.panels) {
        text += cluster_of(panel);
    }
    // The short machines go above one another. Graphviz's own `pack` would lose labels.
    if (chart.panels.size() > 1 && chart.panels[1].machine == Machine::handoff) {
        text +=
            "    EntityLost -> NoGhost [style=invis, minlen=2, weight=0];\n"
            "    CellDeleted -> BaseWithoutCell [style=invis, minlen=2, weight=0];\n";
    }
    return text + "}\n";
}

}  // namespace ghostsim::traces::states
