#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <set>
#include <string>
#include <vector>

#include <unistd.h>

#include <ghostsim/model/input_error.hpp>
#include <ghostsim/scenarios/campaign.hpp>
#include <ghostsim/scenarios/cause.hpp>
#include <ghostsim/scenarios/protocols.hpp>
#include <ghostsim/tests/scenarios/bundled.hpp>

namespace ghostsim::scenarios {
namespace {

class KnownFile {
public:
    explicit KnownFile(const std::string& text) { std::ofstream(path) << text; }
    KnownFile(const KnownFile&) = delete;
    KnownFile& operator=(const KnownFile&) = delete;
    ~KnownFile() { std::filesystem::remove(path); }

    [[nodiscard]] KnownFindings load() const {
        KnownFindings known;
        load_known(path, *all_protocols().front(), known);
        return known;
    }

    std::filesystem::path path =
        std::filesystem::temp_directory_path() / ("ghostsim-known-" + std::to_string(getpid()));
};

Switches switches_of(const std::vector<std::string>& ids) {
    return parse_scenario("{}", "nothing", {.mutants = ids}).mutants;
}

std::set<std::string> causes_in(const CampaignResult& result) {
    std::set<std::string> causes;
    for (const Failure& failure : result.failures) {
        for (const std::string_view id : ids_in(failure.cause.value(), *result.protocol)) {
            causes.emplace(id);
        }
    }
    return causes;
}

TEST_CASE("a list of known findings reads back as it was written") {
    const KnownFindings known{switches_of({"FIX-2", "MUT-4"}),
                              {"progress/no-rest", R"(call-once/a "quoted" // clause)"}};
    const KnownFindings read = KnownFile(format_known(known, *all_protocols().front())).load();
    CHECK(read.causes == known.causes);
    CHECK(read.symptoms == known.symptoms);
    CHECK(KnownFile(format_known({}, *all_protocols().front())).load().causes.none());
    CHECK(KnownFile("\xef\xbb\xbf{\r\n\"causes\": [\"fix-2\"]}\r\n").load().causes ==
          switches_of({"FIX-2"}));
}

TEST_CASE("a bad list of known findings is refused, with the cause") {
    const auto [text, reason] = GENERATE(std::pair(R"({"causes": ["FIX-99"]})", "FIX-99"),
                                         std::pair(R"({"cuases": []})", "did you mean"),
                                         std::pair(R"({"symptoms": ["progress"]})", "a symptom"),
                                         std::pair(R"({"symptoms": ["progres/x"]})", "progres"),
                                         std::pair(R"({"format": 2, "new": 1})", "newer"),
                                         std::pair("[]", "a list of known findings"));
    CAPTURE(text);
    std::string message;
    try {
        static_cast<void>(KnownFile(text).load());
    } catch (const InputError& error) {
        message = error.what();
    }
    CHECK(tests::contains(message, reason));
}

TEST_CASE("the bundled list knows every repair, and nothing else") {
    KnownFindings known;
    load_known(bundled("findings/known.jsonc"), *all_protocols().front(), known);
    CHECK(known.causes == switched_off_in(parse_scenario(R"({"profile": "stock"})", "stock")));
    CHECK(known.symptoms.empty());
}

TEST_CASE("one rule of each cause is enough to know it, and a symptom where there is no cause") {
    CampaignResult result;
    result.failures = {{switches_of({"FIX-1", "FIX-2"})},
                       {switches_of({"FIX-2"})},
                       {switches_of({"FIX-5", "FIX-6"})},
                       {Switches(), {"progress/no-rest"}},
                       {std::nullopt, {"call-once/ran-twice"}}};
    const KnownFindings known = known_after(result);
    CHECK(known.causes == switches_of({"FIX-2", "FIX-5"}));
    CHECK(known.symptoms == std::set<std::string>{"progress/no-rest"});
}

TEST_CASE("the samples that are kept do not depend on the order of the runs") {
    const auto kept_of = [](const std::vector<std::uint64_t>& runs) {
        Samples samples;
        for (const std::uint64_t number : runs) {
            samples.add("a/b", {{number % 3, number}, number});
        }
        CHECK(samples.symptoms().at("a/b").run_count == runs.size());
        std::vector<std::uint64_t> kept;
        for (const Sample& sample : samples.symptoms().at("a/b").samples) {
            kept.push_back(sample.run);
        }
        return kept;
    };
    const std::vector<std::uint64_t> best{0, 3, 6, 1, 4, 7};
    CHECK(kept_of({0, 1, 2, 3, 4, 5, 6, 7, 8}) == best);
    CHECK(kept_of({8, 7, 6, 5, 4, 3, 2, 1, 0}) == best);
}

TEST_CASE("a listed symptom is known, although no rule is named") {
    const KnownFile file(R"({"symptoms": ["single-real/two-reals"]})");
    const CampaignResult result = run_campaign(
        {.overrides = {.seed = 1, .mutants = {"MUT-19"}}, .runs = 1, .known_files = {file.path}});
    CHECK(result.known_runs > 0);
    CHECK(result.failed_runs == 0);
}

TEST_CASE("a campaign goes on after a failure, and tells the causes apart", "[.thorough]") {
    CampaignOptions options{.overrides = {.seed = 1, .mutants = {"FIX-7", "FIX-10", "MUT-27"}},
                            .runs = 300};
    const CampaignResult result = run_campaign(options);
    CHECK(result.runs == 300);
    CHECK(result.failed_runs > result.failures.size());
    // Both stop a CellApp, so the property alone would make them one.
    CHECK(causes_in(result) == std::set<std::string>{"FIX-7", "FIX-10"});

    options.jobs = 3;
    const CampaignResult threaded = run_campaign(options);
    REQUIRE(threaded.failures.size() == result.failures.size());
    for (std::size_t index = 0; index < result.failures.size(); ++index) {
        const Scenario& scenario = result.failures[index].scenario;
        CHECK(format_scenario(threaded.failures[index].scenario) == format_scenario(scenario));
        CHECK(scenario.mutants.count() == 3);
        CHECK(run(with_rules_on(scenario, result.failures[index].cause.value())).passed);
    }

    const KnownFile file(R"({"causes": ["FIX-7"]})");
    options.known_files = {file.path};
    const CampaignResult rest = run_campaign(options);
    CHECK(rest.known_runs > 0);
    CHECK(causes_in(rest) == std::set<std::string>{"FIX-10"});
}

TEST_CASE("stock gives a reproducer for QUIRK-1 and one for QUIRK-2", "[.long]") {
    const CampaignResult result =
        run_campaign({.overrides = {.seed = 1, .profile = "stock"}, .runs = 40, .jobs = 2});
    std::set<bool> teleports;
    for (const Failure& failure : result.failures) {
        CHECK(failure.scenario.profile == Profile::stock);
        if (failure.cause == switches_of({"FIX-1"})) {
            teleports.insert(tests::contains(format_scenario(failure.scenario), R"("teleport":)"));
        }
    }
    CHECK(teleports.size() == 2);
}

}  // namespace
}  // namespace ghostsim::scenarios
