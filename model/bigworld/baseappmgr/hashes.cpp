#include <algorithm>
#include <utility>

#include <ghostsim/model/bigworld/backup_hash.hpp>
#include <ghostsim/model/bigworld/baseappmgr/hashes.hpp>
#include <ghostsim/model/lists.hpp>

namespace ghostsim::bigworld {
namespace {

using Standing = ManagedBaseApp::Phase;

/// By any BaseApp that has not got beyond that phase.
bool is_backed_up_to(const BaseManager& manager, NodeId holder, Standing latest) {
    return std::ranges::any_of(manager.apps, [&](const auto& entry) {
        const ManagedBaseApp& other = entry.second;
        return other.phase <= latest &&
               ((other.hash && contains(other.hash->apps, holder)) ||
                (other.next_hash && contains(other.next_hash->apps, holder)));
    });
}

// BASE-29
void renew_hash(BaseManager& manager, NodeId app, ManagedBaseApp& known, const Context& context) {
    std::vector<NodeId> holders = holders_for(manager, app);
    const Shared<BackupHash>& newest = known.next_hash ? known.next_hash : known.hash;
    if (newest ? newest->apps != holders : !holders.empty()) {
        known.next_hash = make_backup_hash(++manager.last_hash, std::move(holders), context);
        manager.channels.post(app, Message(SetBackupBaseApps{known.next_hash}), context);
    }
}

// BASE-33, BASE-39
void advance_retirement(BaseManager& manager, NodeId app, ManagedBaseApp& known,
                        const Context& context) {
    if (known.phase == Standing::retiring && known.hash && !known.hash->apps.empty() &&
        !known.next_hash && !is_backed_up_to(manager, app, Standing::retiring)) {
        known.phase = Standing::offloading;
        manager.channels.post(app, Message(StartOffloading{}), context);
    }
    if (known.phase == Standing::offloading &&
        !is_backed_up_to(manager, app, Standing::dismissed)) {
        known.phase = Standing::dismissed;
        manager.channels.post(app, Message(ShutDown{}), context);
    }
}

}  // namespace

std::vector<NodeId> holders_for(const BaseManager& manager, NodeId app) {
    std::vector<NodeId> holders;
    for (const auto& [other, known] : manager.apps) {
        if (other != app && known.phase == Standing::running) {
            holders.push_back(other);
        }
    }
    return holders;
}

void review_hashes(BaseManager& manager, const Context& context) {
    if (manager.phase != BaseManager::Phase::running) {
        return;
    }
    for (auto& [app, known] : manager.apps) {
        if (known.phase <= Standing::retiring) {
            renew_hash(manager, app, known, context);
        }
    }
    for (auto& [app, known] : manager.apps) {
        advance_retirement(manager, app, known, context);
    }
}

void on_hash_filled(BaseManager& manager, NodeId app, std::uint32_t id, const Context& context) {
    const auto known = manager.apps.find(app);
    if (known != manager.apps.end() && known->second.next_hash &&
        known->second.next_hash->id == id) {
        known->second.hash = std::exchange(known->second.next_hash, nullptr);
        manager.channels.post(app, Message(UseNewBackupHash{id}), context);
        review_hashes(manager, context);
    }
}

Refusal retire_base_app(BaseManager& manager, NodeId app, const Context& context) {
    const auto known = manager.apps.find(app);
    if (known == manager.apps.end() || known->second.phase != Standing::running) {
        return "that BaseApp is dead, or retiring already";
    }
    if (holders_for(manager, app).empty()) {
        return "no other BaseApp could take over";
    }
    known->second.phase = Standing::retiring;
    review_hashes(manager, context);
    return std::nullopt;
}

}  // namespace ghostsim::bigworld
