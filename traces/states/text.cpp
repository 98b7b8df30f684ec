#include <fmt/format.h>

#include <ghostsim/traces/escape.hpp>
#include <ghostsim/traces/states/chart.hpp>

namespace ghostsim::traces::states {
namespace {

std::string paragraph_of(std::string_view text, std::string_view margin) {
    constexpr std::size_t columns = 100;
    constexpr std::size_t lines_max = 12;
    std::string lines;
    for (const std::string& line : wrap(text, columns - margin.size(), lines_max)) {
        lines += fmt::format("{}{}\n", margin, line);
    }
    return lines;
}

std::string step_lines(std::string_view shaft, std::string_view target,
                       const std::vector<std::string>& causes, std::string_view remark = "") {
    std::string lines;
    for (const std::string& cause : causes) {
        lines += lines.empty() ? fmt::format("    {} {:<23}{}{}\n", shaft, target, cause, remark)
                               : fmt::format("{:31}{}\n", "", cause);
    }
    return lines;
}

std::string arrow_lines(const Arrow& arrow) {
    const std::string_view target = info_of(arrow.to).name;
    if (arrow.kind == Arrow::Kind::never_taken) {
        return step_lines("..>", target, {fmt::format("never ({})", arrow.causes.front())});
    }
    const bool is_undeclared = arrow.kind == Arrow::Kind::undeclared;
    return step_lines(is_undeclared ? "==>" : "-->", target, arrow.causes,
                      fmt::format("{}{}", is_undeclared ? "  NOT DECLARED" : "",
                                  arrow.is_violating ? "  !! leads to the violation" : ""));
}

std::string state_lines(const Panel& panel, const StateBox& box) {
    const StateInfo& info = info_of(box.state);
    std::string lines = fmt::format("  {}: {}{}{}\n", info.name, info.meaning,
                                    box.is_reached ? "" : " (never reached)",
                                    box.is_violating ? "  !! here at the violation" : "");
    for (const std::string& violation : box.violations) {
        lines += paragraph_of(violation, "    !! ");
    }
    lines += step_lines("-->", "(stays)", box.loops);
    for (const Arrow& arrow : panel.arrows) {
        if (arrow.from == box.state) {
            lines += arrow_lines(arrow);
        }
    }
    return lines;
}

}  // namespace

std::string to_text(const Chart& chart) {
    std::string text = paragraph_of(chart.title, "") + paragraph_of(chart.caption, "") +
                       paragraph_of(chart.cut, "");
    for (const std::string& violation : chart.violations) {
        text += paragraph_of(violation, "!! ");
    }
    for (const Panel& panel : chart.panels) {
        text += fmt::format("\n{} ({})\n", panel.heading, panel.score);
        for (const StateBox& box : panel.boxes) {
            text += state_lines(panel, box);
        }
    }
    return text;
}

}  // namespace ghostsim::traces::states
