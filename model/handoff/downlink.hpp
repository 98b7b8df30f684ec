#pragma once

#include <cstdint>
#include <map>
#include <tuple>
#include <vector>

#include <ghostsim/model/handoff/messages.hpp>

namespace ghostsim::handoff {

/// The gateway's side of one client's view: the version filter (RH-9), the pace of a frame, and
/// the crossing queue (RH-18).
class Downlink {
public:
    [[nodiscard]] Session session() const { return session_; }
    /// The client starts with nothing.
    void reset(Session session) {
        *this = {};
        session_ = session;
    }

    /// For a Crossing, or a ViewEnter, ViewUpdate or ViewLeave. That of a region which the route
    /// does not name yet waits for it.
    void take(NodeId from, NodeId routed, const Message& message, const Turn& turn);
    void on_rerouted(NodeId routed, const Turn& turn);
    void on_frame(EntityId player, const Turn& turn);

    template <class Self>
    static auto fields(Self& self) {
        return std::tie(self.session_, self.shown_, self.backlog_, self.early_);
    }

private:
    void pass(const Message& message, const Turn& turn);
    void cross(EntityId player, const Crossing& crossing, const Turn& turn);
    void enqueue(EntityId player, Body body, const Turn& turn);
    void drain(EntityId player, const Turn& turn);

    Session session_ = 0;
    /// With what is in the backlog.
    std::map<EntityId, DataVersion> shown_;
    std::vector<Body> backlog_;
    std::map<NodeId, std::vector<Message>> early_;
    /// No part of the state: an exhaustive search has no frames.
    std::int64_t frame_ = 0;
    std::int64_t sent_in_frame_ = 0;
};

}  // namespace ghostsim::handoff
