#include <algorithm>

#include <ghostsim/scenarios/pattern.hpp>

namespace ghostsim::scenarios {
namespace {

template <class Wanted, class Actual>
bool allows(const std::optional<Wanted>& wanted, const Actual& actual) {
    return !wanted || *wanted == actual;
}

}  // namespace

bool Pattern::matches(const Fact& fact) const {
    if (!allows(event, fact.event) || !allows(node, fact.node) || !allows(entity, fact.entity) ||
        !allows(space, fact.space) || !allows(id, fact.id) || !allows(version, fact.version) ||
        !allows(t, fact.t)) {
        return false;
    }
    const EventInfo& info = info_of(fact.event);
    return (!peer || (peer->key == info.peer_key && peer->value == fact.peer)) &&
           (!name || (name->key == info.name_key && name->value == fact.name)) &&
           (!route || (route->key == info.route_key && route->value == fact.route)) &&
           (!other || (other->key == info.entity_key && other->value == fact.other)) &&
           (!awaiting ||
            (info.has_key("awaiting") && std::ranges::is_permutation(*awaiting, fact.awaiting)));
}

}  // namespace ghostsim::scenarios
