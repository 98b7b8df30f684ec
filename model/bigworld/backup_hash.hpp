#pragma once

#include <vector>

#include <ghostsim/model/bigworld/context.hpp>

namespace ghostsim::bigworld {

/// BASE-27
Shared<BackupHash> make_backup_hash(std::uint32_t id, std::vector<NodeId> apps,
                                    const Context& context);

/// Replaces each `gone` in `homes`, a list by EntityId, with the holder under its hash (BASE-31).
void follow_hash(std::vector<NodeId>& homes, NodeId gone, const BackupHash& hash);

/// The frozen hash of an offloading BaseApp, with the dead one's share passed on (BASE-35).
Shared<BackupHash> without_holder(const BackupHash& frozen, const HandleBaseAppDeath& notice);

}  // namespace ghostsim::bigworld
