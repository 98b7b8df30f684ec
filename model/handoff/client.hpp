#pragma once

#include <map>
#include <vector>

#include <ghostsim/model/handoff/streamer.hpp>

namespace ghostsim::handoff {

struct Client {
    EntityId player = no_entity;
    /// 0 while it is logged out.
    Session session = 0;
    Session last_session = 0;
    std::map<EntityId, Sighting> view;
    Streamer streamer;
    sim::Untracked<Shared<std::vector<Section>>> sections;
    sim::Untracked<std::uint64_t> bytes;

    void start(const Turn& turn);
    void on_message(NodeId from, const Message& message, const Turn& turn);
    void on_arrived(Sid sid, const Turn& turn);
    void on_timer(sim::TimerId /*timer*/, const Turn& turn) { streamer.on_frame(turn); }
    Refusal perform(const Action& action, const Turn& turn);
    void describe(std::vector<EntityView>& views, NodeId self) const;
};

}  // namespace ghostsim::handoff
