#include <fmt/format.h>

#include <ghostsim/model/input_error.hpp>
#include <ghostsim/traces/graphviz.hpp>
#include <ghostsim/traces/selection.hpp>
#include <ghostsim/traces/states/chart.hpp>
#include <ghostsim/traces/states/view.hpp>

namespace ghostsim::traces::states {

Sum sum_of(const Trace& trace, const RenderOptions& options) {
    const Selection selection = select(trace, options);
    Sum sum{trace.title, selection.caption, tally_of(selection)};
    const auto remark = [&sum](std::string_view words) {
        sum.caption += fmt::format("{}{}", sum.caption.empty() ? "" : " ", words);
    };
    if (sum.tally.reached.empty()) {
        remark("No real, ghost, Base or cell is in this trace.");
    } else if (!options.from && selection.moments.front().t() < selection.from) {
        remark("Set-up is not counted.");
    }
    return sum;
}

void Sum::add(const Trace& trace, const RenderOptions& options) {
    Tally more = tally_of(select(trace, options));
    for (PlacedViolation& violation : more.violations) {
        violation.text = fmt::format("In {}: {}", trace.title, violation.text);
    }
    tally.add(more);
    const bool is_filtered = !options.entities.empty() || options.from || options.until;
    caption = is_filtered ? "Only what the filters select is counted." : "Set-up is not counted.";
}

Picture draw(const Sum& sum, const std::optional<std::string>& machine, Format format) {
    if (format == Format::chrome || format == Format::page) {
        throw InputError(fmt::format(
            "the states view cannot be a .{} file; it can be .dot, .svg, .png, .mmd or .txt",
            extension_of(format)));
    }
    Chart chart =
        chart_of(sum.tally, machine ? std::optional(machine_named(*machine)) : std::nullopt);
    chart.title = sum.title;
    chart.caption = sum.caption;
    if (machine && !has_machine(sum.tally, machine_named(*machine))) {
        chart.caption += chart.caption.empty() ? "" : " ";
        chart.caption += "No move here is of the protocol that has this machine.";
    }
    if (format == Format::text) {
        return {to_text(chart), chart.cut};
    }
    chart.caption += chart.caption.empty() ? "" : " ";
    chart.caption += "What is grey and dashed was never taken.";
    if (format == Format::mermaid) {
        return {to_mermaid(chart), chart.cut};
    }
    const std::string graph = to_dot(chart);
    return {format == Format::dot ? graph : run_graphviz(graph, extension_of(format)), chart.cut};
}

}  // namespace ghostsim::traces::states
