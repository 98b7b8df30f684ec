#include <ghostsim/properties/riders_together.hpp>

namespace ghostsim::properties {

void RidersTogether::on(const Fact& fact, const Census& census, const Report& report) {
    if (fact.event == Event::cell_add) {
        closed_cells_.erase({fact.space, fact.node});
    } else if (fact.event == Event::cell_retire) {
        closed_cells_.emplace(fact.space, fact.node);
    } else {
        census.for_each([&](EntityId id, const Whereabouts& rider) {
            if (rider.life == Life::real && rider.vehicle != no_entity) {
                check_at_rest({id, rider.host, fact.t}, census, report);
            }
        });
    }
}

void RidersTogether::check_at_rest(const Subject& subject, const Census& census,
                                   const Report& report) const {
    const Whereabouts& rider = census[subject.entity];
    const Whereabouts& vehicle = census[rider.vehicle];
    if (vehicle.life == Life::destroyed) {
        report.violation("vehicle-destroyed", subject,
                         "At {} {} still rides {}, which was destroyed at {}.", subject.t,
                         subject.entity, rider.vehicle, vehicle.since.value);
    }
    if (vehicle.life != Life::real) {
        return;
    }
    if (vehicle.space != rider.space) {
        report.violation("other-space", subject, "At {} {} is in {}, but rides {}, which is in {}.",
                         subject.t, subject.entity, rider.space, rider.vehicle, vehicle.space);
    } else if (vehicle.host != rider.host &&
               !closed_cells_.contains({vehicle.space, vehicle.host})) {
        report.violation("apart", subject,
                         "At {} {} is real on {}, but rides {}, which has been on {} since {}.",
                         subject.t, subject.entity, rider.host, rider.vehicle, vehicle.host,
                         vehicle.since.value);
    } else if (rider.at && rider.seat && vehicle.at && *rider.at != *vehicle.at + *rider.seat) {
        report.violation("left-behind", subject, "At {} {} is at {}, but its seat on {} is at {}.",
                         subject.t, subject.entity, *rider.at, rider.vehicle,
                         *vehicle.at + *rider.seat);
    }
}

}  // namespace ghostsim::properties
