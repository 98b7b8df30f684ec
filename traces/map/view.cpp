#include <fmt/format.h>

#include <ghostsim/model/input_error.hpp>
#include <ghostsim/traces/map/view.hpp>

namespace ghostsim::traces::map {

Picture draw(const Trace& trace, const RenderOptions& options, Format format) {
    if (format != Format::dot && format != Format::text) {
        throw InputError(
            fmt::format("the map view cannot be a .{} file; it can be .dot, .svg, .png or .txt",
                        extension_of(format)));
    }
    Subject subject = subject_of(trace, options);
    std::vector<Ground> grounds;
    std::size_t omitted_count = 0;
    for (const SpaceId space : subject.spaces) {
        omitted_count += grounds.emplace_back(ground_of(space, subject)).omitted_count;
    }
    if (omitted_count > 0) {
        subject.cut +=
            fmt::format("{}{} CellApps without an area are left out; choose with --entity.",
                        subject.cut.empty() ? "" : " ", omitted_count);
    }
    return {format == Format::dot ? to_dot(subject, grounds) : to_text(subject, grounds),
            subject.cut};
}

}  // namespace ghostsim::traces::map
