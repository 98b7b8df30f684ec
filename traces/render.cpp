#include <algorithm>
#include <cctype>

#include <fmt/core.h>

#include <ghostsim/model/input_error.hpp>
#include <ghostsim/traces/graphviz.hpp>
#include <ghostsim/traces/render.hpp>
#include <ghostsim/traces/selection.hpp>
#include <ghostsim/traces/sequence/diagram.hpp>
#include <ghostsim/traces/states/machine.hpp>
#include <ghostsim/traces/write_file.hpp>

namespace ghostsim::traces {
namespace {

std::string format_of(const std::filesystem::path& file) {
    if (file == "/dev/stdout") {
        return "dot";
    }
    std::string extension = file.extension().string();
    std::ranges::transform(extension, extension.begin(), [](unsigned char letter) {
        return static_cast<char>(std::tolower(letter));
    });
    if (extension != ".dot" && extension != ".svg" && extension != ".png") {
        throw InputError(
            fmt::format("cannot draw {}: the name must end in .dot, .svg or .png", file.string()));
    }
    return extension.substr(1);
}

}  // namespace

std::string render_dot(const Trace& trace, const RenderOptions& options) {
    if (options.view == View::states) {
        return states::to_dot(states::walked_machine(select(trace, options)));
    }
    return sequence::to_dot(sequence::readable_diagram(trace, options));
}

void render_file(const Trace& trace, const RenderOptions& options,
                 const std::filesystem::path& file) {
    const std::string format = format_of(file);
    const std::string graph = render_dot(trace, options);
    const std::string picture = format == "dot" ? graph : run_graphviz(graph, format);
    write_file(file, [&picture](std::ostream& out) { out << picture; });
}

}  // namespace ghostsim::traces
