// What exhaustive search asks about a node. No handler depends on any of it.

#include <algorithm>

#include <ghostsim/model/bigworld/cellapp/cells.hpp>
#include <ghostsim/model/bigworld/cellapp/mourning.hpp>
#include <ghostsim/model/bigworld/cellapp/passes.hpp>
#include <ghostsim/model/bigworld/cellapp/vehicles.hpp>
#include <ghostsim/model/bigworld/cellapp/witness_update.hpp>
#include <ghostsim/model/bigworld/cluster.hpp>
#include <ghostsim/model/overloaded.hpp>

namespace ghostsim::bigworld {
namespace {

/// Without a script or a stored onload, these change only ghosts and ghost buffers.
constexpr sim::MessageKinds ghost_traffic =
    kinds_of<CreateGhost, GhostSetReal, GhostSetNextReal, DelGhost, GhostPositionUpdate,
             GhostHistoryEvent, GhostedDataUpdate, GhostControllerCreate, GhostControllerUpdate,
             GhostControllerDelete, GhostPassenger, CheckGhostWitnessed, GhostBaseAddress,
             GhostVolatileInfo, OnRemoteTickComplete>;

Outlook working_on(Timer timer) {
    return {.timer = static_cast<std::uint32_t>(timer), .is_resend = timer == Timer::resend};
}

bool has_work_for_tick(const CellApp& app, NodeId self, Tick now, const Settings& settings) {
    const auto needs_tick = [&](const auto& entry) {
        const Cell& cell = entry.second;
        return is_removal_step_due(app, entry.first, cell, settings) ||
               std::ranges::any_of(cell.reals, [&](EntityId id) {
                   const Entity& real = app.entities.at(id);
                   return would_pass_act(app, real, cell, self, now, settings) ||
                          host_to_follow(app, real, self, settings) != no_node ||
                          (real.has_witness() && has_news_for_client(app, real, settings));
               });
    };
    return app.has_deferred() || std::ranges::any_of(app.cells, needs_tick);
}

bool only_serves_ghosts(const CellApp& app, std::span<const sim::Lane> inbound,
                        const Settings& settings) {
    // Geometry starts a pass, if there are passes.
    const sim::MessageKinds harmless =
        ghost_traffic |
        (settings.world->placement == Placement::manual ? kinds_of<UpdateGeometry> : 0);
    const auto is_harmless = [&](const sim::Lane& lane) {
        return EntityId{lane.channel} == no_entity && (lane.carried & ~harmless) == 0;
    };
    // The last ghost to go would move the removal on.
    const auto is_leaving = [](const auto& entry) {
        return entry.second.is_retiring || entry.second.is_removed;
    };
    return std::ranges::all_of(inbound, is_harmless) && !app.buffers.has_onload(no_entity) &&
           std::ranges::none_of(app.cells, is_leaving) && app.sightlines.witnesses.empty() &&
           app.passengers.empty() && app.mourning.dead.empty();
}

}  // namespace

// At link level only Base channels lose packets, at a CellApp that the entity has left.
bool BigWorldCluster::has_resend_to_make(const CellApp& app) const {
    const auto real_waits = [](const auto& entry) {
        return entry.second.real && !entry.second.has_witness() &&
               entry.second.real->channel.awaits_ack_of_work();
    };
    const auto condemned_waits = [&](const auto& entry) {
        return entry.second.awaits_ack_of_work() && is_heard_by_base(entry.first, entry.second);
    };
    return std::ranges::any_of(app.entities, real_waits) ||
           std::ranges::any_of(app.condemned, condemned_waits);
}

Outlook BigWorldCluster::outlook_of(NodeId node, std::span<const sim::Lane> inbound) const {
    const auto of_cell_app = [&](const CellApp& app) -> Outlook {
        if (has_work_for_tick(app, node, world_.now() / settings().tick, settings())) {
            return working_on(Timer::tick);
        }
        if (has_review_due(app, settings())) {
            return working_on(Timer::death_ack);
        }
        if (has_resend_to_make(app)) {
            return working_on(Timer::resend);
        }
        return {.is_mute = stage().hooks.empty() && only_serves_ghosts(app, inbound, settings())};
    };
    const auto of_base_app = [&](const BaseApp& app) {
        const bool waits = std::ranges::any_of(app.bases, [](const std::optional<Base>& base) {
            return base && base->channel.awaits_ack_of_work();
        });
        return waits ? working_on(Timer::resend) : Outlook{};
    };
    const auto of_manager = [&](const Manager& manager) {
        return has_round_to_run(manager) ? working_on(Timer::load_balance) : Outlook{};
    };
    const auto of_database = [](const Database& database) {
        return database.tasks.empty() ? Outlook{} : working_on(Timer::write_done);
    };
    const auto of_daemon = [](const Daemon& daemon) {
        return daemon.to_tell == no_node ? Outlook{} : working_on(Timer::daemon_poll);
    };
    const auto of_other = [](const auto&) { return Outlook{}; };
    return std::visit(
        Overloaded{of_cell_app, of_base_app, of_manager, of_database, of_daemon, of_other},
        world_.nodes()[index_of(node)].role);
}

// BUF-10
std::vector<NodeId> BigWorldCluster::addresses_to_order(NodeId node) const {
    const auto* app = role_of<CellApp>(node);
    return app != nullptr ? app->buffers.senders_of(no_entity) : std::vector<NodeId>();
}

}  // namespace ghostsim::bigworld
