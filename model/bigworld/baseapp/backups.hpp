#pragma once

#include <ghostsim/model/bigworld/baseapp/state.hpp>

// Copies of Bases on other BaseApps (BASE-28, BASE-29).
namespace ghostsim::bigworld {

/// Of the Base's properties, for the checkers.
std::uint64_t digest_of(const Base& base);
/// An offload's image has the channels too.
Shared<BaseImage> image_of(const Base& base, BaseImage::Use use);
Base base_from(const BaseImage& image);

void back_up_base(const BaseTurn& turn);
/// At each tick.
void back_up_due_bases(BaseApp& app, const Context& context);
/// BASE-M8
void stop_backups(const BaseTurn& turn);
void on_new_hash(BaseApp& app, const Shared<BackupHash>& hash, const Context& context);
void on_hash_in_use(BaseApp& app, std::uint32_t id, const Context& context);

void keep_base_backup(BaseApp& app, EntityId entity, const BackupBaseEntity& backup,
                      const Context& context);
void forget_base_backups(BaseApp& app, EntityId entity, const Context& context);

}  // namespace ghostsim::bigworld
