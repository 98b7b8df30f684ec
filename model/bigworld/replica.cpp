#include <algorithm>

#include <ghostsim/model/bigworld/replica.hpp>
#include <ghostsim/sim/hash.hpp>

namespace ghostsim::bigworld {

Point Walk::next_from(Point position, Duration tick) const {
    const std::int64_t ticks_per_second = sim::periods_in(std::chrono::seconds(1), tick);
    return step_towards(position, target, std::max<Distance>(1, speed / ticks_per_second));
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

std::uint64_t digest_of(const CellData& data) {
    sim::Digest digest;
    digest.add(digest_of(Replica{.position = data.position,
                                 .is_volatile = data.is_volatile,
                                 .properties = data.properties,
                                 .controllers = data.ghost_controllers}));
    digest.add(digest_of(data.controllers));
    return digest.value() | 1U;
}

std::uint64_t digest_of(const RealControllers& controllers) {
    sim::Digest digest;
    digest.add(controllers.last_id);
    for (const ScriptTimer& timer : controllers.timers) {
        digest.add(timer.id);
        digest.add(timer.due);
        digest.add(timer.interval);
    }
    if (const std::optional<Walk>& walk = controllers.walk) {
        digest.add(walk->target.x);
        digest.add(walk->target.z);
        digest.add(walk->speed);
    }
    return digest.value();
}

}  // namespace ghostsim::bigworld
