#include <array>

#include <fmt/core.h>

#include <ghostsim/scenarios/report/json_values.hpp>
#include <ghostsim/scenarios/report/shrink_report.hpp>
#include <ghostsim/scenarios/report/wording.hpp>
#include <ghostsim/scenarios/shrink/size.hpp>

namespace ghostsim::report {
namespace {

using scenarios::Scenario;

/// In the order of scenarios::Luck.
constexpr std::array luck_names{"none", "seed", "network"};

std::size_t count_entities(const Scenario& scenario) {
    std::size_t count = scenario.world.entities.size();
    for (const scenarios::Crowd& crowd : scenario.crowds) {
        count += crowd.count;
    }
    return count;
}

Json sizes_of(const Scenario& scenario) {
    return {{"steps", scenario.steps.size()},         {"actions", count_actions(scenario)},
            {"entities", count_entities(scenario)},   {"apps", scenario.world.apps.size()},
            {"spaces", scenario.world.spaces.size()}, {"options", scenario.world.config.size()}};
}

std::string sizes_table(const Scenario& before, const Scenario& after) {
    const auto row = [](std::string_view label, const auto& old_value, const auto& new_value) {
        return fmt::format("  {:<8} {:>7} {:>7}\n", label, old_value, new_value);
    };
    const auto network = [](const Scenario& scenario) {
        return has_fixed_network(scenario) ? "fixed" : "random";
    };
    const Json old_sizes = sizes_of(before);
    const Json new_sizes = sizes_of(after);
    std::string table = row("", "before", "after");
    for (const auto& size : old_sizes.items()) {
        table += row(size.key(), size.value().dump(), new_sizes.at(size.key()).dump());
    }
    return table + row("network", network(before), network(after));
}

}  // namespace

std::string shrink_text(const scenarios::ShrunkFile& shrunk, std::string_view program) {
    const scenarios::ShrinkResult& after = shrunk.after;
    std::string text = printable(fmt::format("Shrank {} to {} in {}", shrunk.input.string(),
                                             shrunk.output.string(), counted(after.runs, "run")));
    text += "\n\n" + sizes_table(shrunk.before, after.scenario) + '\n';
    const auto add_line = [&](std::string_view line) { text += printable(line) + '\n'; };
    add_line(fmt::format("{}: {}", shrunk.violation.property, shrunk.violation.message));
    add_line(after.luck == scenarios::Luck::none
                 ? fmt::format("It fails under each of the {} seeds that were tried.",
                               scenarios::shrink_seed_count)
                 : with_remark("", after.luck));
    if (!after.is_complete) {
        add_line("The effort ran out. Shrink the result again, or raise --effort.");
    }
    if (shrunk.before.expected_violation && !after.scenario.expected_violation) {
        add_line(
            fmt::format("The input expects {} to fail, which holds; the result has no `expect`.",
                        *shrunk.before.expected_violation));
    }
    if (shrunk.backup) {
        add_line(fmt::format("The input is kept as {}", shrunk.backup->string()));
    }
    add_line(
        fmt::format("Replay: {} run {}", shell_word(program), shell_word(shrunk.output.string())));
    return text;
}

std::string shrink_json(const scenarios::ShrunkFile& shrunk) {
    return json_line({{"input", shrunk.input.string()},
                      {"scenario", shrunk.output.string()},
                      {"backup", shrunk.backup ? Json(shrunk.backup->string()) : Json()},
                      {"property", shrunk.violation.property},
                      {"message", shrunk.violation.message},
                      {"before", sizes_of(shrunk.before)},
                      {"after", sizes_of(shrunk.after.scenario)},
                      {"luck", luck_names.at(index_of(shrunk.after.luck))},
                      {"complete", shrunk.after.is_complete},
                      {"runs", shrunk.after.runs}});
}

}  // namespace ghostsim::report
