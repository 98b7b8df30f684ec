#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include <ghostsim/model/bigworld/cellapp/movement.hpp>
#include <ghostsim/model/bigworld/cellapp/passes.hpp>
#include <ghostsim/model/bigworld/cellapp/player.hpp>
#include <ghostsim/model/bigworld/cellapp/replication.hpp>
#include <ghostsim/model/bigworld/cellapp/vehicles.hpp>

namespace ghostsim::bigworld {
namespace {

constexpr std::string_view vehicle_gone = "its vehicle is not here";

/// A copy, since riders get off.
std::vector<Entity*> real_riders_of(const Turn& turn, EntityId vehicle) {
    std::vector<Entity*> riders;
    const auto& passengers = turn.app.passengers;
    for (auto seat = passengers.lower_bound({vehicle, EntityId{}});
         seat != passengers.end() && seat->first == vehicle; ++seat) {
        if (Entity* rider = turn.find_real(seat->second)) {
            riders.push_back(rider);
        }
    }
    return riders;
}

/// A teleport without a position has none yet, and so cannot be ridden or ride (TP-10).
bool can_carry(const Entity* vehicle, const Entity& rider) {
    return vehicle != nullptr && vehicle->space == rider.space &&
           vehicle->replica.position != unset_position && rider.replica.position != unset_position;
}

void move_with(Turn& turn, Entity& rider, const Entity& vehicle) {
    const Point position = vehicle.replica.position + rider.real->seat;
    if (position != rider.replica.position && can_carry(&vehicle, rider)) {
        set_position(turn, rider, position);
    }
}

}  // namespace

// VEH-1
Refusal board(Turn& turn, Entity& rider, EntityId vehicle) {
    if (rider.is_riding()) {
        return "the entity is on a vehicle already";
    }
    if (turn.settings().spec_of(rider.id).is_vehicle) {
        return "an entity that others ride cannot ride";
    }
    if (!can_carry(turn.find(vehicle), rider)) {
        return "the vehicle has no real or ghost in the rider's space on the rider's CellApp";
    }
    note_vehicle(turn, rider, vehicle);
    replicate_vehicle(turn, rider);
    take_seat(turn, rider);
    correct_client(turn, rider);
    return std::nullopt;
}

void alight(Turn& turn, Entity& rider, std::string_view reason) {
    turn.report({.event = Event::vehicle_leave,
                 .entity = rider.id,
                 .name = reason,
                 .other = rider.replica.vehicle});
    note_vehicle(turn, rider, no_entity);
    rider.real->seat = {};
    replicate_vehicle(turn, rider);
    if (rider.replica.position != unset_position) {
        correct_client(turn, rider);
    }
}

void take_seat(const Turn& turn, Entity& rider) {
    const Entity& vehicle = *turn.find(rider.replica.vehicle);
    rider.real->seat = rider.replica.position - vehicle.replica.position;
    turn.report({.event = Event::vehicle_board,
                 .entity = rider.id,
                 .other = vehicle.id,
                 .at = rider.real->seat});
}

void resume_ride(Turn& turn, Entity& rider) {
    if (!rider.is_riding()) {
        return;
    }
    if (const Entity* vehicle = turn.find(rider.replica.vehicle); can_carry(vehicle, rider)) {
        move_with(turn, rider, *vehicle);
    } else {
        turn.reach(Probe::rider_stranded);
        alight(turn, rider, vehicle_gone);
    }
}

// VEH-2
void carry_riders(Turn& turn, const Entity& vehicle) {
    if (turn.app.passengers.empty() || !turn.keeps(Switch::carry_riders)) {
        return;
    }
    for (Entity* rider : real_riders_of(turn, vehicle.id)) {
        move_with(turn, *rider, vehicle);
    }
}

void strand_riders(Turn& turn, const Entity& vehicle) {
    for (Entity* rider : real_riders_of(turn, vehicle.id)) {
        alight(turn, *rider, vehicle_gone);
    }
}

bool has_riders(const CellApp& app, EntityId vehicle) {
    const auto seat = app.passengers.lower_bound({vehicle, EntityId{}});
    return seat != app.passengers.end() && seat->first == vehicle;
}

void note_vehicle(Turn& turn, Entity& rider, EntityId vehicle) {
    turn.app.passengers.erase({std::exchange(rider.replica.vehicle, vehicle), rider.id});
    if (vehicle != no_entity) {
        turn.app.passengers.emplace(vehicle, rider.id);
    }
}

NodeId host_to_follow(const CellApp& app, const Entity& rider, NodeId self,
                      const Settings& settings) {
    if (!rider.is_riding() || !settings.keeps(Switch::rider_follows_vehicle)) {
        return no_node;
    }
    const NodeId host = app.entities.at(rider.replica.vehicle).real_address;
    const Cell& cell = app.cells.at(rider.space);
    const bool is_open = host != no_node && host != self && !cell.is_shutting_down &&
                         has_open_cell(cell, host, settings) &&
                         may_offload_to(app, host, settings) && !app.channels.is_dead(host);
    return is_open ? host : no_node;
}

}  // namespace ghostsim::bigworld
