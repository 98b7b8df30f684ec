#include <array>

#include <ghostsim/traces/sequence/standing.hpp>

namespace ghostsim::traces::sequence {

std::string_view name_of(Role role) {
    constexpr auto names = std::to_array<std::string_view>({"absent", "real", "ghost", "Base"});
    return names.at(index_of(role));
}

Role role_after(Role role, const Fact& fact) {
    switch (fact.event) {
        case Event::real_gain:
            return Role::real;
        case Event::real_lose:
            // A log may leave out the cause of a move.
            return fact.name.empty() || fact.name == cause::offload || fact.name == cause::teleport
                       ? Role::ghost
                       : Role::absent;
        case Event::ghost_create:
            // A ghost on top of a real is a fault, and does not end the real.
            return role == Role::real ? role : Role::ghost;
        case Event::ghost_delete:
            return role == Role::ghost ? Role::absent : role;
        case Event::base_create:
        case Event::base_route:
        case Event::base_arrive:
        case Event::db_load:
            return role == Role::absent ? Role::base : role;
        case Event::base_leave:
        case Event::base_destroy:
            return role == Role::base ? Role::absent : role;
        default:
            return role;
    }
}

Health health_after(Health health, const Fact& fact) {
    switch (fact.event) {
        case Event::node_crash:
            return Health::down;
        case Event::node_pause:
        case Event::lease_expire:
            return health == Health::down ? health : Health::still;
        case Event::node_start:
        case Event::node_wake:
            return Health::running;
        default:
            return health;
    }
}

void Standing::read(const Fact& fact, EntityId entity) {
    health = health_after(health, fact);
    if (fact.event == Event::node_crash) {
        role = Role::absent;
        stored = 0;
    }
    if (entity == no_entity || fact.entity != entity) {
        return;
    }
    role = role_after(role, fact);
    if (fact.event == Event::ghost_store) {
        ++stored;
    } else if (stored > 0 &&
               (fact.event == Event::ghost_play || fact.event == Event::ghost_discard)) {
        --stored;
    }
}

}  // namespace ghostsim::traces::sequence
