#include <algorithm>
#include <array>

#include <ghostsim/model/lists.hpp>
#include <ghostsim/scenarios/fuzz/coverage.hpp>
#include <ghostsim/sim/hash.hpp>

namespace ghostsim::scenarios {
namespace {

constexpr auto structural_messages =
    std::to_array<std::string_view>({"createGhost", "ghostSetReal", "ghostSetNextReal", "delGhost",
                                     "onload", "onloadTeleportedEntity"});

/// 0 for any other message.
char letter_of(std::string_view message) {
    const auto* const found = std::ranges::find(structural_messages, message);
    return found == structural_messages.end()
               ? '\0'
               : static_cast<char>('a' + (found - structural_messages.begin()));
}

/// How a queue begins and ends, and whether anything lies between. Its length would make a new
/// state of every longer one.
std::uint64_t shape_of(std::string_view queue) {
    const std::uint64_t length = std::min<std::size_t>(queue.size(), 3);
    return queue.empty() ? 0 : (((length * 256) + queue.back()) * 256) + queue.front();
}

enum class Role : std::uint8_t { absent, ghost, real };

Role role_on(NodeId node, const Whereabouts::Entity& entity) {
    if (entity.host == node) {
        return Role::real;
    }
    return entity.accepted_on(node) == no_node ? Role::absent : Role::ghost;
}

}  // namespace

void Coverage::begin(const WorldSpec& world) {
    node_count_ = world.names.nodes.size();
    entity_count_ = world.entities.size();
    space_count_ = world.spaces.size();
    inboxes_.assign(entity_count_ * node_count_, {});
}

void Coverage::on(const Fact& fact, const Whereabouts& whereabouts, std::size_t step) {
    step_ = static_cast<std::uint32_t>(step);
    switch (fact.event) {
        case Event::send:
            if (update_queues(fact)) {
                note_buffers(fact.entity, fact.peer, whereabouts);
            }
            break;
        case Event::receive:
            update_queues(fact);
            break;
        case Event::ghost_store:
        case Event::ghost_play:
        case Event::ghost_discard:
            if (update_queues(fact)) {
                note_buffers(fact.entity, fact.node, whereabouts);
                note_event(fact, whereabouts);
            }
            break;
        case Event::real_gain:
        case Event::real_lose:
        case Event::ghost_create:
        case Event::ghost_handover:
        case Event::ghost_delete:
            note_buffers(fact.entity, fact.node, whereabouts);
            note_event(fact, whereabouts);
            break;
        case Event::migration_phase:
        case Event::forward:
        case Event::discard:
        case Event::script_error:
        case Event::deferred_add:
        case Event::cell_add:
        case Event::cell_retire:
        case Event::cell_remove:
        case Event::cell_delete:
            note_event(fact, whereabouts);
            break;
        default:
            break;
    }
}

Coverage::Inbox& Coverage::inbox_of(EntityId entity, NodeId node) {
    return inboxes_[(index_of(entity) * node_count_) + index_of(node)];
}

bool Coverage::update_queues(const Fact& fact) {
    const char letter = letter_of(fact.name);
    if (letter == '\0') {
        return false;
    }
    const bool is_send = fact.event == Event::send;
    const NodeId sender = is_send ? fact.node : fact.peer;
    Inbox& inbox = inbox_of(fact.entity, is_send ? fact.peer : fact.node);
    Queue* queue = find_by(inbox, &Queue::sender, sender);
    if (queue == nullptr) {
        queue = &inbox.emplace_back(Queue{sender});
    }
    std::string& list = is_send || fact.event == Event::receive ? queue->in_flight : queue->stored;
    if (is_send || fact.event == Event::ghost_store) {
        list.push_back(letter);
    } else {
        erase_one(list, letter);
    }
    if (queue->in_flight.empty() && queue->stored.empty()) {
        inbox.erase(inbox.begin() + (queue - inbox.data()));
    }
    return true;
}

void Coverage::note_buffers(EntityId entity, NodeId node, const Whereabouts& whereabouts) {
    const Whereabouts::Entity& known = whereabouts.of(entity);
    const Inbox& inbox = inbox_of(entity, node);
    for (const Queue& queue : inbox) {
        sim::Digest state;
        state.add(index_of(role_on(node, known)));
        state.add(known.accepted_on(node) == queue.sender ? 1 : 0);
        state.add(shape_of(queue.stored));
        state.add(shape_of(queue.in_flight));
        note(Aspect::buffers, state.value());
    }
}

void Coverage::note_event(const Fact& fact, const Whereabouts& whereabouts) {
    sim::Digest state;
    state.add(index_of(fact.event));
    state.add(fact.name);
    // What waits for the node: the kinds of message at the head of a queue in flight, or stored.
    std::uint64_t kinds = 0;
    const auto add_inbox = [&](EntityId entity) {
        for (const Queue& queue : inbox_of(entity, fact.node)) {
            kinds |= queue.stored.empty() ? 0U : 1U << (queue.stored.back() - 'a');
        }
    };
    if (fact.entity != no_entity) {
        state.add(index_of(role_on(fact.node, whereabouts.of(fact.entity))));
        add_inbox(fact.entity);
    } else {
        for (std::size_t index = 0; index < entity_count_; ++index) {
            add_inbox(id_at<EntityId>(index));
        }
    }
    state.add(kinds);
    auto furthest = Whereabouts::Cell::live;
    for (std::size_t index = 0; index < space_count_; ++index) {
        furthest = std::max(furthest, whereabouts.cell(id_at<SpaceId>(index), fact.node));
    }
    state.add(index_of(furthest));
    note(Aspect::events, state.value());
}

void Coverage::note(Aspect aspect, std::uint64_t state) {
    if (seen_.insert(state).second) {
        sightings_.push_back({aspect, state, step_});
    }
}

}  // namespace ghostsim::scenarios
