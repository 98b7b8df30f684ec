#include <algorithm>
#include <utility>

#include <ghostsim/properties/report.hpp>

namespace ghostsim::properties {

std::vector<Violation>* Report::list_with_room_for(std::string_view clause, EntityId entity) const {
    const auto waiver = std::ranges::find_if(docket_->waivers, [&](const Waiver& candidate) {
        return candidate.property == property_ &&
               (candidate.clause.empty() || candidate.clause == clause);
    });
    const bool is_waived = waiver != docket_->waivers.end();
    if (is_waived && !waiver->is_reported) {
        return nullptr;
    }
    std::vector<Violation>& list = is_waived ? docket_->lapses : docket_->violations;
    std::size_t filed = 0;
    for (const Violation& earlier : list) {
        if (earlier.property != property_) {
            continue;
        }
        if (earlier.entity == entity) {
            return nullptr;
        }
        ++filed;
    }
    return filed < docket_->per_property_max ? &list : nullptr;
}

void Report::file(std::vector<Violation>& list, std::string_view clause, const Subject& subject,
                  std::string message) const {
    list.push_back({.property = std::string(property_),
                    .clause = clause,
                    .entity = subject.entity,
                    .node = subject.node,
                    .t = subject.t,
                    .message = std::move(message)});
}

std::string Report::word(EntityId entity) const {
    return entity == no_entity ? "an unnamed entity" : docket_->names->of(entity);
}

std::string Report::word(NodeId node) const {
    return node == no_node ? "an unnamed node" : docket_->names->of(node);
}

std::string Report::word(SpaceId space) const {
    return space == no_space ? "an unnamed space" : docket_->names->of(space);
}

std::string Report::word(Time time) {
    return sim::format_time(time);
}

std::string Report::word(std::string_view text) {
    return std::string(text);
}

std::string Report::word(std::int64_t number) {
    return std::to_string(number);
}

std::string Report::word(std::uint64_t number) {
    return std::to_string(number);
}

}  // namespace ghostsim::properties
