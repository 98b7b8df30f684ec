#include <algorithm>
#include <cstdlib>

#include <ghostsim/model/handoff/interest.hpp>

namespace ghostsim::handoff {

Square square_at(SpaceId space, Point at, const kit::Context& context) {
    const Point square = square_of(at, context.option(Option::aoi_square));
    return {space, square.x, square.z};
}

bool are_adjacent(const Square& left, const Square& right) {
    return left.space == right.space && std::abs(left.column - right.column) <= 1 &&
           std::abs(left.row - right.row) <= 1;
}

void Publisher::tell(NodeId subscriber, Subscription& subscription, EntityId id,
                     const Shared<Sighting>& seen, const Turn& turn) {
    const bool is_wanted =
        seen &&
        (subscription.wants_all ||
         std::ranges::binary_search(subscription.squares, square_at(seen->space, seen->at, turn)));
    if (!is_wanted) {
        if (subscription.told.erase(id) > 0) {
            turn.send(subscriber, id, Leave{});
        }
    } else if (subscription.told.insert(id).second) {
        turn.send(subscriber, id, Enter{seen});
    } else {
        turn.send(subscriber, id, Update{seen});
    }
}

void Publisher::subscribe(NodeId subscriber, std::vector<Square> squares, const Turn& turn) {
    Subscription& subscription = subscriptions_[subscriber];
    subscription.squares = std::move(squares);
    for (const auto& [id, seen] : current_) {
        if (subscription.told.contains(id) !=
            std::ranges::binary_search(subscription.squares,
                                       square_at(seen->space, seen->at, turn))) {
            tell(subscriber, subscription, id, seen, turn);
        }
    }
}

void Publisher::publish(EntityId id, const Shared<Sighting>& seen, const Turn& turn) {
    const auto old = current_.extract(id);
    if (seen) {
        current_[id] = seen;
    }
    if (old && seen && old.mapped()->version == seen->version &&
        old.mapped()->owner == seen->owner) {
        return;
    }
    for (auto& [subscriber, subscription] : subscriptions_) {
        tell(subscriber, subscription, id, seen, turn);
    }
}

bool Hearsay::withdraw(EntityId id, NodeId publisher) {
    auto& reports = reports_[id];
    const bool had_spoken =
        std::erase_if(reports, [&](const auto& report) { return report.first == publisher; }) > 0;
    if (reports.empty()) {
        reports_.erase(id);
    }
    return had_spoken;
}

bool Hearsay::hear(NodeId from, const Message& message) {
    const auto* enter = message.body.get_if<Enter>();
    const auto* update = message.body.get_if<Update>();
    if (enter == nullptr && update == nullptr && message.body.get_if<Leave>() == nullptr) {
        return false;
    }
    withdraw(message.entity, from);
    if (enter != nullptr || update != nullptr) {
        reports_[message.entity].emplace_back(from, enter != nullptr ? enter->seen : update->seen);
    }
    return true;
}

std::vector<EntityId> Hearsay::forget(NodeId publisher) {
    std::vector<EntityId> ids = entities();
    std::erase_if(ids, [&](EntityId id) { return !withdraw(id, publisher); });
    return ids;
}

Shared<Sighting> Hearsay::latest(EntityId id) const {
    const auto found = reports_.find(id);
    return found == reports_.end() ? nullptr : found->second.back().second;
}

std::vector<EntityId> Hearsay::entities() const {
    std::vector<EntityId> ids;
    ids.reserve(reports_.size());
    for (const auto& [id, reports] : reports_) {
        ids.push_back(id);
    }
    return ids;
}

}  // namespace ghostsim::handoff
