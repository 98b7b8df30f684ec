#pragma once

#include <ghostsim/model/bigworld/cellapp/turn.hpp>

// Creating, backing up, saving and destroying a real. All but the backups can run scripts.

namespace ghostsim::bigworld {

/// `createEntity`, which the manager has placed here or a restoring Base has sent.
void create_as_asked(Turn& turn, const Creation& creation);

/// `createEntityNearEntity`, at the nearby entity's real.
void create_near(Turn& turn, const Entity& near, const Creation& creation);

void back_up(Turn& turn, Entity& entity, Effort effort);
/// Sends the Base what it needs for that save.
void save_real(Turn& turn, Entity& entity, const Save& save);
void back_up_routinely(Turn& turn, Entity& entity);

/// DES-1
void destroy_real(Turn& turn, Entity& entity);

}  // namespace ghostsim::bigworld
