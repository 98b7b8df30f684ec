#include <ghostsim/model/bigworld/cellapp/aoi.hpp>
#include <ghostsim/model/bigworld/cellapp/movement.hpp>
#include <ghostsim/model/bigworld/cellapp/player.hpp>
#include <ghostsim/model/bigworld/cellapp/replication.hpp>
#include <ghostsim/model/bigworld/cellapp/vehicles.hpp>

namespace ghostsim::bigworld {

void set_position(Turn& turn, Entity& entity, Point position) {
    replicate_position(turn, entity, position);
    follow_position(turn, entity);
}

void reposition(Turn& turn, Entity& entity, Point position) {
    set_position(turn, entity, position);
    if (entity.is_riding()) {
        take_seat(turn, entity);
    }
    correct_client(turn, entity);
}

void follow_position(Turn& turn, Entity& entity) {
    note_moved(turn, entity);
    carry_riders(turn, entity);
}

}  // namespace ghostsim::bigworld
