#include <algorithm>
#include <memory>
#include <utility>

#include <ghostsim/model/bigworld/baseapp/confirmations.hpp>
#include <ghostsim/model/bigworld/baseapp/persistence.hpp>
#include <ghostsim/model/lists.hpp>

namespace ghostsim::bigworld {
namespace {

Shared<Farewell> farewell_of(const BaseApp& app) {
    auto farewell = std::make_shared<Farewell>(Farewell{app.backups.hashes.back()});
    for (const NodeId heir : farewell->hash->apps) {
        farewell->heirs.push_back(app.channels.acquaintance(heir));
    }
    return farewell;
}

void carry_out(BaseApp& app, const Confirmation& done, const Context& context) {
    switch (done.purpose) {
        case Confirmation::Purpose::save:
            acknowledge_save({app, done.entity, context}, done.save);
            break;
        case Confirmation::Purpose::new_hash:
            app.channels.post(context.settings().base_manager, Message(UseNewBackupHash{done.hash}),
                              context);
            break;
        case Confirmation::Purpose::offload:
            app.channels.post(done.source, {done.entity, AckOffloadBackup{}}, context);
            break;
        case Confirmation::Purpose::farewell:
            // What was forwarded meanwhile must arrive before the death notice closes the channels.
            await_confirmation(
                app,
                {.purpose = Confirmation::Purpose::exit, .awaiting = other_base_apps(app, context)},
                context);
            break;
        case Confirmation::Purpose::exit:
            break;
    }
}

}  // namespace

std::vector<NodeId> other_base_apps(const BaseApp& app, const Context& context) {
    std::vector<NodeId> others = context.settings().base_apps;
    std::erase_if(others, [&](NodeId other) {
        return other == context.self() || app.channels.is_dead(other);
    });
    return others;
}

void await_confirmation(BaseApp& app, Confirmation confirmation, const Context& context) {
    std::erase_if(confirmation.awaiting, [&](NodeId other) { return app.channels.is_dead(other); });
    if (confirmation.awaiting.empty()) {
        carry_out(app, confirmation, context);
        return;
    }
    confirmation.request = ++app.backups.last_request;
    const bool is_farewell = confirmation.purpose == Confirmation::Purpose::farewell;
    Message request(Confirm{confirmation.request, is_farewell ? farewell_of(app) : nullptr},
                    confirmation.save.effort());
    for (const NodeId other : confirmation.awaiting) {
        app.channels.post(other, request, context);
    }
    app.backups.confirmations.push_back(std::move(confirmation));
}

void on_confirmed(BaseApp& app, NodeId from, std::optional<std::uint32_t> request,
                  const Context& context) {
    std::vector<Confirmation> done;
    for (Confirmation& open : std::exchange(app.backups.confirmations, {})) {
        if (request.value_or(open.request) == open.request) {
            erase_one(open.awaiting, from);
        }
        (open.awaiting.empty() ? done : app.backups.confirmations).push_back(std::move(open));
    }
    for (const Confirmation& confirmation : done) {
        carry_out(app, confirmation, context);
    }
}

}  // namespace ghostsim::bigworld
