#include <ghostsim/model/bigworld/cellapp/dispatch.hpp>
#include <ghostsim/model/bigworld/cellapp/ghosts.hpp>
#include <ghostsim/model/bigworld/cellapp/playback.hpp>

namespace ghostsim::bigworld {
namespace {

/// Far beyond any honest playback, which takes each stored message once or twice.
constexpr std::size_t plays_per_message_max = 100;

void promote(Turn& turn, GhostBuffers::Source source) {
    if (turn.keeps(Switch::promote_delayed)) {
        turn.app.buffers.promote(source);
    }
}

// BUF-7
void replay(Turn& turn, NodeId sender, const StoredMessage& stored) {
    const Message& message = stored.message;
    Entity* entity = turn.find(message.entity);
    if (stored.has_failed_counter_test) {
        turn.require(entity != nullptr,
                     "BUF-7: a delayed ghostSetReal is replayed on an entity that exists",
                     message.entity);
        apply_to_ghost(turn, sender, *entity, message);
    } else if (!message.is<CreateGhost>()) {
        dispatch_ghost_only(turn, sender, message, Arriving::replayed);
    } else if (entity != nullptr) {
        turn.reach(Probe::create_ghost_delayed_again);
        delay(turn, sender, stored);
    } else if (turn.find_cell(message.space) != nullptr) {
        create_ghost(turn, sender, message);
    } else if (turn.keeps(Switch::stored_ghost_outlives_cell)) {
        // The rest of this lifespan comes from other senders too, and only a ghost can take it.
        turn.reach(Probe::ghost_without_cell);
        create_ghost(turn, sender, message);
    } else {
        turn.report(Event::discard, message, sender);
    }
}

}  // namespace

void store(Turn& turn, NodeId from, const Message& message) {
    if (message.is<Onload>()) {
        turn.reach(Probe::stored_onload);
    }
    turn.report(Event::ghost_store, message, from);
    turn.require(turn.app.buffers.store({message.entity, from}, message),
                 "INV-7: a sender's stored messages begin with createGhost or ghostSetReal",
                 message.entity);
}

void delay(Turn& turn, NodeId from, StoredMessage start) {
    turn.report(Event::ghost_store, start.message, from);
    const GhostBuffers::Source source{start.message.entity, from};
    turn.app.buffers.delay(source, std::move(start));
}

// BUF-6
void play_subsequence(Turn& turn, EntityId id, NodeId sender) {
    GhostBuffers& buffers = turn.app.buffers;
    const GhostBuffers::Source source{id, sender};
    promote(turn, source);
    std::size_t plays_left = plays_per_message_max * buffers.of(source).main.size();
    while (const std::optional<StoredMessage> next = buffers.take(source)) {
        turn.require(plays_left-- > 0, "BUF-6: playback ends", id);
        const bool was_last = buffers.of(source).is_empty();
        if (const auto* handover = next->message.body.get_if<GhostSetNextReal>();
            handover != nullptr && !buffers.of({id, handover->next_real}).is_empty()) {
            turn.reach(Probe::playback_nested);
        }
        turn.report(Event::ghost_play, next->message, sender);
        replay(turn, sender, *next);

        // BUF-9: the engine now discards the lists, with whatever was stored in them meanwhile.
        if (was_last && buffers.of(source).delayed.empty()) {
            while (const std::optional<StoredMessage> lost = buffers.take(source)) {
                turn.report(Event::ghost_discard, lost->message, sender);
            }
        }
        if (next->message.ends_subsequence() && turn.keeps(Switch::stop_playback_at_end)) {
            return;
        }
        // FIX-24. If the new real destroyed itself, BUF-10 has put another lifespan in main.
        if (next->message.is<Onload>() && turn.keeps(Switch::stop_playback_at_onload)) {
            return;
        }
    }
}

// BUF-10
void play_new_lifespan(Turn& turn, EntityId id) {
    if (!turn.keeps(Switch::play_new_lifespan)) {
        return;
    }
    for (const NodeId sender : turn.by_address(turn.app.buffers.senders_of(id))) {
        promote(turn, {id, sender});
        const GhostBuffers::Lists& lists = turn.app.buffers.of({id, sender});
        if (lists.has_queued() && lists.main.front().message.is<CreateGhost>()) {
            turn.reach(Probe::new_lifespan_played);
            play_subsequence(turn, id, sender);
            return;
        }
    }
}

}  // namespace ghostsim::bigworld
