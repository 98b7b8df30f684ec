#include <utility>

#include <ghostsim/properties/report.hpp>

namespace ghostsim::properties {

bool Report::has_room_for(EntityId entity) const {
    std::size_t filed = 0;
    for (const Violation& earlier : *violations_) {
        if (earlier.property != property_) {
            continue;
        }
        if (earlier.entity == entity) {
            return false;
        }
        ++filed;
    }
    return filed < violations_per_property_max;
}

void Report::file(std::string_view clause, const Subject& subject, std::string message) const {
    violations_->push_back({.property = std::string(property_),
                            .clause = clause,
                            .entity = subject.entity,
                            .node = subject.node,
                            .t = subject.t,
                            .message = std::move(message)});
}

std::string Report::word(EntityId entity) const {
    return entity == no_entity ? "an unnamed entity" : names_->of(entity);
}

std::string Report::word(NodeId node) const {
    return node == no_node ? "an unnamed node" : names_->of(node);
}

std::string Report::word(SpaceId space) const {
    return space == no_space ? "an unnamed space" : names_->of(space);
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
