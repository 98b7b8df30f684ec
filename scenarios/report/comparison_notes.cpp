#include <algorithm>
#include <map>
#include <set>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ghostsim/model/lists.hpp>
#include <ghostsim/properties/property_names.hpp>
#include <ghostsim/scenarios/cause.hpp>
#include <ghostsim/scenarios/report/comparison_notes.hpp>
#include <ghostsim/scenarios/report/comparison_parts.hpp>
#include <ghostsim/scenarios/report/wording.hpp>

namespace ghostsim::report {
namespace {

/// The notes on the variants of one protocol.
class ProtocolNotes {
public:
    ProtocolNotes(const scenarios::Comparison& comparison, const Protocol& protocol)
        : comparison_(&comparison) {
        for (const scenarios::VariantResult& result : comparison.results) {
            if (result.variant.scenario.protocol == &protocol) {
                results_.push_back(&result);
            }
        }
    }

    std::string text() {
        note_steps();
        for (const scenarios::VariantResult* result : results_) {
            note_omissions(*result);
            note_trouble(*result);
        }
        for (const std::size_t index : properties_for(Audience::people, *comparison_)) {
            note_property(index);
        }
        return text_;
    }

private:
    static constexpr std::size_t note_columns = 114;
    static constexpr std::size_t note_lines_max = 4;
    static constexpr std::size_t reasons_shown_max = 12;

    /// Once, though several variants may have the same to say.
    void note(const std::string& sentence) {
        if (!said_.insert(sentence).second) {
            return;
        }
        std::string_view indent = "  ";
        for (const std::string& part : traces::wrap(sentence, note_columns, note_lines_max)) {
            text_ += fmt::format("{}{}\n", std::exchange(indent, "    "), part);
        }
    }

    static std::string flags_of(const scenarios::Comparison& comparison,
                                const scenarios::VariantResult& result, std::uint64_t seed) {
        std::string flags = fmt::format("--profile {} --seed {}", profile_of(result), seed);
        for (std::size_t axis = 0; axis < comparison.axes.size(); ++axis) {
            flags += " --set " + shell_word(comparison.axes[axis].path) + '=' +
                     shell_word(result.variant.values[axis]);
        }
        return flags;
    }

    void note_steps() {
        struct Group {
            SkippedStep first;
            std::set<std::size_t> indexes;
            std::uint64_t times = 0;
        };
        std::map<std::string, Group> by_reason;
        for (const scenarios::VariantResult* result : results_) {
            for (const SkippedStep& step : skipped_steps(*result, comparison_->seeds)) {
                Group& group = by_reason.try_emplace(step.why, Group{step}).first->second;
                group.indexes.insert(step.index);
                group.times += step.seeds;
            }
        }
        std::size_t shown = 0;
        for (const auto& [why, group] : by_reason) {
            if (shown++ == reasons_shown_max) {
                note("More steps were skipped for other reasons; --json has them all.");
                break;
            }
            const std::size_t others = group.indexes.size() - 1;
            const std::uint64_t tries = group.indexes.size() * results_.size() * comparison_->seeds;
            note(fmt::format(
                "Could not perform steps[{}] {}{}{}: {}", group.first.index, group.first.step,
                others == 0 ? "" : " and " + counted(others, "other step"),
                group.times == tries ? "" : fmt::format(", in {} of {} tries", group.times, tries),
                why));
        }
    }

    void note_omissions(const scenarios::VariantResult& result) {
        const scenarios::Omissions& omissions = result.variant.omissions;
        for (const scenarios::SweepAxis& axis : comparison_->axes) {
            if (is_idle_for(axis, result.variant)) {
                note(fmt::format("Has no option {}, so varying it changes nothing.", axis.path));
            }
        }
        if (!omissions.options.empty()) {
            note(fmt::format("Ignores other protocols' options: {}",
                             fmt::join(omissions.options, ", ")));
        }
        if (const scenarios::Scenario& scenario = result.variant.scenario; scenario.mutants.any()) {
            note(fmt::format(
                "Runs without {} in every profile.",
                fmt::join(scenarios::ids_in(scenario.mutants, *scenario.protocol), ", ")));
        }
        for (const scenarios::Omissions::Part& mutant : omissions.mutants) {
            note(fmt::format("Has no mutant {}.", mutant.text));
        }
    }

    void note_trouble(const scenarios::VariantResult& result) {
        if (result.is_excused_by_crash) {
            note("Promises nothing under a crash, and this workload crashes a node.");
        }
        if (result.set_up_failures.seeds > 0) {
            note("Could not set up all of the world: " + result.set_up_failures.example);
        }
        if (const scenarios::Occurrence& broken = result.breakdowns; broken.seeds > 0) {
            note(
                fmt::format("In {} the model could not go on after a failed property, so their "
                            "metrics are left out. With {}: {}",
                            counted(broken.seeds, "seed"),
                            flags_of(*comparison_, result, broken.seed), broken.example));
        }
    }

    void note_property(std::size_t index) {
        using Kind = scenarios::Promise::Kind;
        const std::string_view name = properties::all_properties().at(index).name;
        const auto has_lapsed = [&](const scenarios::VariantResult* result) {
            return result->properties[index].lapses.occurrence.seeds > 0;
        };
        const scenarios::Promise& promise = results_.front()->properties[index].promise;
        if (promise.kind != Kind::none_under_crash && std::ranges::any_of(results_, has_lapsed)) {
            note(fmt::format("{} is {} ({}).", name, name_of(promise.kind), promise.why));
        }
        for (const scenarios::VariantResult* result : results_) {
            if (const auto& found = result->properties[index].violations.occurrence;
                found.seeds > 0) {
                note(fmt::format("{} fails with {}: {}", name,
                                 flags_of(*comparison_, *result, found.seed), found.example));
                break;
            }
        }
    }

    const scenarios::Comparison* comparison_;
    std::vector<const scenarios::VariantResult*> results_;
    std::set<std::string> said_;
    std::string text_;
};

}  // namespace

std::string comparison_notes(const scenarios::Comparison& comparison) {
    std::vector<const Protocol*> seen;
    std::string text;
    for (const scenarios::VariantResult& result : comparison.results) {
        const Protocol* protocol = result.variant.scenario.protocol;
        if (contains(seen, protocol)) {
            continue;
        }
        seen.push_back(protocol);
        if (const std::string notes = ProtocolNotes(comparison, *protocol).text(); !notes.empty()) {
            text += fmt::format("\n{}\n{}", protocol->name, notes);
        }
    }
    return text;
}

}  // namespace ghostsim::report
