#pragma once

#include <map>
#include <set>
#include <tuple>
#include <utility>
#include <vector>

#include <ghostsim/model/handoff/messages.hpp>

// RH-14 to RH-17. A region and the AOI service each both publish and subscribe.

namespace ghostsim::handoff {

Square square_at(SpaceId space, Point at, const kit::Context& context);
bool are_adjacent(const Square& left, const Square& right);

/// Tells each subscriber of the entities in its squares.
class Publisher {
public:
    /// It hears of every entity, as the AOI service does.
    void add_omniscient(NodeId subscriber) { subscriptions_[subscriber].wants_all = true; }
    /// No square ends the subscription.
    void subscribe(NodeId subscriber, std::vector<Square> squares, const Turn& turn);
    void forget(NodeId subscriber) { subscriptions_.erase(subscriber); }
    /// Null if the entity is no longer here.
    void publish(EntityId id, const Shared<Sighting>& seen, const Turn& turn);
    [[nodiscard]] Shared<Sighting> current(EntityId id) const {
        const auto found = current_.find(id);
        return found == current_.end() ? nullptr : found->second;
    }

    template <class Self>
    static auto fields(Self& self) {
        return std::tie(self.current_, self.subscriptions_);
    }

private:
    struct Subscription {
        bool wants_all = false;
        /// Ascending.
        std::vector<Square> squares;
        std::set<EntityId> told;
    };

    static void tell(NodeId subscriber, Subscription& subscription, EntityId id,
                     const Shared<Sighting>& seen, const Turn& turn);

    std::map<EntityId, Shared<Sighting>> current_;
    std::map<NodeId, Subscription> subscriptions_;
};

/// What publishers have said. During a handoff two of them speak of one entity.
class Hearsay {
public:
    /// False unless the message is an Enter, an Update or a Leave.
    bool hear(NodeId from, const Message& message);
    /// Returns the entities that it had spoken of.
    std::vector<EntityId> forget(NodeId publisher);

    /// What came last, which need not be the newest (RH-9). Null if nobody speaks of it.
    [[nodiscard]] Shared<Sighting> latest(EntityId id) const;
    [[nodiscard]] std::vector<EntityId> entities() const;

    template <class Self>
    static auto fields(Self& self) {
        return std::tie(self.reports_);
    }

private:
    bool withdraw(EntityId id, NodeId publisher);

    std::map<EntityId, std::vector<std::pair<NodeId, Shared<Sighting>>>> reports_;
};

}  // namespace ghostsim::handoff
