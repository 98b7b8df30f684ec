#include <ghostsim/model/bigworld/replica.hpp>
#include <ghostsim/sim/hash.hpp>

namespace ghostsim::bigworld {

CellData first_cell_data(const EntitySpec& spec) {
    CellData data{.space = spec.space,
                  .position = spec.at,
                  .is_volatile = spec.is_volatile,
                  .counter = spec.offloads};
    for (std::size_t index = 0; index < spec.properties.size(); ++index) {
        if (!is_on_base(spec.properties[index].domain)) {
            data.properties.push_back({id_at<PropertyId>(index), spec.properties[index].value});
        }
    }
    return data;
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
    return digest.value() | 1U;
}

}  // namespace ghostsim::bigworld
