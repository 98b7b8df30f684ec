#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ghostsim/model/lists.hpp>
#include <ghostsim/scenarios/check/check_report.hpp>
#include <ghostsim/scenarios/report/json_values.hpp>
#include <ghostsim/scenarios/report/wording.hpp>

namespace ghostsim::check {
namespace {

using report::counted;
using report::Json;
using report::line;

constexpr std::size_t text_columns = 98;

std::string indented(std::string_view text, std::string_view later_indent = "  ") {
    std::string lines;
    for (const std::string& part :
         traces::wrap(text, text_columns - later_indent.size(), SIZE_MAX)) {
        lines += fmt::format("{}{}\n", lines.empty() ? "  " : later_indent, part);
    }
    return lines;
}

std::string finding_text(const Finding& finding, std::string_view kind) {
    const Violation& violation = finding.violation;
    std::string text = line("{} {}: {}", kind, violation.property, violation.message);
    if (!finding.doubt.empty()) {
        text += line("  {}", finding.doubt);
    }
    for (const std::string& fact : violation.recent_facts) {
        text += line("    {}", fact);
    }
    return text;
}

std::string title_of(const Result& result) {
    const std::size_t others = result.files.size() - 1;
    return others == 0
               ? result.files.front()
               : fmt::format("{} and {}", result.files.front(), counted(others, "more file"));
}

std::string clock_words(const Result& result) {
    if (!result.skew) {
        return "ordered by their messages";
    }
    return *result.skew == Duration{}
               ? "on one clock"
               : fmt::format("with clocks within {:g} ms",
                             std::chrono::duration<double, std::milli>(*result.skew).count());
}

std::string needs_words(const Coverage& coverage) {
    return fmt::format("{}", fmt::join(coverage.least_needs, ", "));
}

std::string coverage_text(const Result& result) {
    std::string checked;
    std::string unchecked;
    std::vector<std::string_view> used;
    std::vector<std::string_view> idle;
    for (const Coverage& coverage : result.coverage) {
        (coverage.checked.empty() ? idle : used).push_back(coverage.property);
        if (coverage.checked.empty()) {
            unchecked +=
                indented(fmt::format("{}: {}", coverage.property, needs_words(coverage)), "      ");
        } else if (coverage.unchecked.empty()) {
            checked += indented(coverage.property);
        } else {
            checked += indented(fmt::format("{}, {} of {} clauses; for more, log {}",
                                            coverage.property, coverage.checked.size(),
                                            coverage.checked.size() + coverage.unchecked.size(),
                                            needs_words(coverage)),
                                "      ");
        }
    }
    // A whole trace has nothing more to log.
    if (result.is_whole) {
        checked = indented(fmt::format("{}", fmt::join(used, ", ")));
        unchecked = indented(fmt::format("{}", fmt::join(idle, ", ")));
    }
    std::string text = used.empty() ? "" : "Checked:\n" + checked;
    if (!idle.empty()) {
        text += (result.is_whole ? "The run has no facts for:\n"
                                 : "Not checked, and the least to log for each:\n") +
                unchecked;
    }
    if (result.begins_in_mid_life) {
        text +=
            "Some entities are older than the logs. Clauses that need their past are not "
            "checked for them.\n";
    }
    return text;
}

std::string properties_of(const std::vector<Finding>& findings) {
    std::vector<std::string_view> names;
    for (const Finding& finding : findings) {
        if (!contains(names, finding.violation.property)) {
            names.emplace_back(finding.violation.property);
        }
    }
    return fmt::format("{}", fmt::join(names, ", "));
}

std::string verdict_line(const Result& result) {
    if (!result.violations.empty()) {
        return line("FAIL: the logs violate {}", properties_of(result.violations));
    }
    if (!result.doubts.empty()) {
        return line("INCONCLUSIVE: the logs leave {} open", properties_of(result.doubts));
    }
    if (result.verdict() == report::Verdict::inconclusive) {
        return "INCONCLUSIVE: the logs have no facts that any property can be checked by\n";
    }
    const auto count = std::ranges::count_if(
        result.coverage, [](const Coverage& coverage) { return !coverage.checked.empty(); });
    return line("PASS: no violation of the {} {} that could be checked", count,
                count == 1 ? "property" : "properties");
}

Json findings_json(const std::vector<Finding>& findings, const Result& result) {
    Json list = Json::array();
    for (const Finding& finding : findings) {
        const Violation& violation = finding.violation;
        const bool has_node = violation.node != no_node;
        Json& item = list.emplace_back(
            Json{{"property", violation.property},
                 {"clause", violation.clause},
                 {"entity", finding.entity ? Json(*finding.entity) : Json()},
                 {"node", has_node ? Json(result.node_names[index_of(violation.node)]) : Json()},
                 {"t", violation.t.count()},
                 {"message", violation.message},
                 {"place", finding.place},
                 {"recent_facts", violation.recent_facts}});
        if (!finding.doubt.empty()) {
            item["advice"] = finding.doubt;
        }
    }
    return list;
}

}  // namespace

std::string result_text(const Result& result) {
    std::string text =
        line("{}: {} of {}, {}{}{}", title_of(result), counted(result.fact_count, "fact"),
             counted(result.log_count, "node"), clock_words(result),
             result.protocol.empty() ? "" : ", held to the promises of ", result.protocol) +
        '\n';
    for (const Finding& finding : result.violations) {
        text += finding_text(finding, "Violation of") + '\n';
    }
    for (const Finding& finding : result.doubts) {
        text += finding_text(finding, "Cannot tell for") + '\n';
    }
    for (const Finding& finding : result.lapses) {
        text += finding_text(finding, "Not promised, and a lapse of") + '\n';
    }
    return text + coverage_text(result) + '\n' + verdict_line(result);
}

std::string result_json(const Result& result) {
    Json checked = Json::array();
    Json unchecked = Json::array();
    Json clauses = Json::object();
    for (const Coverage& coverage : result.coverage) {
        (coverage.checked.empty() ? unchecked : checked).push_back(coverage.property);
        clauses[std::string(coverage.property)] = {{"checked", coverage.checked},
                                                   {"unchecked", coverage.unchecked},
                                                   {"needs", coverage.needs}};
    }
    return report::json_line(
        {{"files", result.files},
         {"verdict", name_of(result.verdict())},
         {"protocol", result.protocol.empty() ? Json() : Json(result.protocol)},
         {"violations", findings_json(result.violations, result)},
         {"doubts", findings_json(result.doubts, result)},
         {"unpromised", findings_json(result.lapses, result)},
         {"checked", checked},
         {"unchecked", unchecked},
         {"clauses", clauses},
         {"begins_in_mid_life", result.begins_in_mid_life},
         {"warnings", result.warnings},
         {"stats", {{"facts", result.fact_count}, {"nodes", result.log_count}}}});
}

std::vector<report::TestCase> test_cases_of(const Result& result) {
    using Status = report::TestCase::Status;
    std::vector<report::TestCase> cases;
    for (const Coverage& coverage : result.coverage) {
        report::TestCase test{std::string(coverage.property), title_of(result)};
        if (coverage.checked.empty()) {
            test.status = Status::skipped;
            test.message = "Not checked, for want of " + needs_words(coverage);
        }
        for (const Finding& doubt : result.doubts) {
            if (doubt.violation.property == coverage.property) {
                test.status = Status::skipped;
                test.message =
                    fmt::format("Inconclusive: {} {}", doubt.violation.message, doubt.doubt);
            }
        }
        for (const Finding& proven : result.violations) {
            if (proven.violation.property == coverage.property) {
                test.message = test.details.empty() ? proven.violation.message : test.message;
                test.status = Status::failed;
                test.type = coverage.property;
                test.details += finding_text(proven, "Violation of");
            }
        }
        cases.push_back(std::move(test));
    }
    return cases;
}

}  // namespace ghostsim::check
