#include <algorithm>
#include <iterator>
#include <span>

#include <ghostsim/model/bigworld/cellapp/base_channel.hpp>
#include <ghostsim/model/bigworld/cellapp/cells.hpp>
#include <ghostsim/model/bigworld/cellapp/controllers.hpp>
#include <ghostsim/model/bigworld/cellapp/dispatch.hpp>
#include <ghostsim/model/bigworld/cellapp/exit.hpp>
#include <ghostsim/model/bigworld/cellapp/lifecycle.hpp>
#include <ghostsim/model/bigworld/cellapp/offload.hpp>
#include <ghostsim/model/bigworld/cellapp/passes.hpp>
#include <ghostsim/model/bigworld/cellapp/records.hpp>
#include <ghostsim/model/bigworld/cellapp/scripts.hpp>
#include <ghostsim/model/bigworld/cellapp/tick.hpp>
#include <ghostsim/model/bigworld/cellapp/witness_update.hpp>

namespace ghostsim::bigworld {
namespace {

using Ids = boost::container::small_vector<EntityId, fetch_batch_size>;

/// Scripts add and remove reals, so a tick walks over a copy of the list.
template <class Act>
void for_each_real(Turn& turn, std::span<const EntityId> ids, const Act& act) {
    for (const EntityId id : ids) {
        if (Entity* entity = turn.find_real(id)) {
            act(turn, *entity);
            run_notices(turn);
        }
    }
}

/// Returns false if no real has a timer, a client or an overflow, which spares a crowd two more
/// rounds through memory. The answer holds until the tick's pass: without clients and timers no
/// script runs before it, and a backup is only queued, so no real gains a timer or an overflow.
bool advance_walks(Turn& turn, std::span<const EntityId> ids) {
    bool has_more_to_do = turn.settings().has_clients;
    for (std::size_t first = 0; first < ids.size(); first += fetch_batch_size) {
        const auto batch = ids.subspan(first, std::min(fetch_batch_size, ids.size() - first));
        if (ids.size() > fetch_batch_size) {
            fetch_records(turn, batch);
        }
        for_each_real(turn, batch, [&](Turn&, Entity& entity) {
            has_more_to_do = has_more_to_do || !entity.real->controllers.timers.empty() ||
                             entity.real->has_overflowed_window;
            advance_walk(turn, entity);
        });
    }
    return has_more_to_do;
}

// BASE-21
Ids due_for_backup(const Turn& turn, std::span<const EntityId> ids) {
    Ids due;
    if (const Tick period = turn.settings().backup_period; period > 0) {
        const auto slots = static_cast<std::uint32_t>(std::min<Tick>(period, UINT32_MAX));
        const Tick slot = turn.due_slot(period);
        std::ranges::copy_if(ids, std::back_inserter(due), [&](EntityId id) {
            return static_cast<std::uint32_t>(id) % slots == slot;
        });
    }
    return due;
}

}  // namespace

void run_tick(Turn& turn) {
    exit_when_safe(turn);
    if (turn.app.phase == CellApp::Phase::stopped) {
        turn.app.channels.flush_all(turn);
        return;
    }
    report_to_manager(turn);
    turn.app.channels.flush_regular(turn);
    run_overdue_witnesses(turn);

    Ids listed;
    for (const auto& [space, cell] : turn.app.cells) {
        listed.insert(listed.end(), cell.reals.begin(), cell.reals.end());
    }
    const std::span<const EntityId> reals(listed.data(), listed.size());
    const bool has_more_to_do = advance_walks(turn, reals);
    if (has_more_to_do) {
        for_each_real(turn, reals, fire_due_timers);
    }
    turn.app.channels.finish_tick(turn.app.peers, turn);
    note_tick_complete(turn);
    run_notices(turn);
    const Ids due = due_for_backup(turn, reals);
    for_each_real(turn, {due.data(), due.size()}, back_up_routinely);
    if (has_more_to_do) {
        for_each_real(turn, reals, report_window_overflow);
    }

    if (turn.game_time() % turn.settings().pass_period == 0 || turn.is_fired(Timer::tick)) {
        for (auto& [space, cell] : turn.app.cells) {
            run_pass(turn, cell);
        }
        delete_finished_cells(turn);
    }
    follow_vehicles(turn);
    run_deferred(turn);
}

}  // namespace ghostsim::bigworld
