#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include <ghostsim/sim/agenda.hpp>
#include <ghostsim/sim/random.hpp>
#include <ghostsim/tests/support/property.hpp>

namespace ghostsim::sim {
namespace {

/// Does everything to an agenda and to an ordered map, and demands the same of both.
class CheckedAgenda {
public:
    [[nodiscard]] std::size_t size() const { return expected_.size(); }
    [[nodiscard]] Time now() const { return now_; }

    void add(Time due, std::uint64_t rank) {
        const std::uint64_t order = rank << Appointment::serial_bits | ++serial_;
        agenda_.add({due, order, serial_});
        expected_.emplace(std::pair(due, order), serial_);
    }

    void advance(Time limit) {
        const std::optional<Appointment> next = agenda_.advance(limit);
        const auto first = expected_.begin();
        const bool is_due = first != expected_.end() && first->first.first <= limit;
        now_ = is_due ? first->first.first : std::max(now_, limit);
        if (next.has_value() != is_due || agenda_.now() != now_ ||
            (is_due && next->subject != first->second)) {
            RC_FAIL("The agenda and the map disagree.");
        }
        if (is_due) {
            expected_.erase(first);
        }
    }

    void go_on_with_a_copy() {
        const Agenda copy = agenda_;
        agenda_ = copy;
    }

private:
    Agenda agenda_;
    std::map<std::pair<Time, std::uint64_t>, std::uint32_t> expected_;
    Time now_{};
    std::uint32_t serial_ = 0;
};

/// Each phase has its own crowd and pace, from ties to minutes, which makes the wheel change shape.
void run_phase(CheckedAgenda& agenda, Random& random) {
    const auto any_reach = [&] { return Duration{std::int64_t{1} << random.below(29)}; };
    const std::size_t crowd = std::size_t{1} << random.below(10);
    const Duration reach = any_reach();
    const Duration grain = random.happens(percent(25)) ? reach / 3 + Duration{1} : Duration{1};
    for (int round = 0; round < 1000; ++round) {
        while (agenda.size() < crowd && random.happens(percent(90))) {
            const Duration wait =
                random.between({}, random.happens(percent(5)) ? any_reach() : reach);
            agenda.add(std::max(agenda.now(), (agenda.now() + wait) / grain * grain),
                       random.below(4));
        }
        const bool is_limited = agenda.size() == 0 || random.happens(percent(20));
        agenda.advance(is_limited ? agenda.now() + random.between(Duration{-1}, reach / 16)
                                  : Time::max());
    }
}

TEST_CASE("an agenda gives its appointments in the order of a plain sorted map") {
    tests::check_property("at any pace and size", [](std::uint64_t seed) {
        Random random(seed);
        CheckedAgenda agenda;
        for (int phase = 0; phase < 5; ++phase) {
            run_phase(agenda, random);
            if (random.happens(percent(25))) {
                agenda.go_on_with_a_copy();
            }
        }
        while (agenda.size() > 0) {
            agenda.advance(Time::max());
        }
        agenda.advance(Time::max());
    });
}

}  // namespace
}  // namespace ghostsim::sim
