#pragma once

#include <map>
#include <vector>

#include <ghostsim/model/epoch/messages.hpp>

namespace ghostsim::epoch {

struct Base {
    Address address;
    /// Bounced by the host that it names, so it waits for the next Rebind.
    std::vector<Mail> parked;
};

/// It keeps an address for every entity, since bounced mail goes through it (RW-44).
struct BaseApp {
    std::map<EntityId, Base> bases;

    void create_entities(const Turn& turn);
    void on_message(NodeId from, const Message& message, const Turn& turn);
    static void on_channel_closed(NodeId dead, const Turn& turn);
    Refusal perform(const Action& action, const Turn& turn);
    void describe(std::vector<EntityView>& views, NodeId self) const;
};

}  // namespace ghostsim::epoch
