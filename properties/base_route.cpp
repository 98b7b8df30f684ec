#include <ghostsim/properties/base_route.hpp>

namespace ghostsim::properties {

void BaseRoute::on(const Fact& fact, const Census& census, const Report& report) {
    if (fact.event == Event::base_create) {
        routes_.edit(fact.entity).base = fact.node;
        routes_.edit(fact.entity).is_destroyed = false;
    } else if (fact.event == Event::base_destroy) {
        routes_.edit(fact.entity) = {.base = fact.node, .is_destroyed = true};
    } else if (fact.event == Event::base_arrive) {
        Route& route = routes_.edit(fact.entity);
        route = {.base = fact.node, .to = fact.name == reason::offload ? route.to : no_node};
    } else if (fact.event == Event::base_route) {
        routes_.edit(fact.entity) = {.base = fact.node, .to = fact.peer};
        logs_routes_ = true;
    } else if (logs_routes_) {
        check_at_rest(fact.t, census, report);
    }
}

void BaseRoute::check_at_rest(Time now, const Census& census, const Report& report) const {
    routes_.for_each([&](EntityId id, const Route& route) {
        if (route.base == no_node) {
            return;
        }
        const Whereabouts& entity = census[id];
        const Subject subject{id, route.base, now};
        if (entity.life == Life::real && (route.is_destroyed || entity.base.is_gone())) {
            report.violation(
                "orphan", subject, "At {} {} is still real on {}, though its Base was {}.", now, id,
                entity.host, std::string_view(route.is_destroyed ? "destroyed" : "lost"));
        } else if (entity.life == Life::real && route.to == no_node) {
            report.violation("no-route", subject,
                             "At {} the Base of {} has no cell mailbox, though the real has been "
                             "on {} since {}.",
                             now, id, entity.host, entity.since.value);
        } else if (entity.life == Life::real && route.to != entity.host) {
            report.violation("stale-route", subject,
                             "At {} the Base of {} still sends to {}, though the real has been on "
                             "{} since {}.",
                             now, id, route.to, entity.host, entity.since.value);
        } else if (entity.life == Life::destroyed && route.to != no_node &&
                   !entity.base.is_gone()) {
            report.violation("route-to-destroyed", subject,
                             "At {} the Base of {} still sends to {}, though the real was "
                             "destroyed on {} at {}.",
                             now, id, route.to, entity.host, entity.since.value);
        }
    });
}

}  // namespace ghostsim::properties
