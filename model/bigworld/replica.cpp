#include <algorithm>

#include <ghostsim/model/bigworld/replica.hpp>
#include <ghostsim/sim/hash.hpp>

namespace ghostsim::bigworld {

Point Walk::next_from(Point position, Duration tick) const {
    return step_towards(position, target,
                        std::max<Distance>(1, speed / (std::chrono::seconds(1) / tick)));
}

std::vector<Property> first_properties(const EntitySpec& spec, Party owner) {
    std::vector<Property> properties;
    for (std::size_t index = 0; index < spec.properties.size(); ++index) {
        if (is_on_base(spec.properties[index].domain) == (owner == Party::base)) {
            properties.push_back({id_at<PropertyId>(index), spec.properties[index].value});
        }
    }
    return properties;
}

CellData first_cell_data(const EntitySpec& spec) {
    return {.space = spec.space,
            .position = spec.at,
            .is_volatile = spec.is_volatile,
            .properties = first_properties(spec, Party::cell),
            .counter = spec.offloads};
}

std::uint64_t digest_of(const Replica& replica) {
    sim::Digest digest;
    digest.add(replica.position.x);
    digest.add(replica.position.z);
    digest.add(replica.is_volatile ? 1 : 0);
    for (const Property& property : replica.properties) {
        digest.add(property.value);
    }
    for (const GhostController& controller : replica.controllers) {
        digest.add(controller.slot);
        digest.add(controller.state);
    }
    if (replica.vehicle != no_entity) {
        digest.add(index_of(replica.vehicle));
    }
    return digest.value() | 1U;
}

std::uint64_t digest_of(const Value& value) {
    return sim::hash_bytes(value) | 1U;
}

}  // namespace ghostsim::bigworld
