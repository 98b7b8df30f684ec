#include <cstdint>
#include <memory>
#include <utility>
#include <variant>
#include <vector>

#include <ghostsim/model/bigworld/cellapp/history.hpp>
#include <ghostsim/model/bigworld/cellapp/replication.hpp>
#include <ghostsim/model/overloaded.hpp>

namespace ghostsim::bigworld {
namespace {

constexpr std::uint8_t periods_until_ghosts_are_asked = 2;

Shared<Happening> kept(const Turn& turn, Happening what) {
    return turn.settings().has_clients ? std::make_shared<Happening>(std::move(what)) : nullptr;
}

bool is_same_member(const Happening& left, const Happening& right) {
    return std::visit(
        Overloaded{
            [](const Property& one, const Property& other) { return one.id == other.id; },
            [](const MethodCall& one, const MethodCall& other) {
                return one.method == other.method;
            },
            [](const auto&, const auto&) { return false; },
        },
        left, right);
}

void trim(const Turn& turn, Entity& entity) {
    History& history = entity.history;
    const EventNumber mark = std::exchange(history.next_trim_mark, entity.replica.last_event);
    if (std::erase_if(history.events,
                      [&](const HistoryEvent& event) { return event.number <= mark; }) > 0) {
        history.trim_mark = mark;
        turn.report({.event = Event::history_trim, .entity = entity.id});
    }
}

// AOI-23
void count_unwitnessed_period(Turn& turn, Entity& entity) {
    if (!entity.real || entity.unwitnessed_periods == never_witnessed) {
        return;
    }
    ++entity.unwitnessed_periods;
    if (entity.unwitnessed_periods == periods_until_ghosts_are_asked) {
        post_to_haunts(turn, entity, CheckGhostWitnessed{});
    } else if (entity.unwitnessed_periods == never_witnessed) {
        turn.notices.push_back({entity.id, callback::on_unwitnessed});
    }
}

}  // namespace

EventNumber add_history_event(Turn& turn, Entity& entity, Happening what) {
    const HistoryEvent event{entity.replica.last_event + 1, kept(turn, std::move(what))};
    append_event(turn, entity, event);
    post_to_haunts(turn, entity, GhostHistoryEvent{event});
    return event.number;
}

void log_position(const Turn& turn, Entity& entity) {
    append_event(turn, entity,
                 {entity.replica.last_event + 1, kept(turn, entity.replica.position)});
}

void append_event(const Turn& turn, Entity& entity, const HistoryEvent& event) {
    entity.replica.last_event = event.number;
    if (!event.what) {
        return;
    }
    std::vector<HistoryEvent>& events = entity.history.events;
    if (broadcast_of(turn, entity.id, *event.what).is_latest_only) {
        std::erase_if(events, [&](const HistoryEvent& old) {
            return is_same_member(*old.what, *event.what);
        });
    }
    events.push_back(event);
}

Broadcast broadcast_of(const Turn& turn, EntityId entity, const Happening& what) {
    const Settings& settings = turn.settings();
    return std::visit(Overloaded{
                          [&](const Property& property) {
                              return settings.spec_of(entity, property.id).broadcast;
                          },
                          [&](const MethodCall& call) {
                              return settings.spec_of(entity, turn.name_of(call)).broadcast;
                          },
                          [](Point) { return Broadcast{}; },
                      },
                      what);
}

void trim_histories(Turn& turn) {
    for (auto& [id, entity] : turn.app.entities) {
        trim(turn, entity);
        count_unwitnessed_period(turn, entity);
    }
}

void note_witnessed(Turn& turn, Entity& entity) {
    const std::uint8_t periods = std::exchange(entity.unwitnessed_periods, 0);
    if (entity.real && periods == never_witnessed) {
        turn.notices.push_back({entity.id, callback::on_witnessed});
    } else if (!entity.real && periods > 0) {
        turn.reach(Probe::witnessed_through_ghost);
        turn.post(entity.real_address, {entity.id, Witnessed{}});
    }
}

}  // namespace ghostsim::bigworld
