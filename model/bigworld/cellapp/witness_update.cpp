#include <algorithm>
#include <cstdint>
#include <iterator>
#include <span>
#include <utility>
#include <variant>
#include <vector>

#include <ghostsim/model/bigworld/cellapp/aoi.hpp>
#include <ghostsim/model/bigworld/cellapp/history.hpp>
#include <ghostsim/model/bigworld/cellapp/player.hpp>
#include <ghostsim/model/bigworld/cellapp/witness_update.hpp>
#include <ghostsim/model/overloaded.hpp>

namespace ghostsim::bigworld {
namespace {

constexpr std::size_t alias_count = 255;
constexpr Distance detail_hysteresis = 10 * metre;
constexpr std::int64_t whole_priority = 1000;
constexpr std::int64_t priority_span = 5 * whole_priority;
constexpr EventNumber level_never_held = -1;

/// AOI-13. The finest is 0.
std::size_t level_of(const Broadcast& broadcast, std::span<const Distance> limits) {
    return std::ranges::find(limits, broadcast.detail_distance) - limits.begin();
}

bool needs_finer_level(const EntityCache& entry, Distance distance,
                       std::span<const Distance> limits) {
    return entry.level > 0 && distance < limits[entry.level - 1];
}

bool needs_coarser_level(const EntityCache& entry, Distance distance,
                         std::span<const Distance> limits) {
    return entry.level < limits.size() && distance > limits[entry.level] + detail_hysteresis;
}

/// One tick's work of one Witness.
class WitnessUpdate {
public:
    WitnessUpdate(Turn& turn, Entity& viewer)
        : turn_(&turn), viewer_(&viewer), witness_(&*viewer.real->witness) {}

    /// `awaited` are the peers that have not reported the tick, which ends at `due`.
    void run(Time due, const std::vector<NodeId>& awaited) {
        const std::int32_t budget = turn_->settings().client_budget;
        const std::int32_t allowance = budget - witness_->deficit;
        send_ride();
        const std::int32_t spent_on_ride = spent_;
        has_sent_work_ = false;
        visit_entries(allowance);
        witness_->deficit =
            turn_->keeps(Switch::carry_deficit) ? std::clamp(spent_ - allowance, 0, budget) : 0;
        ++witness_->update_count;
        if (has_sent_work_ || spent_ - spent_on_ride > budget) {
            turn_->report({.event = Event::witness_update,
                           .entity = viewer_->id,
                           .id = witness_->update_count,
                           .due = due,
                           .awaiting = awaited,
                           .bytes = static_cast<std::uint32_t>(spent_ - spent_on_ride),
                           .budget = static_cast<std::uint32_t>(budget)});
        }
        flush_to_client(*turn_, *viewer_);
    }

private:
    void send(Message message) {
        spent_ += static_cast<std::int32_t>(message.wire_size());
        has_sent_work_ = has_sent_work_ || message.effort == Effort::work;
        viewer_->real->channel.add(std::move(message), *turn_);
    }

    [[nodiscard]] Distance distance_to(const Entity& seen) const {
        return distance_between(viewer_->replica.position, seen.replica.position);
    }

    [[nodiscard]] std::span<const Distance> limits_of(const Entity& seen) const {
        return turn_->settings().detail_distances[index_of(seen.id)];
    }

    // AOI-16
    void send_ride() {
        if (!viewer_->is_riding()) {
            return;
        }
        send(housekeeping({viewer_->id, AvatarUpdate{viewer_->replica.position, turn_->now()}}));
        EntityCache* entry = find_entry(*witness_, viewer_->replica.vehicle);
        if (entry != nullptr && entry->is_updatable()) {
            sent_vehicle_ = entry->id;
            update(*entry, *turn_->find(entry->id));
        }
    }

    // AOI-16, AOI-17
    void visit_entries(std::int32_t allowance) {
        std::vector<EntityCache*> queue;
        for (EntityCache& entry : witness_->entries) {
            if (entry.handshake != Handshake::request_pending) {
                queue.push_back(&entry);
            }
            aliases_in_use_ += entry.has_alias ? 1 : 0;
        }
        std::ranges::sort(
            queue, {}, [](const EntityCache* entry) { return std::pair(entry->priority, entry); });
        const std::int64_t limit = queue.empty() ? 0 : queue.front()->priority + priority_span;
        auto next = queue.begin();
        for (; next != queue.end() && (*next)->priority < limit; ++next) {
            if (spent_ >= allowance - 2) {
                turn_->reach(Probe::budget_exhausted);
                break;
            }
            visit(**next);
        }
        for (auto visited = queue.begin(); visited != next; ++visited) {
            (*visited)->priority =
                next == queue.end() ? 0 : std::max((*visited)->priority, (*next)->priority);
        }
        std::erase_if(witness_->entries,
                      [](const EntityCache& entry) { return entry.id == no_entity; });
    }

    // AOI-6
    void visit(EntityCache& entry) {
        if (entry.is_gone()) {
            leave(entry);
            report_rules_ended(*turn_, viewer_->id, entry);
            entry.id = no_entity;
            return;
        }
        Entity& seen = *turn_->find(entry.id);
        if (entry.is_withheld) {
            leave(entry);
        } else if (entry.handshake == Handshake::create_pending) {
            create(entry, seen);
            raise_priority(entry, seen);
        } else if (entry.handshake == Handshake::done) {
            if (entry.id != sent_vehicle_) {
                update(entry, seen);
            }
            raise_priority(entry, seen);
        } else {
            if (entry.handshake == Handshake::refresh) {
                turn_->reach(Probe::entry_refreshed);
                leave(entry);
            }
            enter(entry, seen);
        }
    }

    void leave(EntityCache& entry) {
        const bool is_known =
            std::exchange(entry.handshake, Handshake::enter_pending) != Handshake::enter_pending;
        if (is_known || (entry.is_gone() && !turn_->keeps(Switch::leave_silently))) {
            send({entry.id, LeaveAoi{}});
        }
        aliases_in_use_ -= std::exchange(entry.has_alias, false) ? 1 : 0;
    }

    // AOI-9
    void enter(EntityCache& entry, const Entity& seen) {
        entry.handshake = Handshake::request_pending;
        entry.has_alias = seen.replica.is_volatile && aliases_in_use_ < alias_count;
        aliases_in_use_ += entry.has_alias ? 1 : 0;
        send({entry.id, EnterAoi{}});
    }

    /// Those of the entry's detail level that changed after that event.
    [[nodiscard]] std::vector<Property> changed_since(EventNumber number, const EntityCache& entry,
                                                      const Entity& seen) const {
        std::vector<Property> changed;
        for (const Property& property : seen.replica.properties) {
            const PropertySpec& spec = turn_->settings().spec_of(seen.id, property.id);
            const bool is_public =
                is_seen_by_other_clients(spec.domain) || !turn_->keeps(Switch::show_only_public);
            if (is_public && level_of(spec.broadcast, limits_of(seen)) == entry.level &&
                property.stamp > number) {
                changed.push_back(property);
            }
        }
        return changed;
    }

    void create(EntityCache& entry, const Entity& seen) {
        entry.handshake = Handshake::done;
        entry.cursor = seen.replica.last_event;
        entry.vehicle = seen.replica.vehicle;
        entry.level_cursors.assign(limits_of(seen).size(), level_never_held);
        entry.level = static_cast<std::uint8_t>(entry.level_cursors.size());
        send({seen.id, CreateClientEntity{portrait_of(
                           *turn_, seen, changed_since(level_never_held, entry, seen))}});
    }

    // AOI-12
    void update(EntityCache& entry, Entity& seen) {
        if (turn_->keeps(Switch::test_history_at_each_visit) &&
            has_missed_events(*turn_, entry, seen)) {
            entry.handshake = Handshake::refresh;
            return;
        }
        if (std::exchange(entry.vehicle, seen.replica.vehicle) != seen.replica.vehicle) {
            send({seen.id, SetVehicle{entry.vehicle}});
        }
        Messages events = events_for(entry, seen);
        if (seen.replica.is_volatile) {
            send(housekeeping({seen.id, AvatarUpdate{.position = seen.replica.position,
                                                     .sent = turn_->now(),
                                                     .is_reliable = !events.empty(),
                                                     .has_alias = entry.has_alias}}));
        }
        for (Message& event : events) {
            send(std::move(event));
        }
        if (entry.cursor > seen.replica.last_event) {
            turn_->reach(Probe::cursor_stepped_back);
        }
        entry.cursor = seen.replica.last_event;
        adjust_level(entry, seen);
        note_witnessed(*turn_, seen);
    }

    // AOI-13
    [[nodiscard]] Messages events_for(const EntityCache& entry, const Entity& seen) const {
        Messages messages;
        const std::vector<HistoryEvent>& events = seen.history.events;
        for (auto event = std::ranges::upper_bound(events, entry.cursor, {}, &HistoryEvent::number);
             event != events.end(); ++event) {
            const Broadcast broadcast = broadcast_of(*turn_, seen.id, *event->what);
            std::visit(Overloaded{
                           [&](const Property& property) {
                               if (level_of(broadcast, limits_of(seen)) >= entry.level) {
                                   messages.emplace_back(seen.id, UpdateEntity{{property}});
                               }
                           },
                           [&](const MethodCall& call) {
                               if (broadcast.detail_distance == 0 ||
                                   distance_to(seen) < broadcast.detail_distance) {
                                   messages.emplace_back(seen.id, CallClientMethod{call});
                               }
                           },
                           [&](Point position) {
                               messages.emplace_back(seen.id, AvatarUpdate{.position = position,
                                                                           .sent = turn_->now(),
                                                                           .is_reliable = true});
                           },
                       },
                       *event->what);
        }
        return messages;
    }

    // AOI-13
    void adjust_level(EntityCache& entry, const Entity& seen) {
        const Distance distance = distance_to(seen);
        while (needs_finer_level(entry, distance, limits_of(seen))) {
            --entry.level;
            std::vector<Property> changed =
                changed_since(entry.level_cursors[entry.level], entry, seen);
            if (!changed.empty() && turn_->keeps(Switch::catch_up_on_detail)) {
                turn_->reach(Probe::detail_caught_up);
                send({seen.id, UpdateEntity{std::move(changed)}});
            }
        }
        while (needs_coarser_level(entry, distance, limits_of(seen))) {
            entry.level_cursors[entry.level++] = entry.cursor;
        }
    }

    // AOI-17
    void raise_priority(EntityCache& entry, const Entity& seen) const {
        const std::int64_t rise =
            whole_priority + (distance_to(seen) * whole_priority / (5 * metre));
        entry.last_rise = entry.last_rise == 0 ? rise : std::min(rise, entry.last_rise * 9 / 8);
        entry.priority += entry.last_rise;
    }

    Turn* turn_;
    Entity* viewer_;
    Witness* witness_;
    std::int32_t spent_ = 0;
    bool has_sent_work_ = false;
    std::size_t aliases_in_use_ = 0;
    EntityId sent_vehicle_ = no_entity;
};

bool is_behind(const Sightlines& sightlines, NodeId peer) {
    const auto known = sightlines.peer_ticks.find(peer);
    return known == sightlines.peer_ticks.end() || known->second < sightlines.owed_tick;
}

// AOI-14
void run_witnesses(Turn& turn, bool is_overdue) {
    Sightlines& sightlines = turn.app.sightlines;
    if (!sightlines.owed_tick) {
        return;
    }
    const auto is_awaited = [&](NodeId peer) { return is_behind(sightlines, peer); };
    if (!is_overdue && std::ranges::any_of(turn.app.peers, is_awaited) &&
        turn.keeps(Switch::await_peers)) {
        return;
    }
    std::vector<NodeId> awaited;
    std::ranges::copy_if(turn.app.peers, std::back_inserter(awaited), is_awaited);
    sightlines.owed_tick.reset();
    const Time due = is_overdue ? turn.now() : sim::next_multiple(turn.now(), turn.settings().tick);
    for (const EntityId id : sightlines.witnesses) {
        WitnessUpdate(turn, *turn.find(id)).run(due, awaited);
    }
}

}  // namespace

void run_overdue_witnesses(Turn& turn) {
    run_witnesses(turn, true);
}

// A tick that a step fires has no peers to wait for.
void note_tick_complete(Turn& turn) {
    if (turn.settings().has_clients) {
        turn.app.sightlines.owed_tick = turn.game_time();
        run_witnesses(turn, turn.is_fired(Timer::tick));
    }
}

void on_remote_tick_complete(Turn& turn, NodeId peer, Tick tick) {
    if (turn.settings().has_clients) {
        turn.app.sightlines.peer_ticks[peer] = tick;
        run_witnesses(turn, false);
    }
}

bool has_news_for_client(const CellApp& app, const Entity& viewer, const Settings& settings) {
    return std::ranges::any_of(viewer.real->witness->entries, [&](const EntityCache& entry) {
        if (!entry.is_updatable()) {
            const bool waits_unseen = entry.is_withheld && !entry.is_gone() &&
                                      entry.handshake == Handshake::enter_pending;
            return entry.handshake != Handshake::request_pending && !waits_unseen;
        }
        const Entity& seen = app.entities.at(entry.id);
        return entry.cursor != seen.replica.last_event || entry.vehicle != seen.replica.vehicle ||
               needs_finer_level(entry,
                                 distance_between(viewer.replica.position, seen.replica.position),
                                 settings.detail_distances[index_of(entry.id)]);
    });
}

}  // namespace ghostsim::bigworld
