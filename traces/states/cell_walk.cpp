#include <ghostsim/model/lists.hpp>
#include <ghostsim/traces/states/cell_walk.hpp>

namespace ghostsim::traces::states {

bool CellWalk::exists() const {
    const State state = position_.state();
    return state != State::no_cell && state != State::cell_deleted && state != State::cell_lost;
}

void CellWalk::read(const Fact& fact, Steps& steps) {
    switch (fact.event) {
        case Event::cell_add:
            if (!exists()) {
                *this = {};
            }
            position_.go(State::cell_active, exists() ? "revived" : "addCell", fact, steps);
            break;
        case Event::cell_retire:
            position_.go(State::cell_retiring, "retireCell", fact, steps);
            break;
        case Event::cell_remove:
            on_remove(fact, steps);
            break;
        case Event::cell_ack:
            if (erase_one(pending_acks_, fact.peer)) {
                note_answer(pending_acks_.empty() ? "last ack" : "ack", fact, steps);
            } else {
                early_acks_.push_back(fact.peer);
                position_.stay("early ack", fact, steps);
            }
            break;
        case Event::death_notice:
            std::erase(early_acks_, fact.peer);
            if (std::erase(pending_acks_, fact.peer) > 0 && exists()) {
                note_answer("a peer is dead", fact, steps);
            }
            break;
        case Event::cell_delete:
            position_.go(State::cell_deleted, "deleted", fact, steps);
            break;
        case Event::node_crash:
            if (exists()) {
                position_.go(State::cell_lost, "its process ends", fact, steps);
            }
            break;
        default:
            break;
    }
}

void CellWalk::on_remove(const Fact& fact, Steps& steps) {
    for (const NodeId node : fact.awaiting) {
        if (!erase_one(early_acks_, node)) {
            pending_acks_.push_back(node);
        }
    }
    position_.go(State::cell_awaiting_acks, "removeCell", fact, steps);
    if (pending_acks_.empty()) {
        note_answer("no ack is owed", fact, steps);
    }
}

void CellWalk::note_answer(std::string cause, const Fact& fact, Steps& steps) {
    const bool is_last = pending_acks_.empty() && position_.state() == State::cell_awaiting_acks;
    position_.go(is_last ? State::cell_acknowledged : position_.state(), std::move(cause), fact,
                 steps);
}

}  // namespace ghostsim::traces::states
