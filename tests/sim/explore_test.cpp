#include <algorithm>
#include <stdexcept>

#include <ghostsim/sim/explore.hpp>
#include <ghostsim/tests/sim/two_phase_commit.hpp>
#include <ghostsim/tests/support/catch.hpp>
#include <ghostsim/tools/peers/two_phase_commit.hpp>

namespace ghostsim::sim {
namespace {

using End = Exploration::End;
using toy::TwoPhaseCommit;

/// Counts up for ever, or throws at a limit.
class Counter final : public Explorable {
public:
    explicit Counter(std::uint64_t limit = UINT64_MAX) : limit_(limit) {}

    [[nodiscard]] std::unique_ptr<Explorable> clone() const override {
        return std::make_unique<Counter>(*this);
    }
    void serialise(Writer& writer) const override { writer(count_); }
    Standing examine(std::vector<Choice>& choices) const override {
        choices.push_back({});
        return Standing::busy;
    }
    Effect apply(Choice /*choice*/) override {
        if (++count_ == limit_) {
            throw std::overflow_error("too far");
        }
        return Effect::taken;
    }

private:
    std::uint64_t limit_;
    std::uint64_t count_ = 0;
};

TEST_CASE("two-phase commit has the known number of states, however it is searched") {
    const auto [manager_count, state_count] = GENERATE(std::pair(3U, 288U), std::pair(5U, 8832U));
    const bool receiving_is_action = GENERATE(true, false);
    const TwoPhaseCommit start({.manager_count = manager_count,
                                .receiving_is_action = receiving_is_action,
                                .is_assignable = GENERATE(true, false)});

    const Exploration alone = explore(start);
    CHECK(alone.end == End::exhausted);
    CHECK(alone.counts.states == state_count);
    // Each manager that aborts never prepared, or was not heard, or was. All that commit were
    // heard.
    CHECK(alone.counts.states_at_rest == (manager_count == 3 ? 27U : 243U) + 1);

    const Exploration shared = explore(start, {.jobs = 3});
    CHECK(shared.counts.states == state_count);
    CHECK(shared.counts.transitions == alone.counts.transitions);
    CHECK(shared.counts.layers_done == alone.counts.layers_done);
}

TEST_CASE("a counterexample has the fewest actions, and replays") {
    const bool receiving_is_action = GENERATE(true, false);
    const TwoPhaseCommit start(
        {.manager_count = 5, .quorum = 4, .receiving_is_action = receiving_is_action});
    const Exploration found = explore(start, {.jobs = GENERATE(1U, 3U)});
    REQUIRE(found.end == End::violated);

    // Four prepare, the fifth gives up and the coordinator commits. Five messages are received.
    const std::int64_t fewest = receiving_is_action ? 11 : 6;
    CHECK(std::ranges::count_if(found.path, &Choice::is_action) == fewest);
    CHECK(found.counts.layers_done == fewest);
    TwoPhaseCommit replay = start;
    for (std::size_t index = 0; index < found.path.size(); ++index) {
        CHECK((replay.apply(found.path[index]) == Explorable::Effect::violated) ==
              (index + 1 == found.path.size()));
    }
}

TEST_CASE("the benchmark's two-phase commit has them too, in one layer that threads share") {
    const auto [manager_count, state_count] = GENERATE(std::pair(3U, 288U), std::pair(5U, 8832U));
    const peers::TwoPhaseCommit start(manager_count);
    const Exploration alone = explore(start);
    CHECK(alone.end == End::exhausted);
    CHECK(alone.counts.states == state_count);

    const Exploration shared = explore(start, {.jobs = 4});
    CHECK(shared.counts.states == state_count);
    CHECK(shared.counts.transitions == alone.counts.transitions);
}

TEST_CASE("a counterexample and its counts do not depend on the number of threads") {
    const TwoPhaseCommit start(
        {.manager_count = 5, .quorum = 4, .receiving_is_action = GENERATE(true, false)});
    const Exploration alone = explore(start);
    const Exploration shared = explore(start, {.jobs = GENERATE(2U, 5U)});
    REQUIRE(shared.end == End::violated);
    CHECK(std::ranges::equal(shared.path, alone.path, {}, &Choice::code, &Choice::code));
    CHECK(shared.counts.states == alone.counts.states);
    CHECK(shared.counts.transitions == alone.counts.transitions);
}

TEST_CASE("threads that wait for work end when the search is cut short") {
    CHECK(explore(Counter(), {.jobs = 3, .bytes = 400'000}).end == End::out_of_memory);
    CHECK(explore(Counter(), {.jobs = 3, .on_progress = [](const auto&) { return false; }}).end ==
          End::stopped);
    CHECK_THROWS_AS(explore(Counter(1000), {.jobs = 3}), std::overflow_error);
}

TEST_CASE("a search that is cut short says why") {
    const Exploration full = explore(Counter(), {.bytes = 200'000});
    CHECK(full.end == End::out_of_memory);
    CHECK(full.counts.bytes < 400'000);
    CHECK(full.counts.layers_done == 0);

    const Exploration stopped =
        explore(Counter(), {.on_progress = [](const auto&) { return false; }});
    CHECK(stopped.end == End::stopped);

    CHECK_THROWS_AS(explore(Counter(1000)), std::overflow_error);
}

TEST_CASE("the odds of a collision follow the birthday bound") {
    CHECK(ExploreCounts{.states = 1}.collision_odds() == 0);
    const double odds = ExploreCounts{.states = std::uint64_t{1} << 32U}.collision_odds();
    CHECK(odds > 0.393);
    CHECK(odds < 0.394);
}

}  // namespace
}  // namespace ghostsim::sim
