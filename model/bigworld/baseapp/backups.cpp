#include <algorithm>
#include <memory>

#include <ghostsim/model/bigworld/baseapp/backups.hpp>
#include <ghostsim/model/bigworld/baseapp/confirmations.hpp>
#include <ghostsim/model/lists.hpp>
#include <ghostsim/sim/codec.hpp>

namespace ghostsim::bigworld {
namespace {

void send_backup(const BaseTurn& turn, Effort effort) {
    const std::vector<Shared<BackupHash>>& hashes = turn.app.backups.hashes;
    Shared<BaseImage> image;
    std::vector<NodeId> served;
    for (const Shared<BackupHash>& hash : hashes) {
        const NodeId holder = hash->holders.empty() ? no_node : hash->holders[index_of(turn.id)];
        if (holder == no_node || turn.app.channels.is_dead(holder) || contains(served, holder)) {
            continue;
        }
        served.push_back(holder);
        image = image ? image : image_of(turn.base, BaseImage::Use::backup);
        const auto use =
            hashes.size() == 1 ? BaseImage::Use::backup : BaseImage::Use::advance_backup;
        turn.app.channels.post(holder, {turn.id, BackupBaseEntity{image, use, turn.self()}, effort},
                               turn);
    }
}

}  // namespace

std::uint64_t digest_of(const Base& base) {
    return digest_of(Replica{.properties = base.properties});
}

// BASE-28
Shared<BaseImage> image_of(const Base& base, BaseImage::Use use) {
    auto image = std::make_shared<BaseImage>();
    image->digest = digest_of(base);
    sim::Writer write(image->bytes, &image->tags.value);
    if (use == BaseImage::Use::offload) {
        write(base);
        return image;
    }
    Base bare = base;
    bare.channel =
        Channel(Channel::Kind::base_end, base.channel.peer(), no_entity, base.channel.version());
    bare.proxy = {.connection = base.proxy.connection, .is_attached = base.proxy.is_attached};
    bare.open_saves.clear();
    bare.open_writes = 0;
    write(bare);
    return image;
}

Base base_from(const BaseImage& image) {
    sim::Reader tags(image.tags.value);
    return sim::Reader(image.bytes, &tags).read<Base>();
}

void back_up_base(const BaseTurn& turn) {
    send_backup(turn, Effort::work);
}

// BASE-28
void back_up_due_bases(BaseApp& app, const Context& context) {
    const Tick period = context.settings().base_backup_period;
    if (period == 0) {
        return;
    }
    for (std::size_t index = context.due_slot(period); index < app.bases.size(); index += period) {
        if (const std::optional<Base>& base = app.bases[index]; base && base->exists()) {
            send_backup({app, id_at<EntityId>(index), context}, Effort::housekeeping);
        }
    }
}

// Any other BaseApp may have a copy, from an earlier hash or from an offload.
void stop_backups(const BaseTurn& turn) {
    if (turn.keeps(Switch::stop_backups)) {
        for (const NodeId other : other_base_apps(turn.app, turn)) {
            turn.app.channels.post(other, {turn.id, StopBaseEntityBackup{}}, turn);
        }
    }
}

void on_new_hash(BaseApp& app, const Shared<BackupHash>& hash, const Context& context) {
    app.backups.hashes.push_back(hash);
    for_each_base(app, context, back_up_base);
    await_confirmation(
        app,
        {.purpose = Confirmation::Purpose::new_hash,
         .hash = hash->id,
         .awaiting = context.keeps(Switch::confirm_new_hash) ? hash->apps : std::vector<NodeId>()},
        context);
}

void on_hash_in_use(BaseApp& app, std::uint32_t id, const Context& context) {
    std::erase_if(app.backups.hashes, [&](const auto& hash) { return hash->id < id; });
    if (app.backups.hashes.size() == 1) {
        context.report({.event = Event::base_rehash});
    }
}

void keep_base_backup(BaseApp& app, EntityId entity, const BackupBaseEntity& backup,
                      const Context& context) {
    app.backups.held[{backup.owner, entity}] = backup.image;
    context.report(
        {.event = Event::base_backup,
         .entity = entity,
         .peer = backup.owner,
         .name = backup.use == BaseImage::Use::backup ? reason::in_use : reason::in_advance,
         .state = backup.image->digest});
}

void forget_base_backups(BaseApp& app, EntityId entity, const Context& context) {
    for (const NodeId owner : context.settings().base_apps) {
        if (app.backups.held.erase({owner, entity}) > 0) {
            context.report({.event = Event::base_forget, .entity = entity, .peer = owner});
        }
    }
}

}  // namespace ghostsim::bigworld
