#include <fmt/format.h>

#include <ghostsim/model/input_error.hpp>
#include <ghostsim/traces/graphviz.hpp>
#include <ghostsim/traces/map/view.hpp>
#include <ghostsim/traces/page/page.hpp>
#include <ghostsim/traces/render.hpp>
#include <ghostsim/traces/selection.hpp>
#include <ghostsim/traces/sequence/chrome.hpp>
#include <ghostsim/traces/sequence/diagram.hpp>
#include <ghostsim/traces/states/view.hpp>
#include <ghostsim/traces/write_file.hpp>

namespace ghostsim::traces {
namespace {

[[noreturn]] void refuse_format(View view, Format format, std::string_view offered) {
    throw InputError(fmt::format("the {} view cannot be a .{} file; it can be {}", name_of(view),
                                 extension_of(format), offered));
}

// Each of these is asked for dot in place of what Graphviz makes of it.

Picture draw_sequence(const Trace& trace, const RenderOptions& options, Format format) {
    if (format == Format::chrome) {
        return {sequence::to_chrome_json(sequence::focus_on(trace, options))};
    }
    if (format == Format::mermaid) {
        return sequence::mermaid_picture(trace, options);
    }
    if (format != Format::dot && format != Format::text) {
        refuse_format(View::sequence, format, ".svg, .png, .dot, .mmd, .txt or .json");
    }
    const sequence::Diagram diagram = sequence::readable_diagram(trace, options);
    return {format == Format::text ? sequence::to_text(diagram) : sequence::to_dot(diagram),
            diagram.cut};
}

Picture draw_view(const Trace& trace, const RenderOptions& options, Format format) {
    if (options.view == View::states) {
        return states::draw(states::sum_of(trace, options), options.machine, format);
    }
    if (options.view == View::map) {
        return map::draw(trace, options, format);
    }
    return draw_sequence(trace, options, format);
}

}  // namespace

std::string_view name_of(View view) {
    return view_names.at(index_of(view));
}

void refuse_idle_flags(const RenderOptions& options) {
    const auto demand = [&options](bool is_given, std::string_view flag, View view) {
        if (is_given && options.view != view) {
            throw InputError(fmt::format("{} needs --view {}", flag, name_of(view)));
        }
    };
    demand(options.at.has_value(), "--at", View::map);
    demand(options.machine.has_value(), "--machine", View::states);
    demand(!options.nodes.empty(), "--node", View::sequence);
    demand(!options.messages.empty(), "--message", View::sequence);
}

Picture render(const Trace& trace, const RenderOptions& options, Format format) {
    // The page has both the sequence and the map, and takes the flags of both.
    if (format == Format::page && options.view != View::states && !options.machine) {
        return {page::to_html(trace, options)};
    }
    refuse_idle_flags(options);
    if (format != Format::svg && format != Format::png) {
        return draw_view(trace, options, format);
    }
    Picture picture = draw_view(trace, options, Format::dot);
    picture.content = run_graphviz(picture.content, extension_of(format));
    return picture;
}

std::string render_file(const Trace& trace, const RenderOptions& options,
                        const std::filesystem::path& file) {
    const Picture picture =
        render(trace, options, options.format ? *options.format : format_of(file));
    write_file(file, [&picture](std::ostream& out) { out << picture.content; });
    return picture.cut;
}

}  // namespace ghostsim::traces
