#include <ghostsim/model/bigworld/cellapp/cells.hpp>
#include <ghostsim/model/bigworld/cellapp/lifecycle.hpp>
#include <ghostsim/model/bigworld/cellapp/passes.hpp>
#include <ghostsim/model/bigworld/cellapp/scripts.hpp>
#include <ghostsim/model/lists.hpp>
#include <ghostsim/model/overloaded.hpp>
#include <ghostsim/sim/expect.hpp>

namespace ghostsim::bigworld {
namespace {

constexpr Duration space_gone_period = std::chrono::seconds(1);

void update_peers(Turn& turn) {
    std::vector<NodeId>& peers = turn.app.peers;
    peers.clear();
    for (const auto& [space, cell] : turn.app.cells) {
        for (const NodeId app : cell.geometry->tree.cells()) {
            if (app != turn.self() && !contains(peers, app) && !turn.app.channels.is_dead(app)) {
                insert_sorted(peers, app);
            }
        }
    }
}

void report_area(const Turn& turn, SpaceId space, const Geometry* old, const Geometry& geometry) {
    const Rect bounds = bounds_of(turn.settings().world->spaces[index_of(space)].cells);
    const std::optional<Rect> area = geometry.tree.area_of(turn.self(), bounds);
    if (old != nullptr && old->tree.area_of(turn.self(), bounds) == area) {
        return;
    }
    Fact fact{.event = Event::cell_area, .space = space, .range = turn.settings().ghost_distance};
    if (area) {
        fact.set_rect(*area);
    }
    turn.report(std::move(fact));
}

// MGR-3, DEL-8. The manager lists no cell that it has removed, unless it has added it again.
void set_geometry(Turn& turn, SpaceId space, Cell& cell, const Shared<Geometry>& geometry) {
    cell.delete_pending.clear();
    const Shared<Geometry> old = std::exchange(cell.geometry, geometry);
    if (!old || *old != *geometry) {
        update_peers(turn);
        if (turn.reports_scenery()) {
            report_area(turn, space, old.get(), *geometry);
        }
    }
    if (geometry->tree.has_cell(turn.self())) {
        run_pass(turn, cell);
    }
}

// DEL-8
void add_cell(Turn& turn, SpaceId space, const AddCell& add) {
    turn.post(turn.settings().manager, {space, AddCellReply{}});
    Cell& cell = turn.app.cells[space];
    if (cell.is_removed) {
        turn.reach(Probe::removed_cell_revived);
    }
    cell.is_retiring = false;
    cell.is_removed = false;
    cell.reported_count.reset();
    turn.report({.event = Event::cell_add, .space = space});
    set_geometry(turn, space, cell, add.geometry);
}

// DEL-1
void retire(const Turn& turn, SpaceId space, Cell& cell, bool is_retiring) {
    turn.require(cell.is_retiring != is_retiring && !cell.is_removed,
                 "INV-13: retireCell flips the flag of a cell that is not removed");
    cell.is_retiring = is_retiring;
    cell.reported_count.reset();
    turn.report({.event = is_retiring ? Event::cell_retire : Event::cell_add, .space = space});
}

void await_acks(Cell& cell, const std::vector<NodeId>& awaiting) {
    for (const NodeId app : awaiting) {
        if (!erase_one(cell.early_acks, app)) {
            insert_sorted(cell.pending_acks, app);
        }
    }
}

// DEL-4
void remove(const Turn& turn, SpaceId space, Cell& cell, const std::vector<NodeId>& awaiting) {
    turn.require(!cell.is_removed, "INV-13: removeCell reaches a cell that is not removed");
    cell.is_removed = true;
    turn.report({.event = Event::cell_remove, .space = space, .awaiting = awaiting});
    await_acks(cell, awaiting);
}

// DEL-4
void count_ack(const Turn& turn, SpaceId space, Cell& cell, NodeId from) {
    turn.report({.event = Event::cell_ack, .space = space, .peer = from});
    if (!erase_one(cell.pending_acks, from) && turn.keeps(Switch::count_early_acks)) {
        turn.reach(Probe::early_removal_ack);
        insert_sorted(cell.early_acks, from);
    }
}

// DEL-3. The ack travels behind every createGhost and onload that was sent to that cell.
void acknowledge_removal(Turn& turn, SpaceId space, NodeId removed) {
    turn.post(removed, {space, AckCellRemoval{}});
    turn.app.channels.flush_to(removed, turn);
}

void note_removal(Turn& turn, SpaceId space, Cell& cell, NodeId removed) {
    turn.require(cell.geometry->tree.has_cell(removed),
                 "INV-14: notifyOfCellRemoval names a cell in the geometry");
    insert_sorted(cell.delete_pending, removed);
    acknowledge_removal(turn, space, removed);
}

// DEL-5
bool is_ready_for_deletion(const CellApp& app, SpaceId space, const Cell& cell,
                           const Settings& settings) {
    const auto unless = [&](bool obstacle, Switch rule) {
        return !obstacle || !settings.keeps(rule);
    };
    return cell.is_removed && cell.reals.empty() &&
           unless(app.populations[index_of(space)] > 0, Switch::deletion_waits_for_ghosts) &&
           unless(!cell.pending_acks.empty(), Switch::deletion_waits_for_acks) &&
           unless(app.has_deferred(), Switch::deletion_waits_for_deferred) &&
           unless(app.buffers.has_onload(no_entity), Switch::deletion_waits_for_stored_onload);
}

// DEL-11
bool is_last_of_gone_space(const CellApp& app, SpaceId space, const Cell& cell) {
    return cell.is_shutting_down && !cell.is_removed && app.populations[index_of(space)] == 0 &&
           cell.geometry->tree.cells().size() == 1 && cell.pending_acks.empty();
}

bool has_news_for_manager(const CellApp& app, SpaceId space, const Cell& cell) {
    return cell.is_retiring && !cell.is_removed &&
           cell.reported_count != app.populations[index_of(space)];
}

bool is_abandoned(const CellApp& app, SpaceId space, const Cell& cell) {
    return app.populations[index_of(space)] == 0 && cell.geometry->tree.cells().size() == 1;
}

// MGR-14
bool has_news_of_emptiness(const CellApp& app, SpaceId space, const Cell& cell,
                           const Settings& settings) {
    return settings.shuts_down_empty_spaces && !cell.is_removed && !cell.is_shutting_down &&
           cell.reported_abandoned != is_abandoned(app, space, cell);
}

}  // namespace

void on_cell_message(Turn& turn, NodeId from, const Message& message) {
    const SpaceId space = message.space;
    if (const auto* add = message.body.get_if<AddCell>()) {
        add_cell(turn, space, *add);
        return;
    }
    Cell* cell = turn.find_cell(space);
    if (cell == nullptr) {
        const auto* notice = message.body.get_if<NotifyOfCellRemoval>();
        if (notice != nullptr && turn.keeps(Switch::inform_former_cells)) {
            acknowledge_removal(turn, space, notice->removed);
        } else {
            turn.report(Event::discard, message, from);  // MSG-1
        }
        return;
    }
    message.body.visit(Overloaded{
        [&](const UpdateGeometry& update) { set_geometry(turn, space, *cell, update.geometry); },
        [&](const RetireCell& order) { retire(turn, space, *cell, order.is_retiring); },
        [&](const RemoveCell& order) { remove(turn, space, *cell, order.awaiting); },
        [&](const NotifyOfCellRemoval& notice) {
            note_removal(turn, space, *cell, notice.removed);
        },
        [&](const AckCellRemoval&) { count_ack(turn, space, *cell, from); },
        [&](const ShutDownSpace& order) {
            await_acks(*cell, order.awaiting);
            cell->is_shutting_down = true;
            turn.arm(Timer::space_gone, turn.now() + space_gone_period);
        },
        [](const auto&) { sim::expect(false, "the message is meant for a cell"); },
    });
}

// DEATH-10
void forget_peer(Turn& turn, NodeId dead) {
    for (auto& [space, cell] : turn.app.cells) {
        std::erase(cell.pending_acks, dead);
        std::erase(cell.early_acks, dead);
        cell.reported_abandoned.reset();  // The manager has forgotten it (MGR-14).
    }
    update_peers(turn);
}

void report_to_manager(Turn& turn) {
    for (auto& [space, cell] : turn.app.cells) {
        if (has_news_for_manager(turn.app, space, cell)) {
            const std::uint32_t count = turn.app.populations[index_of(space)];
            cell.reported_count = count;
            turn.post(turn.settings().manager, {space, UpdateBounds{count}});
        }
        if (has_news_of_emptiness(turn.app, space, cell, turn.settings())) {
            cell.reported_abandoned = is_abandoned(turn.app, space, cell);
            const UpdateBounds bounds{turn.app.populations[index_of(space)]};
            turn.post(turn.settings().manager,
                      {space, *cell.reported_abandoned ? Body(ShutDownSpace{}) : Body(bounds)});
        }
    }
}

void delete_finished_cells(Turn& turn) {
    const std::size_t deleted = std::erase_if(turn.app.cells, [&](const auto& entry) {
        const bool is_ready =
            is_ready_for_deletion(turn.app, entry.first, entry.second, turn.settings());
        if (is_ready) {
            turn.report({.event = Event::cell_delete, .space = entry.first});
        }
        return is_ready;
    });
    if (deleted > 0) {
        update_peers(turn);
    }
}

// DEL-11
void clear_gone_spaces(Turn& turn) {
    for (auto& [space, cell] : turn.app.cells) {
        if (!cell.is_shutting_down) {
            continue;
        }
        turn.arm(Timer::space_gone, turn.now() + space_gone_period);
        for (const EntityId id : std::vector(cell.reals)) {
            if (turn.find_real(id) != nullptr) {
                run_callback(turn, id, callback::on_space_gone);
            }
            if (Entity* entity = turn.find_real(id)) {
                destroy_real(turn, *entity);
            }
        }
        if (is_last_of_gone_space(turn.app, space, cell)) {
            remove(turn, space, cell, {});
        }
    }
}

bool is_removal_step_due(const CellApp& app, SpaceId space, const Cell& cell,
                         const Settings& settings) {
    return has_news_for_manager(app, space, cell) ||
           has_news_of_emptiness(app, space, cell, settings) ||
           is_ready_for_deletion(app, space, cell, settings);
}

std::optional<std::string_view> pending_cell_work(const CellApp& app, SpaceId space,
                                                  const Cell& cell, const Settings& settings) {
    if (is_removal_step_due(app, space, cell, settings)) {
        return "a cell is still being removed";
    }
    if ((cell.is_shutting_down && !cell.reals.empty()) || is_last_of_gone_space(app, space, cell)) {
        return "a space is still shutting down";
    }
    return std::nullopt;
}

}  // namespace ghostsim::bigworld
