#include <algorithm>

#include <ghostsim/model/bigworld/cellapp/base_address.hpp>
#include <ghostsim/model/bigworld/cellapp/cells.hpp>
#include <ghostsim/model/bigworld/cellapp/dispatch.hpp>
#include <ghostsim/model/bigworld/cellapp/exit.hpp>
#include <ghostsim/model/bigworld/cellapp/forwarding.hpp>
#include <ghostsim/model/bigworld/cellapp/mourning.hpp>
#include <ghostsim/model/bigworld/cellapp/passes.hpp>
#include <ghostsim/model/bigworld/cellapp/replication.hpp>
#include <ghostsim/model/bigworld/cellapp/zombies.hpp>
#include <ghostsim/model/lists.hpp>

namespace ghostsim::bigworld {
namespace {

constexpr Duration emergency_patience = std::chrono::seconds(5);

// FIX-37. No real sets off after its CellApp's first marker, and a marker follows all that was sent
// before it. So once a round's markers are in, these have arrived here:
// 1. every offload and teleport;
// 2. every bounce, and the delGhost that a stored onload may wait for;
// 3. the ghostSetReal of every real that has arrived;
// 4. each survivor's list of the ghosts that it gave up after round 3.
constexpr std::uint8_t round_that_settles = 3;
constexpr std::uint8_t last_round = 4;

bool is_unannounced(const CellApp& app, EntityId id) {
    const Entity* record = app.entities.find(id);
    return record != nullptr && record->real && record->real->channel.has_unacked_critical();
}

// DEATH-11
void watch_unannounced_reals(Turn& turn) {
    std::vector<EntityId>& watched = turn.app.mourning.watched;
    for (const auto& [id, entity] : turn.app.entities) {
        if (is_unannounced(turn.app, id) && !contains(watched, id) &&
            turn.keeps(Switch::await_criticals)) {
            watched.push_back(id);
        }
    }
}

// FIX-40, in place of DEATH-13 and DEATH-14.
void report_departures(Turn& turn) {
    std::erase_if(turn.app.departures, [&](const auto& entry) {
        const auto& [id, departure] = entry;
        const bool is_lost = contains(turn.app.mourning.dead, departure.to);
        if (is_lost) {
            request_emergency(turn, id, departure.base, no_space,
                              {departure.to, departure.version});
        }
        return is_lost;
    });
}

// DEATH-16 (c). A Base that has reset its end never acks, so FIX-35 cannot wait for that. It asks
// for an answer instead.
bool waits_for_condemned(const CellApp& app, const Settings& settings) {
    return settings.keeps(Switch::await_condemned) &&
           !settings.keeps(Switch::barrier_never_times_out) &&
           std::ranges::any_of(app.condemned, [](const auto& entry) {
               return entry.second.has_unacked_critical();
           });
}

void announce_condemned(Turn& turn, EntityId id, const Channel& channel) {
    if (channel.has_unacked_critical() && turn.keeps(Switch::await_condemned) &&
        turn.keeps(Switch::barrier_never_times_out)) {
        request_emergency(turn, id, channel.peer(), no_space, {turn.self(), channel.version()});
    }
}

void take_stock(Turn& turn) {
    if (const Shared<Roll> roll = std::exchange(turn.app.mourning.roll, nullptr)) {
        answer_roll(turn, *roll);
    }
    watch_unannounced_reals(turn);
    report_departures(turn);
    for (const auto& [id, channel] : turn.app.condemned) {
        announce_condemned(turn, id, channel);
    }
}

void begin_round(Turn& turn, std::uint8_t round, const LostGhosts& lost = {}) {
    Mourning& mourning = turn.app.mourning;
    mourning.round = round;
    for (const NodeId app : mourning.survivors) {
        DeathMarker marker{mourning.last_death, round};
        for (const auto& [entity, sender] : lost) {
            if (sender == app) {
                marker.lost.push_back(entity);
            }
        }
        turn.post(app, Message(std::move(marker)));
    }
}

bool may_acknowledge(const CellApp& app, const Settings& settings) {
    const Mourning& mourning = app.mourning;
    return !mourning.dead.empty() && mourning.round == 0 && mourning.watched.empty() &&
           (mourning.requests.empty() || !settings.keeps(Switch::await_emergencies)) &&
           !waits_for_condemned(app, settings);
}

// DEATH-16
void acknowledge_if_done(Turn& turn) {
    if (may_acknowledge(turn.app, turn.settings())) {
        for (const NodeId dead : std::exchange(turn.app.mourning.dead, {})) {
            turn.post(turn.settings().manager, Message(AckCellAppDeath{dead}));
        }
    }
}

void advance_rounds(Turn& turn) {
    Mourning& mourning = turn.app.mourning;
    const auto has_marked = [&](NodeId app) {
        const auto mark = mourning.marks.find(app);
        return mark != mourning.marks.end() && mark->second.number == mourning.last_death &&
               mark->second.round >= mourning.round;
    };
    if (mourning.round == 0 || !std::ranges::all_of(mourning.survivors, has_marked)) {
        return;
    }
    if (mourning.round == last_round) {
        mourning.round = 0;
        acknowledge_if_done(turn);
    } else if (mourning.round == round_that_settles) {
        const LostGhosts lost = sweep_ghosts(turn);
        take_stock(turn);
        begin_round(turn, last_round, lost);
    } else {
        begin_round(turn, mourning.round + 1);
    }
}

}  // namespace

void on_cell_app_death(Turn& turn, const HandleCellAppDeath& notice) {
    Mourning& mourning = turn.app.mourning;
    const NodeId dead = notice.dead;
    turn.report({.event = Event::death_notice, .peer = dead});
    mourning.dead.push_back(dead);
    mourning.marks.erase(dead);
    std::erase_if(mourning.ignored, [&](const auto& source) { return source.sender == dead; });
    erase_one(turn.app.unreachable, dead);
    erase_one(turn.app.leaving, dead);
    expect_no_answer(turn.app, dead);
    turn.app.channels.close(dead, turn);  // DEATH-15
    forget_peer(turn, dead);
    for (auto& [id, entity] : turn.app.entities) {
        if (entity.real && has_haunt(entity, dead)) {
            drop_haunt(turn, entity, dead);  // DEATH-11
        }
    }
    judge_ghosts(turn, dead);
    forget_routes_to(turn, dead);
    begin_mourning(turn, notice);
}

void begin_mourning(Turn& turn, const HandleCellAppDeath& notice) {
    Mourning& mourning = turn.app.mourning;
    if (!contains(mourning.dead, notice.dead)) {
        mourning.dead.push_back(notice.dead);
    }
    mourning.last_death = notice.number;
    mourning.survivors = notice.survivors;
    if (turn.keeps(Switch::flush_before_ack)) {
        begin_round(turn, 1);
    } else {
        take_stock(turn);
    }
    turn.arm(Timer::death_ack, turn.now() + (2 * turn.settings().tick));
}

void on_death_marker(Turn& turn, NodeId from, const DeathMarker& marker) {
    turn.app.mourning.marks[from] = {marker.number, marker.round};
    for (const EntityId id : marker.lost) {
        if (Entity* entity = turn.find_real(id); entity != nullptr && has_haunt(*entity, from)) {
            turn.reach(Probe::ghost_made_anew);
            delete_ghost_on(turn, *entity, from);
            if (has_open_cell(*turn.find_cell(entity->space), from, turn.settings())) {
                create_ghost_on(turn, *entity, from);
            }
        }
    }
    advance_rounds(turn);
}

void on_emergency_reply(Turn& turn, const EmergencyReply& reply) {
    std::erase_if(turn.app.mourning.requests, [&](const Mourning::Request& request) {
        if (request.body.request != reply.request) {
            return false;
        }
        if (const auto left = turn.app.condemned.find(request.entity);
            reply.is_shut_out && left != turn.app.condemned.end() &&
            left->second.version() == request.body.version) {
            turn.app.condemned.erase(left);
        }
        return true;
    });
    acknowledge_if_done(turn);
}

void review_mourning(Turn& turn) {
    Mourning& mourning = turn.app.mourning;
    std::erase_if(mourning.watched, [&](EntityId id) {
        if (is_unannounced(turn.app, id)) {
            turn.find(id)->real->channel.resend_criticals(turn);
            return false;
        }
        if (const auto left = turn.app.condemned.find(id); left != turn.app.condemned.end()) {
            announce_condemned(turn, id, left->second);
        }
        return true;
    });
    if (!turn.keeps(Switch::emergency_never_times_out)) {
        std::erase_if(mourning.requests, [&](const Mourning::Request& request) {
            return request.deadline.value <= turn.now();
        });
    }
    acknowledge_if_done(turn);
    if (!mourning.dead.empty()) {
        turn.arm(Timer::death_ack, turn.now() + (2 * turn.settings().tick));
    }
}

bool has_review_due(const CellApp& app, const Settings& settings) {
    return may_acknowledge(app, settings) ||
           !std::ranges::all_of(app.mourning.watched,
                                [&](EntityId id) { return is_unannounced(app, id); });
}

bool suspends_offloads(const CellApp& app, const Settings& settings) {
    return !app.mourning.dead.empty() && settings.keeps(Switch::suspend_offloads);
}

void note_departure(Turn& turn, EntityId id, Departure departure) {
    if (departure.base != no_node && turn.keeps(Switch::report_departures)) {
        turn.app.departures[id] = departure;
    }
}

void request_emergency(Turn& turn, EntityId id, NodeId base, SpaceId space,
                       EmergencySetCurrentCell request) {
    const bool is_about_loss = request.app != turn.self();
    if (base == no_node || (is_about_loss && !turn.keeps(Switch::send_emergencies))) {
        return;
    }
    if (turn.app.channels.is_dead(base)) {
        base = turn.app.base_homes[index_of(id)];
    }
    request.request = ++turn.app.mourning.last_request;
    turn.post(base, {id, space, request});
    turn.app.mourning.requests.push_back({id, space, request, {turn.now() + emergency_patience}});
}

}  // namespace ghostsim::bigworld
