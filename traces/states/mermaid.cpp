#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ghostsim/model/input_error.hpp>
#include <ghostsim/traces/escape.hpp>
#include <ghostsim/traces/states/chart.hpp>

// A flowchart, since Mermaid's state diagrams cannot draw one transition unlike another.
namespace ghostsim::traces::states {
namespace {

constexpr std::size_t mermaid_edges_max = 500;

std::string mermaid_label(std::vector<std::string> lines) {
    std::ranges::transform(lines, lines.begin(), mermaid_text);
    return fmt::format("\"{}\"", fmt::join(lines, "<br/>"));
}

std::string mermaid_paragraphs(const std::vector<std::string>& paragraphs) {
    constexpr std::size_t columns = 48;
    constexpr std::size_t lines_max = 12;
    std::vector<std::string> lines;
    for (const std::string& paragraph : paragraphs) {
        std::ranges::move(wrap(paragraph, columns, lines_max), std::back_inserter(lines));
    }
    return mermaid_label(std::move(lines));
}

class Flowchart {
public:
    void add_node(std::string_view id, std::string_view label, const palette::Colours& colours,
                  std::string_view more_style = "") {
        text_ += fmt::format("    {}({})\n", id, label);
        styles_ += fmt::format("    style {} fill:{},stroke:{},color:{}{}\n", id, colours.fill,
                               colours.line, colours.text, more_style);
    }

    void add_panel(const Panel& panel) {
        const std::size_t number = index_of(panel.machine);
        text_ += fmt::format("    subgraph machine{} [{}]\n    direction TB\n", number,
                             mermaid_label({fmt::format("{} ({})", panel.heading, panel.score)}));
        styles_ += fmt::format("    style machine{} fill:#f6f6f6,stroke:#cccccc,color:{}\n", number,
                               palette::ink);
        for (const StateBox& box : panel.boxes) {
            add_state(box);
        }
        for (const Arrow& arrow : panel.arrows) {
            add_arrow(arrow);
        }
        text_ += "    end\n";
    }

    [[nodiscard]] std::string text() const {
        std::string whole = "flowchart LR\n" + text_ + styles_;
        if (whole.size() > mermaid_size_max || link_count_ > mermaid_edges_max) {
            throw InputError(
                "these machines are more than Mermaid draws; choose with --machine or --entity");
        }
        return whole;
    }

private:
    void add_state(const StateBox& box) {
        const std::string name(info_of(box.state).name);
        std::vector<std::string> lines{name};
        for (const std::string& loop : box.loops) {
            lines.push_back("↻ " + loop);
        }
        if (box.is_violating) {
            lines.emplace_back("✗ here at the violation");
        }
        add_node(name, mermaid_label(std::move(lines)), colours_of(box),
                 box.is_reached ? "" : ",stroke-dasharray:4");
        if (!box.violations.empty()) {
            add_node("violation" + name, mermaid_paragraphs(box.violations), palette::violation);
            add_link(fmt::format("{0} --- violation{0}", name), palette::violation);
        }
    }

    void add_arrow(const Arrow& arrow) {
        std::vector<std::string> lines = arrow.causes;
        std::string_view shaft = arrow.is_violating ? "==>" : "-->";
        if (arrow.kind == Arrow::Kind::never_taken) {
            shaft = "-.->";
        } else if (arrow.kind == Arrow::Kind::undeclared) {
            shaft = "==>";
            lines.insert(lines.begin(), "NOT DECLARED");
        }
        add_link(fmt::format("{} {}|{}| {}", info_of(arrow.from).name, shaft,
                             mermaid_label(std::move(lines)), info_of(arrow.to).name),
                 colours_of(arrow));
    }

    void add_link(std::string_view link, const palette::Colours& colours) {
        text_ += fmt::format("    {}\n", link);
        styles_ += fmt::format("    linkStyle {} stroke:{},color:{}\n", link_count_++, colours.line,
                               colours.text);
    }

    std::string text_;
    std::string styles_;
    std::size_t link_count_ = 0;
};

}  // namespace

std::string to_mermaid(const Chart& chart) {
    Flowchart flowchart;
    flowchart.add_node("heading", mermaid_paragraphs({chart.title, chart.caption, chart.cut}),
                       palette::plain);
    if (!chart.violations.empty()) {
        flowchart.add_node("violation", mermaid_paragraphs(chart.violations), palette::violation);
    }
    for (const Panel& panel : chart.panels) {
        flowchart.add_panel(panel);
    }
    return flowchart.text();
}

}  // namespace ghostsim::traces::states
