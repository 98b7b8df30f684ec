#include <algorithm>
#include <array>
#include <utility>

#include <ghostsim/properties/streaming.hpp>

namespace ghostsim::properties {
namespace {

// STR-4
constexpr std::ptrdiff_t slot_count = 4;

// STR-8
bool may_follow(std::string_view before, std::string_view after) {
    constexpr std::array order{phase::unloaded, phase::queued, phase::loading, phase::staged,
                               phase::resident};
    return after == phase::unloaded
               ? before != phase::unloaded
               : std::ranges::find(order, after) - std::ranges::find(order, before) == 1;
}

}  // namespace

Distance Streaming::distance_to(const Section& section, const std::optional<Spot>& spot) {
    if (!spot || spot->space != section.space) {
        return unbounded;
    }
    const Rect& box = section.box;
    return distance_between(spot->at, {std::clamp(spot->at.x, box.low.x, box.high.x),
                                       std::clamp(spot->at.z, box.low.z, box.high.z)});
}

bool Streaming::is_wanted_at(const Section& section, const std::optional<Spot>& spot) {
    return spot && (section.load_radius == 0 || distance_to(section, spot) <= section.load_radius);
}

std::uint64_t Streaming::missing_at(const std::optional<Spot>& spot, const Viewer& viewer,
                                    bool is_low_detail_only) const {
    for (const auto& [id, section] : sections_) {
        const auto held = viewer.phases.find(id);
        if ((held == viewer.phases.end() || held->second != phase::resident) &&
            (is_low_detail_only ? section.load_radius == 0 : is_wanted_at(section, spot))) {
            return id;
        }
    }
    return 0;
}

void Streaming::on(const Fact& fact, const Census& /*census*/, const Report& report) {
    switch (fact.event) {
        case Event::section_declare:
            sections_[fact.id] = {fact.space, fact.rect().value_or(Rect{}), fact.range, fact.state};
            break;
        case Event::client_login:
        case Event::client_logout:
            viewers_.erase(fact.entity);
            break;
        case Event::section_view:
            viewers_[fact.entity].client = fact.node;
            viewers_[fact.entity].eye = {fact.space, fact.at.value_or(Point{})};
            break;
        case Event::section_change:
            on_change(fact, report);
            break;
        case Event::rest:
        case Event::deadline:
            for (const auto& [id, viewer] : viewers_) {
                if (const std::uint64_t missing = missing_at(viewer.eye, viewer)) {
                    report.violation("never-loaded", {id, viewer.client, fact.t},
                                     "At {} the client of {} still lacks section {}, which is in "
                                     "its range.",
                                     fact.t, id, missing);
                }
            }
            break;
        default:
            on_preload(fact, report);
            break;
    }
}

void Streaming::check_load(const Fact& fact, const Viewer& viewer, const Report& report) const {
    const auto holds_slot = [](const auto& entry) {
        return entry.second == phase::loading || entry.second == phase::staged;
    };
    if (std::ranges::count_if(viewer.phases, holds_slot) > slot_count) {
        report.violation("too-many-loads", fact,
                         "The client of {} began to load section {} at {}, with four loads under "
                         "way already.",
                         fact.entity, fact.id, fact.t);
    } else if (const std::uint64_t missing = missing_at({}, viewer, true);
               missing != 0 && sections_.at(fact.id).load_radius != 0) {
        report.violation("detail-first", fact,
                         "The client of {} began to load the detailed section {} at {}, while the "
                         "coarse section {} was still missing.",
                         fact.entity, fact.id, fact.t, missing);
    }
}

void Streaming::on_change(const Fact& fact, const Report& report) {
    const auto declared = sections_.find(fact.id);
    if (declared == sections_.end()) {
        return;
    }
    const Section& section = declared->second;
    Viewer& viewer = viewers_[fact.entity];
    const std::string_view before =
        std::exchange(viewer.phases.try_emplace(fact.id, phase::unloaded).first->second, fact.name);
    const Distance distance = distance_to(section, viewer.eye);
    const bool is_pinned = is_wanted_at(section, viewer.entry);
    const auto complain = [&](std::string_view clause, std::string_view why) {
        report.violation(clause, fact,
                         "On the client of {}, section {} went from {} to {} at {}, {}.",
                         fact.entity, fact.id, before, fact.name, fact.t, why);
    };
    if (!may_follow(before, fact.name)) {
        complain("out-of-turn", "which is not the order of its phases");
    } else if (fact.name == phase::queued) {
        if (const auto limit = viewer.return_distances.extract(fact.id);
            limit && distance > limit.mapped() && !is_pinned) {
            complain("thrashing", "though the viewer had hardly come nearer since it was released");
        }
    } else if (fact.name == phase::loading) {
        check_load(fact, viewer, report);
    } else if (fact.name == phase::resident) {
        if (std::exchange(viewer.last_merge_frame.value, fact.version) == fact.version) {
            complain("too-many-merges", "though that frame had merged another");
        } else if (fact.state != section.references) {
            complain("wrong-reference", "with a reference that names the wrong entity");
        }
    } else if (fact.name == phase::unloaded) {
        viewer.phases.erase(fact.id);
        viewer.return_distances[fact.id] = distance - fact.range;
        if (is_pinned || section.load_radius == 0) {
            complain("unpinned", "though it was still needed");
        }
    }
}

void Streaming::on_preload(const Fact& fact, const Report& report) {
    if (fact.event == Event::preload_begin) {
        viewers_[fact.entity].entry = {fact.space, fact.at.value_or(Point{})};
    } else if (fact.event == Event::preload_end) {
        viewers_[fact.entity].entry.reset();
    } else if (fact.event == Event::preload_done) {
        const Viewer& viewer = viewers_[fact.entity];
        last_done_[fact.entity] = std::max(last_done_[fact.entity], fact.id);
        if (const std::uint64_t missing = missing_at(viewer.entry, viewer)) {
            report.violation("done-early", fact,
                             "The client of {} reported its preload done at {}, but section {} "
                             "was not resident.",
                             fact.entity, fact.t, missing);
        }
    } else if (fact.id > last_done_[fact.entity]) {
        report.violation("done-for-another", fact,
                         "{} took the preload of {} for done at {}, but the client had only "
                         "finished that of an earlier attempt.",
                         fact.node, fact.entity, fact.t);
    }
}

}  // namespace ghostsim::properties
