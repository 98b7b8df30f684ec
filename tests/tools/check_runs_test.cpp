#include <algorithm>
#include <iostream>
#include <map>
#include <set>
#include <sstream>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ghostsim/model/lists.hpp>
#include <ghostsim/scenarios/check/check.hpp>
#include <ghostsim/scenarios/check/clauses.hpp>
#include <ghostsim/scenarios/fuzz/generator.hpp>
#include <ghostsim/scenarios/protocols.hpp>
#include <ghostsim/sim/random.hpp>
#include <ghostsim/tests/scenarios/bundled.hpp>
#include <ghostsim/tests/tools/sandbox.hpp>

// Our own runs as an engine's logs: whole, and split by node with the clocks seconds apart.

namespace ghostsim::tests {
namespace {

using report::Verdict;

struct RecordedRun final : FactSink {
    explicit RecordedRun(const scenarios::Scenario& scenario) {
        trace.names = scenarios::populated_world(scenario).names;
        trace.setting = {std::string(scenario.protocol->name),
                         scenario.profile == scenarios::Profile::stock,
                         scenario.world.placement == Placement::manual};
        violations = run(scenario, {scenarios::Purpose::search, this}).violations;
    }

    void on(const Fact& fact) override {
        Fact& kept = trace.facts.emplace_back(fact);
        kept.name = *texts.emplace(fact.name).first;
        kept.route = *texts.emplace(fact.route).first;
    }

    std::set<std::string> texts;
    traces::Trace trace;
    std::vector<Violation> violations;
};

/// Each file has the header of the whole trace, as when a script splits one.
check::Result check_as_logs(traces::Trace trace, bool is_split, std::uint64_t seed) {
    std::vector<NodeId> nodes;
    for (Fact& fact : trace.facts) {
        const auto microseconds = sim::scramble(seed + index_of(fact.node)) % 20'000'000;
        const Duration skew(is_split ? static_cast<std::int64_t>(microseconds) - 10'000'000 : 0);
        fact.t += skew;
        fact.due += fact.due == Time{} ? Duration{} : skew;
        nodes.push_back(is_split ? fact.node : no_node);
    }
    trace.has_global_clock = !is_split;
    std::stringstream text;
    write_trace(trace, text);
    std::string header;
    std::getline(text, header);
    std::map<NodeId, std::string> logs;
    for (const NodeId node : nodes) {
        std::string line;
        std::getline(text, line);
        logs.try_emplace(node, header + '\n').first->second += line + '\n';
    }
    const Sandbox sandbox;
    check::Logs read;
    for (const auto& [node, log] : logs) {
        const std::string file = std::to_string(index_of(node));
        sandbox.write(file, log);
        read.read(sandbox.folder() / file);
    }
    return check_logs(read, {});
}

struct Agreement {
    int clean = 0;
    int failing = 0;
    /// The runs whose split logs are inconclusive, and those that fail but whose split logs pass.
    std::vector<std::string> open_clean;
    std::vector<std::string> open_failing;
    std::vector<std::string> missed;

    void add(const scenarios::Scenario& scenario, const std::string& name) {
        INFO(name);
        const RecordedRun run(scenario);
        const bool has_failed = !run.violations.empty();
        const auto finds_it = [&](const check::Result& result) {
            return std::ranges::any_of(result.violations, [&](const check::Finding& finding) {
                return find_by(run.violations, &Violation::property, finding.violation.property) !=
                       nullptr;
            });
        };
        for (const Violation& violation : run.violations) {
            CHECK(check::clauses_with(violation.property, violation.clause) != nullptr);
        }
        const check::Result whole = check_as_logs(run.trace, false, 0);
        CHECK(name_of(whole.verdict()) == (has_failed ? "fail" : "pass"));
        CHECK(finds_it(whole) == has_failed);

        const check::Result split = check_as_logs(run.trace, true, clean + failing);
        ++(has_failed ? failing : clean);
        CHECK(split.warnings.empty());
        CHECK((has_failed || split.verdict() != Verdict::fail));
        if (split.verdict() == Verdict::pass && has_failed) {
            missed.push_back(name);
        } else if (split.verdict() != Verdict::pass && !finds_it(split)) {
            (has_failed ? open_failing : open_clean).push_back(name);
        }
    }

    /// A scenario that is named after a mutant is also run with that.
    void add_bundled(const std::filesystem::path& file) {
        const std::string name = file.stem().string();
        add(scenarios::load_scenario(file), name);
        if (file.parent_path().filename() == "mutants") {
            add(scenarios::load_scenario(file, {.mutants = {name}}), name);
        }
    }

    void add_generated(const scenarios::Overrides& overrides, std::uint64_t count) {
        const scenarios::Generator generator(overrides, std::nullopt);
        for (std::uint64_t seed = 1; seed <= count; ++seed) {
            add(generator.generate(seed).scenario,
                fmt::format("{} {} {}", generator.protocol().name, overrides.profile.value_or(""),
                            seed));
        }
    }

    void print() const {
        std::cout << fmt::format(
            "{} clean runs; inconclusive when split: {}\n"
            "{} failing runs; inconclusive when split: {}; missed: {}\n",
            clean, open_clean, failing, open_failing, missed);
    }
};

TEST_CASE("a run's verdict survives splitting its trace and skewing the clocks", "[check]") {
    Agreement agreement;
    for (const std::string folder : {"library/crashes", "library/cells", "library/epoch/mutants",
                                     "library/kbengine/mutants"}) {
        for (const std::filesystem::path& file : scenarios::files_in(folder)) {
            agreement.add_bundled(file);
        }
    }
    for (const std::string file :
         {"findings/no-lease", "findings/late-write-wins", "library/mutants/source-not-a-haunt",
          "library/mutants/ghost-drops-calls", "library/mutants/delete-cell-with-deferred",
          "library/handoff/mutants/no-epochs", "library/handoff/workloads/alerts-hard"}) {
        agreement.add_bundled(scenarios::bundled(file + ".json"));
    }
    CHECK(agreement.clean > 50);
    CHECK(agreement.failing > 20);
    CHECK(agreement.open_clean.empty());
    CHECK(agreement.open_failing.empty());
    CHECK(agreement.missed.empty());
}

TEST_CASE("the split traces of generated runs raise no false alarm", "[check]") {
    Agreement agreement;
    for (const Protocol* protocol : scenarios::all_protocols()) {
        agreement.add_generated({.protocol = std::string(protocol->name)}, 1);
    }
    CHECK(agreement.clean >= 4);
}

TEST_CASE("the split traces of all bundled scenarios keep their verdicts", "[.long][check-all]") {
    Agreement agreement;
    for (const std::string folder : {"findings", "library"}) {
        for (const std::filesystem::path& file : scenarios::files_in(folder)) {
            agreement.add_bundled(file);
        }
    }
    agreement.print();
    CHECK(agreement.open_clean.empty());
    CHECK(agreement.open_failing == std::vector<std::string>{"rh-u12-logout", "save-from-backup"});
    CHECK(agreement.missed.empty());
}

TEST_CASE("the split traces of many generated runs raise no false alarm", "[.long][check-all]") {
    Agreement agreement;
    for (const Protocol* protocol : scenarios::all_protocols()) {
        for (const std::string profile : {"repaired", "stock"}) {
            agreement.add_generated({.protocol = std::string(protocol->name), .profile = profile},
                                    50);
        }
    }
    agreement.print();
}

}  // namespace
}  // namespace ghostsim::tests
