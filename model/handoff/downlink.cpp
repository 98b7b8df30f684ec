#include <memory>
#include <utility>

#include <ghostsim/model/handoff/downlink.hpp>

namespace ghostsim::handoff {
namespace {

Session session_in(const Message& message) {
    return message.body.visit([](const auto& body) -> Session {
        if constexpr (requires { body.session; }) {
            return body.session;
        } else {
            return 0;
        }
    });
}

}  // namespace

void Downlink::take(NodeId from, NodeId routed, const Message& message, const Turn& turn) {
    if (session_in(message) != session_) {
        return;
    }
    if (from == routed) {
        pass(message, turn);
    } else if (message.body.get_if<Crossing>() != nullptr) {
        early_[from] = {message};
    } else if (const auto early = early_.find(from); early != early_.end()) {
        early->second.push_back(message);
    }
}

void Downlink::on_rerouted(NodeId routed, const Turn& turn) {
    if (const auto early = early_.extract(routed)) {
        for (const Message& message : early.mapped()) {
            pass(message, turn);
        }
    }
}

void Downlink::pass(const Message& message, const Turn& turn) {
    if (const auto* crossing = message.body.get_if<Crossing>()) {
        cross(message.entity, *crossing, turn);
        return;
    }
    if (const auto* enter = message.body.get_if<ViewEnter>()) {
        shown_[enter->seen->entity] = enter->seen->version;
    } else if (const auto* update = message.body.get_if<ViewUpdate>()) {
        DataVersion& shown = shown_[update->seen->entity];
        if (update->seen->version < shown) {
            turn.reach(Probe::old_version_dropped);
            if (turn.keeps(Switch::filter_by_version)) {
                return;
            }
        }
        shown = update->seen->version;
    } else {
        shown_.erase(message.body.get<ViewLeave>().other);
    }
    enqueue(message.entity, message.body, turn);
}

// The old region's leaves, the new one's enters with basic data, and then their detail.
void Downlink::cross(EntityId player, const Crossing& crossing, const Turn& turn) {
    const NodeId client = turn.settings().clients[index_of(player)];
    const bool has_own_queue = turn.keeps(Switch::crossing_queue);
    std::map<EntityId, DataVersion> old = std::exchange(shown_, {});
    if (has_own_queue) {
        for (const Body& stale : std::exchange(backlog_, {})) {
            if (const auto* leave = stale.get_if<ViewLeave>()) {
                old.emplace(leave->other, 0);
            }
        }
    }
    old.erase(player);
    const auto send_leaves = [&] {
        for (const auto& [other, version] : old) {
            has_own_queue ? turn.send(client, player, ViewLeave{session_, other})
                          : enqueue(player, ViewLeave{session_, other}, turn);
        }
    };
    if (turn.keeps(Switch::leaves_before_enters)) {
        send_leaves();
    }
    for (const Shared<Sighting>& seen : crossing.seen) {
        shown_[seen->entity] = seen->version;
        turn.send(client, player,
                  ViewEnter{session_, std::make_shared<Sighting>(seen->without_values())});
    }
    if (!turn.keeps(Switch::leaves_before_enters)) {
        send_leaves();
    }
    for (const Shared<Sighting>& seen : crossing.seen) {
        enqueue(player, ViewUpdate{session_, seen}, turn);
    }
}

void Downlink::enqueue(EntityId player, Body body, const Turn& turn) {
    backlog_.push_back(std::move(body));
    if (!turn.is_armed(Timer::frame, player)) {
        const std::int64_t frame = turn.now() / frame_period;
        sent_in_frame_ = std::exchange(frame_, frame) == frame ? sent_in_frame_ : 0;
        drain(player, turn);
    }
}

void Downlink::on_frame(EntityId player, const Turn& turn) {
    frame_ = turn.now() / frame_period;
    sent_in_frame_ = 0;
    drain(player, turn);
}

void Downlink::drain(EntityId player, const Turn& turn) {
    auto next = backlog_.begin();
    for (; next != backlog_.end() && sent_in_frame_ < turn.option(Option::updates_per_frame);
         ++next, ++sent_in_frame_) {
        turn.send(turn.settings().clients[index_of(player)], player, std::move(*next));
    }
    backlog_.erase(backlog_.begin(), next);
    if (!backlog_.empty()) {
        turn.reach(Probe::update_backlog);
        turn.arm(Timer::frame, player, sim::next_multiple(turn.now(), frame_period) - turn.now());
    }
}

}  // namespace ghostsim::handoff
