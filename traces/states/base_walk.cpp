#include <ghostsim/traces/states/base_walk.hpp>

namespace ghostsim::traces::states {

std::optional<Step> BaseWalk::last() const {
    return host_ == no_node ? std::nullopt : std::optional(position_.last());
}

void BaseWalk::read(const Fact& fact, Steps& steps) {
    using enum State;
    const State state = position_.state();
    switch (fact.event) {
        case Event::base_create:
            go(base_awaiting_cell, "createCellEntity", fact, steps);
            break;
        case Event::base_doom:
            go(state, "destroyCellEntity", fact, steps);
            break;
        case Event::base_route:
            on_route(fact, steps);
            break;
        case Event::base_reset:
            on_reset(fact, steps);
            break;
        case Event::base_leave:
            before_flight_ = state;
            go(base_in_flight, "BaseApp retires", fact, steps);
            break;
        case Event::base_arrive:
        case Event::db_load:
            on_arrive(fact, steps);
            break;
        case Event::base_destroy:
            go(base_destroyed, "destroyed", fact, steps);
            break;
        case Event::node_crash:
            if (fact.node == host_ && state != base_in_flight && state != base_destroyed &&
                state != base_lost) {
                go(base_lost, "its process ends", fact, steps);
            }
            break;
        default:
            on_work(fact, steps);
            break;
    }
}

void BaseWalk::on_arrive(const Fact& fact, Steps& steps) {
    using enum State;
    if (fact.name == reason::offload) {
        go(before_flight_, "arrives", fact, steps);
        return;
    }
    const bool is_restore = fact.name == reason::restore;
    if (host_ == no_node ? !is_restore : fact.name == reason::create) {
        host_ = fact.node;  // It is the first, or `db.load` has told of it.
        return;
    }
    // Only now is it known that the old Base is given up.
    if (position_.state() != base_lost && position_.state() != base_destroyed) {
        go(base_lost,
           position_.state() == base_in_flight ? "never arrives" : "its process is silent", fact,
           steps);
    }
    go(fact.space == no_space ? base_without_cell : base_with_cell,
       is_restore ? "restored" : "loaded for a login", fact, steps);
    if (fact.space != no_space) {
        restored_at_ = fact.t;
    }
}

void BaseWalk::on_route(const Fact& fact, Steps& steps) {
    const State state = position_.state();
    if (std::exchange(restored_at_, {}) == fact.t) {
        return;
    }
    if (fact.peer != no_node) {
        go(State::base_with_cell,
           state == State::base_with_cell ? "real has moved" : "hears from its real", fact, steps);
    } else if (state != State::base_without_cell) {
        go(State::base_without_cell, "real is gone", fact, steps);
    }
}

void BaseWalk::on_reset(const Fact& fact, Steps& steps) {
    if (fact.name == reason::restore) {
        go(State::base_restoring_cell, "CellApp is dead", fact, steps);
        restored_at_ = fact.t;
    } else if (fact.name == reason::space_gone) {
        go(State::base_without_cell, "nowhere to restore", fact, steps);
    } else {
        go(State::base_without_cell,
           fact.name == reason::creation_failed ? "creation fails" : "no real answers", fact,
           steps);
    }
}

// Neither of these changes the mailbox, so neither has a fact of its own.
void BaseWalk::on_work(const Fact& fact, Steps& steps) {
    if (fact.node != host_) {
        return;
    }
    if (position_.state() == State::base_awaiting_cell && fact.event == Event::callback &&
        fact.name == "onCreateCellFailure") {
        go(State::base_without_cell, "creation fails", fact, steps);
    } else if (position_.state() == State::base_restoring_cell && fact.event == Event::receive &&
               fact.name == "currentCell") {
        go(State::base_with_cell, "hears from its real", fact, steps);
    }
}

void BaseWalk::go(State to, std::string cause, const Fact& fact, Steps& steps) {
    host_ = fact.node;
    restored_at_.reset();
    position_.go(to, std::move(cause), fact, steps);
}

}  // namespace ghostsim::traces::states
