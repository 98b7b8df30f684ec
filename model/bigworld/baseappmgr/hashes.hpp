#pragma once

#include <ghostsim/model/bigworld/baseappmgr/state.hpp>

// Who backs up to whom, and how that lets a BaseApp retire (BASE-29, BASE-33).
namespace ghostsim::bigworld {

/// After any change to the BaseApps or their hashes.
void review_hashes(BaseManager& manager, const Context& context);
void on_hash_filled(BaseManager& manager, NodeId app, std::uint32_t id, const Context& context);
Refusal retire_base_app(BaseManager& manager, NodeId app, const Context& context);
/// The BaseApps that can take backups, apart from that one.
std::vector<NodeId> holders_for(const BaseManager& manager, NodeId app);

}  // namespace ghostsim::bigworld
