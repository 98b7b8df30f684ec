#include <algorithm>

#include <ghostsim/model/epoch/cell_app.hpp>
#include <ghostsim/model/overloaded.hpp>

namespace ghostsim::epoch {

// RW-33, RW-35, RW-42 to RW-44
void CellTurn::receive(EntityId id, const Mail& mail) {
    Entity* entity = find(id);
    const auto route = app_.routes.find(id);
    if (entity != nullptr && !entity->is_real() && turn_.keeps(Switch::hold_until_answer)) {
        turn_.reach(Probe::held_for_answer);
        entity->inbox.push_back(mail);
    } else if (route != app_.routes.end()) {
        turn_.reach(Probe::followed_route);
        forward(route->second, id, mail);
    } else if (entity != nullptr && entity->is_real()) {
        take_in_order(id, mail);
    } else {
        on_late(id, mail);
    }
}

// RW-45
void CellTurn::take_in_order(EntityId id, const Mail& mail) {
    Passenger& passenger = find(id)->passenger;
    if (!turn_.keeps(Switch::number_calls)) {
        ++passenger.delivered[mail.sender];
        run(id, mail);
        return;
    }
    if (mail.number != passenger.delivered[mail.sender] + 1) {
        turn_.reach(Probe::call_came_early);
    }
    passenger.early.push_back(mail);
    run_due_mail(id);
}

// One of them may send the entity away, with the rest.
void CellTurn::run_due_mail(EntityId id) {
    while (find_real(id) != nullptr) {
        Passenger& passenger = find(id)->passenger;
        const auto next = std::ranges::find_if(passenger.early, [&](const Mail& waiting) {
            return waiting.number == passenger.delivered[waiting.sender] + 1;
        });
        if (next == passenger.early.end()) {
            return;
        }
        const Mail due = *next;
        passenger.early.erase(next);
        ++passenger.delivered[due.sender];
        run(id, due);
    }
}

void CellTurn::run(EntityId id, const Mail& mail) {
    const Overloaded cases{
        [&](const kit::Call& call) { run_call(id, call); },
        [&](const kit::Steer& input) { steer(id, input); },
        [&](const DestroyRequest&) { destroy(id); },
    };
    std::visit(cases, mail.content);
}

void CellTurn::forward(NodeId to, EntityId id, const Mail& mail) const {
    turn_.report({.event = Event::forward,
                  .entity = id,
                  .peer = to,
                  .name = Mail::name,
                  .id = mail.call_id()});
    turn_.send(to, id, mail);
}

void CellTurn::on_late(EntityId id, const Mail& mail) const {
    turn_.report(
        {.event = Event::alert, .entity = id, .peer = mail.sender, .name = reason::late_message});
    if (turn_.keeps(Switch::bounce_late_messages)) {
        turn_.reach(Probe::bounced);
        turn_.send(mail.is_via_base ? turn_.settings().front : mail.sender, id, Bounce{mail});
    } else {
        turn_.report({.event = Event::discard,
                      .entity = id,
                      .peer = mail.sender,
                      .name = Mail::name,
                      .id = mail.call_id()});
    }
}

}  // namespace ghostsim::epoch
