#include <cstddef>
#include <utility>
#include <vector>

#include <ghostsim/scenarios/report/replay.hpp>

namespace ghostsim::report {
namespace {

constexpr std::size_t milestones_max = 16;

bool is_milestone(Event event) {
    switch (event) {
        case Event::real_gain:
        case Event::real_lose:
        case Event::ghost_create:
        case Event::ghost_delete:
        case Event::base_route:
        case Event::script_error:
        case Event::cell_add:
        case Event::cell_retire:
        case Event::cell_delete:
        case Event::node_crash:
        case Event::node_start:
        case Event::node_pause:
        case Event::node_resume:
        case Event::lease_expire:
        case Event::death_declare:
        case Event::death_defer:
        case Event::base_leave:
        case Event::base_arrive:
        case Event::space_shutdown:
        case Event::server_shutdown:
            return true;
        default:
            return false;
    }
}

struct Recorder final : FactSink {
    void on(const Fact& fact) override {
        if (keeps_all) {
            traces::require_room_for_facts(all.size() + 1);
            all.push_back(with_own_text(fact));
        }
        const bool is_of_crowd = fact.entity != no_entity && index_of(fact.entity) >= listed_count;
        if (is_milestone(fact.event) && !is_of_crowd) {
            // One more than is shown, which tells whether any were left out.
            if (latest.size() > milestones_max) {
                latest.pop_front();
            }
            latest.push_back(with_own_text(fact));
        }
    }

    [[nodiscard]] Fact with_own_text(Fact fact) const {
        for (std::string_view* view : {&fact.name, &fact.route}) {
            const auto known = text->find(*view);
            *view = known != text->end() ? *known : *text->emplace(*view).first;
        }
        return fact;
    }

    std::shared_ptr<std::set<std::string, std::less<>>> text =
        std::make_shared<std::set<std::string, std::less<>>>();
    bool keeps_all = false;
    std::size_t listed_count = 0;
    std::vector<Fact> all;
    std::deque<Fact> latest;
};

Milestones milestones_since(Time start, std::deque<Fact> latest) {
    std::erase_if(latest, [start](const Fact& fact) { return fact.t < start; });
    const bool omits_earlier = latest.size() > milestones_max;
    if (omits_earlier) {
        latest.pop_front();
    }
    return {.facts = std::move(latest), .omits_earlier = omits_earlier};
}

/// A lapse that the scenario expects is what it is about, so that comes first.
std::vector<Violation> violations_to_draw(const scenarios::Scenario& scenario,
                                          const scenarios::Outcome& outcome) {
    std::vector<Violation> drawn;
    if (const auto& expected = scenario.expected_violation;
        expected && outcome.only_lapsed(*expected)) {
        drawn = outcome.lapses;
        std::erase_if(drawn, [&](const Violation& lapse) { return lapse.property != *expected; });
    }
    drawn.insert(drawn.end(), outcome.violations.begin(), outcome.violations.end());
    return drawn;
}

}  // namespace

Replay::Replay(const std::filesystem::path& file, const scenarios::Overrides& overrides, Keep keep)
    : file_(file.string()),
      scenario_(scenarios::load_scenario(file, overrides)),
      world_(scenarios::populated_world(scenario_)) {
    Recorder recorder;
    recorder.keeps_all = keep == Keep::whole_trace;
    recorder.listed_count = scenario_.world.entities.size();
    outcome_ =
        scenarios::run(scenario_, {.observer = &recorder, .shows_scenery = recorder.keeps_all});

    milestones_ = milestones_since(outcome_.start, std::move(recorder.latest));
    trace_.title = scenario_.name.empty() ? file.filename().string() : scenario_.name;
    trace_.names = world_.names;
    trace_.start = outcome_.start;
    trace_.setting = {.protocol = std::string(scenario_.protocol->name),
                      .is_stock = scenario_.profile == scenarios::Profile::stock,
                      .is_manual = world_.placement == Placement::manual};
    trace_.facts = std::move(recorder.all);
    trace_.text = recorder.text;
    trace_.violations = violations_to_draw(scenario_, outcome_);
}

}  // namespace ghostsim::report
