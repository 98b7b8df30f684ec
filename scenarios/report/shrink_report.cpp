#include <array>

#include <fmt/format.h>

#include <ghostsim/scenarios/report/json_values.hpp>
#include <ghostsim/scenarios/report/shrink_report.hpp>
#include <ghostsim/scenarios/report/wording.hpp>
#include <ghostsim/scenarios/shrink/size.hpp>

namespace ghostsim::report {
namespace {

using scenarios::Scenario;

/// In the order of scenarios::Luck.
constexpr std::array luck_names{"none", "seed", "untested", "network"};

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
    std::string text = line("Shrank {} to {} in {}", shrunk.input.string(), shrunk.output.string(),
                            counted(after.runs, "run")) +
                       '\n' + sizes_table(shrunk.before, after.scenario) + '\n' +
                       line("{}: {}", shrunk.violation.property, shrunk.violation.message);
    text += after.luck == scenarios::Luck::none
                ? line("It fails under each of the {} seeds that were tried.",
                       scenarios::shrink_seed_count)
                : line("{}", with_remark("", after.luck));
    if (!after.is_complete) {
        text += line("Shrinking was cut short. Shrink the result again, or raise --effort.");
    }
    if (shrunk.before.expected_violation && !after.scenario.expected_violation) {
        text += line("The input expects {} to fail, which holds; the result has no `expect`.",
                     *shrunk.before.expected_violation);
    }
    if (shrunk.backup) {
        text += line("The input is kept as {}", shrunk.backup->string());
    }
    text += line("Replay: {}", replay_command_line(program, shrunk.output.string()));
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
