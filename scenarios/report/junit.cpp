#include <algorithm>
#include <cstddef>
#include <ostream>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <pugixml.hpp>

#include <ghostsim/scenarios/cause.hpp>
#include <ghostsim/scenarios/promises.hpp>
#include <ghostsim/scenarios/report/junit.hpp>
#include <ghostsim/scenarios/report/text.hpp>
#include <ghostsim/scenarios/report/wording.hpp>
#include <ghostsim/traces/write_file.hpp>

namespace ghostsim::report {
namespace {

using Status = TestCase::Status;

/// XML 1.0 has no way to write the other control characters.
std::string xml_text(std::string_view text) {
    return printable(text, "\n\t");
}

void set(pugi::xml_node node, const char* attribute, std::string_view value) {
    node.append_attribute(attribute) = xml_text(value).c_str();
}

void set_totals(pugi::xml_node node, const std::vector<TestCase>& cases) {
    const auto total = [&](Status status) {
        return std::ranges::count(cases, status, &TestCase::status);
    };
    node.append_attribute("tests") = cases.size();
    node.append_attribute("failures") = total(Status::failed);
    node.append_attribute("errors") = total(Status::error);
    node.append_attribute("skipped") = total(Status::skipped);
}

void append_case(pugi::xml_node suite, const TestCase& test) {
    pugi::xml_node node = suite.append_child("testcase");
    set(node, "name", test.name);
    set(node, "classname", test.group);
    if (test.status == Status::skipped) {
        set(node.append_child("skipped"), "message", test.message);
    } else if (test.status != Status::passed) {
        const pugi::xml_node trouble =
            node.append_child(test.status == Status::failed ? "failure" : "error");
        set(trouble, "type", test.type);
        set(trouble, "message", test.message);
        trouble.text().set(xml_text(test.details).c_str());
    }
}

}  // namespace

TestCase test_case_of(const Replay& replay) {
    const scenarios::Outcome& outcome = replay.outcome();
    TestCase test{.name = replay.trace().title, .group = replay.file()};
    if (outcome.passed) {
        return test;
    }
    test.status = Status::failed;
    test.details = findings_text(replay);
    if (outcome.violations.empty()) {
        test.type = "scenario";
        test.message = outcome.complaint.value_or("");
    } else {
        test.type = outcome.violations.front().property;
        test.message = outcome.violations.front().message;
    }
    return test;
}

TestCase test_case_of_bad_input(const std::string& file, std::string_view message) {
    return {.name = file,
            .group = file,
            .status = Status::error,
            .type = "bad-input",
            .message = std::string(message),
            .details = std::string(message)};
}

std::vector<TestCase> test_cases_of(const CampaignReport& report) {
    const scenarios::CampaignResult& result = report.result;
    const std::string group = fmt::format("fuzz.{}", result.protocol->name);
    std::vector<TestCase> cases;
    for (std::size_t index = 0; index < result.failures.size(); ++index) {
        const Violation& violation = result.failures[index].violation;
        const auto cause =
            scenarios::ids_in(result.failures[index].cause.value_or(Switches()), *result.protocol);
        cases.push_back({.name = cause.empty() ? violation.property
                                               : fmt::format("{} without {}", violation.property,
                                                             fmt::join(cause, " and ")),
                         .group = group,
                         .status = Status::failed,
                         .type = violation.property,
                         .message = violation.message,
                         .details = fmt::format("{}Reproducer: {}\n", violation_text(violation),
                                                report.reproducers.at(index).scenario)});
    }
    const bool is_inconclusive = report.verdict() == Verdict::inconclusive;
    for (const std::string_view property : scenarios::promised_properties(*result.protocol)) {
        if (std::ranges::find(cases, property, &TestCase::type) == cases.end()) {
            cases.push_back({.name = std::string(property),
                             .group = group,
                             .status = is_inconclusive ? Status::skipped : Status::passed,
                             .message = is_inconclusive ? "The campaign was cut short" : ""});
        }
    }
    if (report.requires_probes) {
        TestCase& probes = cases.emplace_back(TestCase{"every probe is reached", group});
        if (const auto unreached = report.unreached_probes(); !unreached.empty()) {
            probes.status = is_inconclusive ? Status::skipped : Status::failed;
            probes.type = "unreached-probes";
            probes.message = fmt::format("Never reached: {}", fmt::join(unreached, ", "));
        }
    }
    return cases;
}

std::vector<TestCase> test_cases_of(const scenarios::Survey& survey) {
    std::vector<TestCase> cases;
    for (const scenarios::MutantRecord& mutant : survey.mutants) {
        const Fate fate = fate_of(mutant);
        TestCase test{.name = fmt::format("{} {}", mutant.rule->id, mutant.rule->mutant),
                      .group = fmt::format("mutants.{}", survey.protocol->name),
                      .type = std::string(name_of(fate)),
                      .message = reason_of(mutant, survey)};
        if (fate != Fate::caught) {
            test.status = is_failure(fate) ? Status::failed : Status::skipped;
        }
        cases.push_back(std::move(test));
    }
    return cases;
}

void write_junit(const std::filesystem::path& file, std::string_view suite_name,
                 const std::vector<TestCase>& cases) {
    pugi::xml_document document;
    pugi::xml_node root = document.append_child("testsuites");
    set_totals(root, cases);
    const pugi::xml_node suite = root.append_child("testsuite");
    set(suite, "name", suite_name);
    set_totals(suite, cases);
    for (const TestCase& test : cases) {
        append_case(suite, test);
    }
    traces::write_file(file, [&](std::ostream& out) { document.save(out, "  "); });
}

}  // namespace ghostsim::report
