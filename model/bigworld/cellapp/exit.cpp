#include <algorithm>

#include <ghostsim/model/bigworld/cellapp/exit.hpp>
#include <ghostsim/model/bigworld/cellapp/mourning.hpp>
#include <ghostsim/model/lists.hpp>

namespace ghostsim::bigworld {
namespace {

// A removed cell is deleted only when no offload can be on its way to it.
bool holds_nothing(const CellApp& app) {
    const auto is_gone = [](const auto& entry) { return entry.second.is_shutting_down; };
    return app.entities.empty() && std::ranges::all_of(app.cells, is_gone);
}

// Any unacked packet counts, since the news of the real's end may be acked and yet wait behind it.
bool may_be_unheard(const Channel& condemned) {
    return condemned.peer() != no_node && condemned.unacked_count() > 0;
}

bool has_said_everything(const CellApp& app) {
    const auto is_unheard = [](const auto& entry) { return may_be_unheard(entry.second); };
    return app.unanswered && app.unanswered->empty() && app.channels.is_drained() &&
           std::ranges::none_of(app.condemned, is_unheard);
}

// A teleport needs no cell here. Each peer's answer follows the last one that it sends.
void bid_farewell(Turn& turn) {
    turn.app.unanswered.emplace();
    for (const NodeId peer : turn.settings().world->apps) {
        confirm_before_exit(turn, peer);
    }
    for (const NodeId base_app : turn.settings().base_apps) {
        if (turn.app.channels.is_open(base_app)) {
            confirm_before_exit(turn, base_app);
        }
    }
}

// A Base that has not heard of its real's end would restore it. One that has heard acks no more
// (CHAN-18), so it is asked.
void ask_bases_of_destroyed(Turn& turn) {
    if (!turn.app.mourning.requests.empty()) {
        return;
    }
    for (const auto& [id, channel] : turn.app.condemned) {
        if (may_be_unheard(channel)) {
            request_emergency(turn, id, channel.peer(), no_space, {turn.self(), channel.version()});
        }
    }
}

}  // namespace

void exit_when_safe(Turn& turn) {
    const CellApp& app = turn.app;
    if (app.phase != CellApp::Phase::dismissed) {
        return;
    }
    if (!turn.keeps(Switch::exit_after_deletion) ||
        (holds_nothing(app) && has_said_everything(app))) {
        turn.reach(Probe::app_retired);
        throw ProcessExits(reason::retired);
    }
    if (holds_nothing(app)) {
        if (!app.unanswered) {
            bid_farewell(turn);
        }
        ask_bases_of_destroyed(turn);
    }
}

bool is_about_to_exit(const CellApp& app, const Settings& settings, bool is_held_up) {
    return app.phase == CellApp::Phase::dismissed &&
           (!settings.keeps(Switch::exit_after_deletion) ||
            (holds_nothing(app) && (!is_held_up || !app.unanswered || has_said_everything(app))));
}

void confirm_before_exit(const Turn& turn, NodeId peer) {
    const bool answers = peer != turn.self() &&
                         (turn.settings().is_cell_app(peer) || turn.settings().is_base_app(peer));
    if (answers && !turn.app.channels.is_dead(peer)) {
        turn.app.unanswered->push_back(peer);
        turn.post(peer, Message(Confirm{}));
    }
}

void on_peer_leaving(Turn& turn, NodeId peer) {
    if (!contains(turn.app.leaving, peer)) {
        insert_sorted(turn.app.leaving, peer);
    }
    turn.post(peer, Message(ConfirmReply{}));
}

void on_farewell_answered(CellApp& app, NodeId peer) {
    if (app.unanswered) {
        erase_one(*app.unanswered, peer);
    }
}

void expect_no_answer(CellApp& app, NodeId dead) {
    if (app.unanswered) {
        std::erase(*app.unanswered, dead);
    }
}

}  // namespace ghostsim::bigworld
