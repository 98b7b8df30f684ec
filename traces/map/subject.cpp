#include <algorithm>
#include <tuple>

#include <fmt/format.h>

#include <ghostsim/model/input_error.hpp>
#include <ghostsim/traces/map/subject.hpp>
#include <ghostsim/traces/selection.hpp>

namespace ghostsim::traces::map {
namespace {

using sim::format_time;

/// A text map tells them apart by one digit.
constexpr std::size_t featured_max = 9;
constexpr std::size_t featured_in_crowd = 4;
constexpr std::size_t spaces_max = 4;
constexpr std::size_t violations_max = 3;

void add_remark(std::string& text, std::string_view remark) {
    text += fmt::format("{}{}", text.empty() || remark.empty() ? "" : " ", remark);
}

/// The moments up to the one that the map shows. Says in the caption which that is.
std::vector<Moment> moments_shown(const Selection& selection, const RenderOptions& options,
                                  std::string& caption) {
    std::vector<Moment> moments = selection.moments;
    const Time end = moments.empty() ? Time() : std::ranges::max(moments, {}, &Moment::t).t();
    const auto violation = std::ranges::find_if(moments, [](const Moment& moment) {
        return moment.violation != nullptr && moment.is_drawn;
    });
    if (!options.at && violation != moments.end()) {
        caption = fmt::format("At {}, the first violation.", format_time(violation->t()));
        // Under clocks that differ, its place in the order counts and not its time.
        moments.erase(std::ranges::find(violation, moments.end(), nullptr, &Moment::violation),
                      moments.end());
        return moments;
    }
    const Time at = options.at.value_or(std::min(end, options.until.value_or(end)));
    caption = fmt::format("At {}", format_time(at));
    if (at > end) {
        caption += fmt::format(", after the trace's end at {}", format_time(end));
    }
    caption += at == end ? ", the end of the trace." : ".";
    const auto is_later = [at](const Moment& moment) { return moment.t() > at; };
    if (const auto next = std::ranges::find_if(
            moments,
            [&](const Moment& moment) { return moment.violation != nullptr && is_later(moment); });
        next != moments.end()) {
        add_remark(caption, fmt::format("A violation follows at {}.", format_time(next->t())));
    }
    std::erase_if(moments, is_later);
    return moments;
}

void build_scene(Subject& subject, const Selection& selection, const std::vector<Moment>& moments) {
    SceneBuilder builder(selection.trace->names.spaces.size() == 1 ? SpaceId{0} : no_space);
    bool has_begun = false;
    for (const Moment& moment : moments) {
        if (moment.is_drawn && !std::exchange(has_begun, true)) {
            builder.forget_paths();
        }
        if (moment.fact != nullptr && selection.is_about_chosen(*moment.fact)) {
            builder.read(*moment.fact);
        } else if (moment.violation != nullptr && moment.is_drawn) {
            subject.violations.push_back(moment.violation);
        }
    }
    subject.scene = builder.scene();
}

bool has_trouble(const Entity& entity) {
    return entity.reals.size() > 1 || (entity.reals.empty() && !entity.flight);
}

/// A crowd is numbered, and a scenario is about those with names of their own.
bool is_numbered(std::string_view name) {
    return !name.empty() && name.back() >= '0' && name.back() <= '9';
}

void choose_entities(Subject& subject, bool are_chosen) {
    std::vector<EntityId>& featured = subject.featured;
    for (const auto& [id, entity] : subject.scene.entities) {
        if (!entity.reals.empty() || !entity.ghosts.empty() || entity.flight ||
            entity.lost_with != no_node || are_chosen || subject.is_violating(id)) {
            featured.push_back(id);
        }
    }
    std::ranges::stable_sort(featured, std::greater(), [&](EntityId id) {
        const Entity& entity = subject.scene.entities.at(id);
        return std::tuple(subject.is_violating(id), has_trouble(entity),
                          !is_numbered(subject.trace->names.of(id)), entity.flight.has_value(),
                          entity.handoff_count);
    });
    if (const std::size_t count = featured.size(); count > featured_max) {
        featured.resize(are_chosen ? featured_max : featured_in_crowd);
        add_remark(subject.cut,
                   fmt::format("Only {} of {} entities are named; choose with --entity.",
                               featured.size(), count));
    }
}

void choose_spaces(Subject& subject) {
    std::vector<SpaceId>& spaces = subject.spaces;
    std::set<SpaceId> known;
    const auto add = [&](SpaceId space) {
        if (known.insert(space).second) {
            spaces.push_back(space);
        }
    };
    const auto add_those_of = [&](const Entity& entity) {
        for (const auto* copies : {&entity.reals, &entity.ghosts}) {
            for (const auto& [node, copy] : *copies) {
                add(copy.space);
            }
        }
        if (entity.latest.at) {
            add(entity.latest.space);
        }
    };
    for (const EntityId id : subject.featured) {
        add_those_of(subject.scene.entities.at(id));
    }
    for (const auto& [place, cell] : subject.scene.cells) {
        add(place.first);
    }
    for (const auto& [id, entity] : subject.scene.entities) {
        if (!entity.reals.empty()) {
            add_those_of(entity);
        }
    }
    if (spaces.size() > spaces_max) {
        add_remark(subject.cut,
                   fmt::format("Only {} of {} spaces are drawn; --entity puts its own first.",
                               spaces_max, spaces.size()));
        spaces.resize(spaces_max);
    }
    std::ranges::sort(spaces);
}

std::string_view what_is_missing(const Subject& subject) {
    if (subject.spaces.empty()) {
        return "There is no cell, real or ghost to draw.";
    }
    const std::vector<Fact>& facts = subject.trace->facts;
    if (std::ranges::find(facts, Event::cell_area, &Fact::event) == facts.end()) {
        return "The trace has no cell.area facts, so each CellApp is a plain box.";
    }
    return "";
}

}  // namespace

bool Subject::is_violating(EntityId entity) const {
    return std::ranges::find(violations, entity, &Violation::entity) != violations.end();
}

bool Subject::is_violating(NodeId node) const {
    return std::ranges::find(violations, node, &Violation::node) != violations.end();
}

Subject subject_of(const Trace& trace, const RenderOptions& options) {
    if (options.at && options.until) {
        throw InputError("--at and --until both say which moment the map shows; give one");
    }
    if (options.at && options.from && *options.from > *options.at) {
        throw InputError(fmt::format("--from {} is later than --at {}", format_time(*options.from),
                                     format_time(*options.at)));
    }
    const Selection selection = select(trace, options);
    Subject subject{.trace = &trace};
    build_scene(subject, selection, moments_shown(selection, options, subject.caption));
    choose_entities(subject, !selection.entities.empty());
    choose_spaces(subject);
    if (subject.violations.size() > violations_max) {
        add_remark(subject.cut,
                   fmt::format("Only {} of {} violations are told; choose with --entity.",
                               violations_max, subject.violations.size()));
        subject.violations.resize(violations_max);
    }
    add_remark(subject.caption,
               subject.scene.is_server_stopping ? "The server has begun to shut down." : "");
    add_remark(subject.caption, selection.caption);
    add_remark(subject.caption, what_is_missing(subject));
    return subject;
}

}  // namespace ghostsim::traces::map
