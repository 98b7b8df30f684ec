#include <optional>

#include <ghostsim/model/bigworld/baseapp/backups.hpp>
#include <ghostsim/model/bigworld/baseapp/base_dispatch.hpp>
#include <ghostsim/model/bigworld/baseapp/base_scripts.hpp>
#include <ghostsim/model/bigworld/baseapp/cell_entity.hpp>
#include <ghostsim/model/bigworld/baseapp/persistence.hpp>
#include <ghostsim/model/bigworld/baseapp/proxy.hpp>
#include <ghostsim/model/bigworld/baseapp/restore.hpp>
#include <ghostsim/model/bigworld/baseapp/retirement.hpp>
#include <ghostsim/model/bigworld/baseapp/succession.hpp>
#include <ghostsim/model/overloaded.hpp>
#include <ghostsim/sim/expect.hpp>

namespace ghostsim::bigworld {
namespace {

void deliver_to_base(const BaseTurn& turn, NodeId from, const Message& message) {
    const bool is_from_database = from == turn.settings().database;
    if (!turn.base.exists() && !is_from_database) {
        turn.report(Event::discard, message, from);  // BASE-9
        return;
    }
    message.body.visit(Overloaded{
        [&](const CreateEntityReply& reply) { on_creation_reply(turn, reply); },
        [&](const CurrentCell& current) { on_current_cell(turn, message.space, current); },
        [&](const EmergencySetCurrentCell&) { on_emergency(turn, from, message); },
        [&](const RestoreTarget& target) { on_restore_target(turn, target); },
        [&](const BackupCellEntity& backup) { keep_backup(turn, backup.data); },
        [&](const CellEntityLost& lost) { on_cell_lost(turn, lost); },
        [&](const TeleportOther& request) { on_teleport_other(turn, request); },
        [&](const WriteToDb& write) { on_cell_data(turn, write); },
        [&](const WriteEntityReply& reply) { on_written(turn, reply); },
        [&](const LoadEntityReply& reply) { on_loaded(turn, reply); },
        [&](const auto&) {
            const MethodCall* call = call_in(message);
            sim::expect(call != nullptr, "the message is meant for a Base");
            receive_call(turn, *call);
        },
    });
}

}  // namespace

void on_base_message(BaseApp& app, NodeId from, const Message& message, const Context& context) {
    const EntityId entity = message.entity;
    const std::optional<Base>& base = app.bases[index_of(entity)];
    const auto to_base = [&](const auto&) {
        if (base && base->phase == Base::Phase::offloaded) {
            forward_to_heir({app, entity, context}, from, message);
            if (context.keeps(Switch::redirect_reals)) {
                return;
            }
        } else if (base) {
            deliver_to_base({app, entity, context}, from, message);
        } else {
            context.report(Event::discard, message, from);
        }
        if (const auto* request = message.body.get_if<EmergencySetCurrentCell>()) {
            // DEATH-18
            const bool is_shut_out =
                !base || !base->exists() ||
                (request->version && precedes(*request->version, base->channel.creation_version()));
            app.channels.post(from, {entity, EmergencyReply{request->request, is_shut_out}},
                              context);
        }
    };
    message.body.visit(Overloaded{
        [&](const BackupBaseEntity& backup) {
            if (backup.use == BaseImage::Use::offload) {
                onload_base(app, entity, backup, context);
            } else if (backup.use == BaseImage::Use::fallback) {
                on_fallback_copy(app, entity, backup, context);
            } else {
                keep_base_backup(app, entity, backup, context);
            }
        },
        [&](const StopBaseEntityBackup&) {
            app.backups.offloaded.erase(entity);
            forget_base_backups(app, entity, context);
        },
        [&](const AckOffloadBackup&) {
            // It may be meant for an earlier process of this name.
            if (base) {
                on_offload_acknowledged({app, entity, context}, from);
            }
        },
        [&](const ForwardedBaseMessage& wrapper) {
            on_base_message(app, wrapper.source, wrapper.messages->front(), context);
        },
        to_base,
    });
}

void receive_from_real(const BaseTurn& turn, NodeId from, const Packet& packet) {
    Base& base = turn.base;
    if (!base.exists() || base.is_seeking_target) {
        redirect_real(turn, from, packet);
        return;
    }
    const NodeId before = base.route();
    const Channel::Released released = base.channel.receive(packet, from, turn);
    report_route(turn, before);
    for (const Shared<Messages>& messages : released) {
        for (const Message& message : *messages) {
            turn.note_received(message);
            if (is_from_witness(message)) {
                on_witness_message(turn, from, message);
            } else {
                deliver_to_base(turn, from, message);
            }
        }
    }
    if (!base.channel.is_paced()) {
        send_to_cell(turn);  // CHAN-7
    }
}

}  // namespace ghostsim::bigworld
