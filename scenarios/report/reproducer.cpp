#include <ostream>

#include <fmt/format.h>

#include <ghostsim/model/input_error.hpp>
#include <ghostsim/scenarios/report/replay.hpp>
#include <ghostsim/scenarios/report/reproducer.hpp>
#include <ghostsim/scenarios/report/wording.hpp>
#include <ghostsim/sim/hash.hpp>
#include <ghostsim/traces/render.hpp>
#include <ghostsim/traces/write_file.hpp>

namespace ghostsim::report {

Reproducer save_reproducer(const scenarios::Scenario& scenario, std::string_view property,
                           const std::filesystem::path& folder) {
    const std::string text = scenarios::format_scenario(scenario);
    std::filesystem::path path =
        folder / fmt::format("{}-{:.8}.json", property, format_digest(sim::hash_bytes(text)));
    traces::write_file(path, [&](std::ostream& out) { out << text; });

    Reproducer saved{.scenario = path.string()};
    // A drawing that fails must not cost a search its report. The one that needs Graphviz is last.
    try {
        const Replay replay(path, {}, Replay::Keep::whole_trace);
        saved.mermaid = traces::render(replay.trace(), {}, traces::Format::mermaid).content;
        traces::render_file(replay.trace(), {}, path.replace_extension("html"));
        saved.page = path.string();
        traces::render_file(replay.trace(), {}, path.replace_extension("svg"));
        saved.picture = path.string();
    } catch (const InputError& error) {
        saved.trouble = error.what();
    }
    return saved;
}

std::string next_steps_text(const Reproducer& reproducer, std::string_view program) {
    return line("  Replay: {}", replay_command_line(program, reproducer.scenario)) +
           (reproducer.page ? line("  Page:   {}", *reproducer.page) : "") +
           line("  Drawn:  {}", reproducer.picture.value_or("no; " + reproducer.trouble));
}

}  // namespace ghostsim::report
