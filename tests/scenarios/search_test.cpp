#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include <ghostsim/scenarios/campaign.hpp>
#include <ghostsim/scenarios/campaign/mutant_survey.hpp>
#include <ghostsim/scenarios/campaign/strategy_names.hpp>
#include <ghostsim/scenarios/fuzz/corpus.hpp>
#include <ghostsim/scenarios/report/survey_report.hpp>
#include <ghostsim/tests/scenarios/mutant_sets.hpp>
#include <ghostsim/tests/support/catch.hpp>

namespace ghostsim::scenarios {
namespace {

std::vector<std::string> steps_of(const Scenario& scenario) {
    std::vector<std::string> steps;
    steps.reserve(scenario.steps.size());
    for (const Step& step : scenario.steps) {
        steps.push_back(format_step(step, scenario));
    }
    return steps;
}

TEST_CASE("a fork follows its run up to a step, and then goes its own way") {
    const Generator generator({}, std::nullopt);
    const Manner manner = GENERATE(Manner::uniform, Manner::swarm, Manner::prioritised);
    const std::vector<std::string> whole = steps_of(generator.generate({manner, 7}).scenario);
    const auto half = static_cast<std::uint32_t>(whole.size() / 2);
    const std::vector<std::string> forked =
        steps_of(generator.generate({manner, 7, {{half, 1, true}}}).scenario);

    const auto shared = std::ranges::mismatch(whole, forked).in1 - whole.begin();
    CHECK(half >= 5);
    CHECK(shared >= half);
    CHECK(shared < std::ssize(whole));
}

TEST_CASE("a mutant changes no run in which its rule plays no part") {
    const Generator plain({}, std::nullopt);
    const Generator mutated({.mutants = {"FIX-4", "FIX-24"}}, std::nullopt);
    Search plain_search(plain, SearchStrategy::mix, 1);
    Search mutated_search(mutated, SearchStrategy::mix, 1);
    for (std::uint64_t number = 0; number < 5; ++number) {
        CHECK(steps_of(plain_search.take(number).scenario) ==
              steps_of(mutated_search.take(number).scenario));
    }
}

TEST_CASE("the corpus sends runs to the rarest state, by the shortest way") {
    Corpus corpus;
    sim::Random random(1);
    CHECK_FALSE(corpus.mutate(random));
    const Sighting common{Aspect::buffers, 1, 10};
    for (int count = 0; count < 1000; ++count) {
        corpus.learn({.seed = 100}, {&common, 1});
    }
    const Sighting late{Aspect::buffers, 2, 300};
    const Sighting early{Aspect::buffers, 2, 200};
    corpus.learn({.seed = 200}, {&late, 1});
    corpus.learn({.seed = 300}, {&early, 1});
    corpus.learn({.seed = 400}, {&late, 1});

    std::multiset<std::uint64_t> parents;
    for (int count = 0; count < 300; ++count) {
        if (const std::optional<Recipe> recipe = corpus.mutate(random)) {
            parents.insert(recipe->seed);
            REQUIRE(recipe->forks.size() == 1);
            CHECK(recipe->forks.front().step <= early.step);
        }
    }
    CHECK(parents.size() > 50);
    CHECK(parents.count(300) >= parents.size() - 2);
}

TEST_CASE("each strategy makes its own runs, on any number of threads", "[.thorough]") {
    std::set<std::uint64_t> digests;
    for (const SearchStrategy strategy : strategies_named(std::vector<std::string>{"all"})) {
        CAPTURE(name_of(strategy));
        CampaignOptions options{.overrides = {.seed = 3}, .strategy = strategy, .runs = 200};
        const CampaignResult alone = run_campaign(options);
        options.jobs = 4;
        CHECK(run_campaign(options).digest == alone.digest);
        CHECK(alone.failed_runs == 0);
        digests.insert(alone.digest);
    }
    CHECK(digests.size() == strategy_names.size());
}

/// Returns how many were hunted.
std::size_t check_median_runs(const std::vector<std::string>& mutants, std::uint64_t runs,
                              std::uint64_t seeds = 3) {
    const Survey survey = survey_mutants({.overrides = {.mutants = mutants},
                                          .seeds = seeds,
                                          .runs = runs,
                                          .shrunk_seeds = 0,
                                          .jobs = 2});
    for (const MutantRecord& mutant : survey.mutants) {
        CAPTURE(mutant.rule->id);
        CHECK(report::fate_of(mutant) == report::Fate::caught);
        CHECK(report::median_runs(mutant.hunts.front()));
    }
    return survey.mutants.size();
}

TEST_CASE("each guard of a move is caught in a median of 1,000 runs", "[.long]") {
    // AOI-8's median is so near the bound that three seeds can fall on either side.
    std::vector<std::string> guards = tests::guards_of_moves();
    std::erase(guards, "AOI-8");
    CHECK(check_median_runs(guards, 1000) + check_median_runs({"AOI-8"}, 1000, 11) >= 61);
}

TEST_CASE("each guard and repair of the cluster is caught in a median of 10,000 runs", "[.long]") {
    CHECK(check_median_runs(tests::guards_of_the_cluster(), 10'000) >= 24);
    CHECK(check_median_runs(tests::mutants_between("FIX-34", "FIX-57"), 10'000) == 24);
}

TEST_CASE("a hunt that ran out counts as longer than any other") {
    const Hunt quick{.end = Hunt::End::caught, .runs = 2};
    const Hunt slow{.end = Hunt::End::caught, .runs = 50};
    const Hunt vain{.end = Hunt::End::out_of_runs, .runs = 60};
    CHECK(report::median_runs(std::vector{vain, quick, slow}) == 50);
    CHECK_FALSE(report::median_runs(std::vector{vain, quick, vain}));
}

}  // namespace
}  // namespace ghostsim::scenarios
