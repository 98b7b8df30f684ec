#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include <ghostsim/model/fact.hpp>
#include <ghostsim/model/violation.hpp>

namespace ghostsim::scenarios {

/// Gives each violation the last few facts about its entity, or else about its node, as a second
/// run of the same scenario goes by. So a run that passes keeps no facts at all.
///
/// A stall resends and forwards for minutes, which would push out the facts that explain it. So
/// resends are left out, and a forwarded message shows once for each hop that it takes.
class RecentFacts final : public FactSink {
public:
    /// A run goes on after a lapse, whose facts must end at its own time.
    enum class Until : std::uint8_t { end_of_run, its_time };

    RecentFacts(std::vector<Violation>& violations, const Names& names,
                Until until = Until::end_of_run)
        : violations_(&violations), names_(&names), until_(until), hops_(violations.size()) {}

    void on(const Fact& fact) override;

private:
    struct Hop {
        sim::Link link;
        std::string_view message;
        /// A forward or a discard.
        Event event = Event::forward;

        friend bool operator==(const Hop&, const Hop&) = default;
    };

    static bool is_repetition(const Fact& fact, std::vector<Hop>& hops);

    std::vector<Violation>* violations_;
    const Names* names_;
    Until until_;
    /// For each violation, the hops since anything else happened.
    std::vector<std::vector<Hop>> hops_;
};

}  // namespace ghostsim::scenarios
