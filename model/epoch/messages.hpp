#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
#include <variant>
#include <vector>

#include <ghostsim/model/epoch/rules.hpp>
#include <ghostsim/model/kit/atlas.hpp>
#include <ghostsim/model/kit/plain_client.hpp>

namespace ghostsim::epoch {

using kit::Avatar;
using kit::is;
using kit::Shared;
using Epoch = std::uint32_t;

struct DestroyRequest {};

/// Anything that is meant for the real.
struct Mail {
    static constexpr std::string_view name = "entityCall";
    NodeId sender = no_node;
    /// The sender's count of its mail to this entity, from 1 (RW-45).
    std::uint32_t number = 0;
    std::variant<kit::Call, kit::Steer, DestroyRequest> content;
    /// A bounce then goes to the Base, which alone knows when to try again.
    bool is_via_base = false;

    [[nodiscard]] std::uint64_t call_id() const {
        const auto* call = std::get_if<kit::Call>(&content);
        return call == nullptr ? 0 : call->id;
    }
};
struct Bounce {
    static constexpr std::string_view name = "bounce";
    Mail mail;
};

/// All that moves (RW-31, RW-45).
struct Passenger {
    Avatar avatar;
    /// Of its last attempt. It has the one by which it arrived.
    Epoch last_attempt = 0;
    /// By sender: how much of its mail has run, and what came ahead of its turn.
    std::map<NodeId, std::uint32_t> delivered;
    std::vector<Mail> early;
};

struct Prepare {
    static constexpr std::string_view name = "migration.prepare";
    Epoch epoch = 0;
};
struct Transfer {
    static constexpr std::string_view name = "migration.transfer";
    Shared<Passenger> snapshot;
    /// Of a teleport.
    EntityId near = no_entity;
    std::optional<Point> to;

    [[nodiscard]] std::uint32_t size() const {
        constexpr std::size_t per_sender = 8;
        constexpr std::size_t per_mail = 20;
        return snapshot->avatar.size() +
               static_cast<std::uint32_t>((per_sender * snapshot->delivered.size()) +
                                          (per_mail * snapshot->early.size()));
    }
};
struct Commit {
    static constexpr std::string_view name = "migration.commit";
    Epoch epoch = 0;
};
struct Refuse {
    static constexpr std::string_view name = "migration.refuse";
    Epoch epoch = 0;
};
/// No host means that the entity was destroyed.
struct Rebind {
    static constexpr std::string_view name = "migration.rebind";
    NodeId host = no_node;
    Epoch epoch = 0;
};

using Body =
    std::variant<Prepare, Transfer, Commit, Refuse, Rebind, Mail, Bounce, kit::ClientCall,
                 kit::Steer, kit::CallToBase, kit::CallToClient, kit::MapUpdate, kit::LoadReport>;
using Message = kit::Message<Body>;
using Turn = kit::Turn<Body>;

/// What a Base or a CellApp keeps in order to reach an entity.
struct Address {
    NodeId host = no_node;
    Epoch epoch = 0;
    std::uint32_t sent = 0;

    /// RW-33, RW-44. False if the news is out of date.
    bool follow(const Rebind& news, const Turn& turn) {
        if (news.epoch <= epoch) {
            turn.reach(Probe::stale_rebind);
            if (turn.keeps(Switch::epoch_on_rebind)) {
                return false;
            }
        }
        host = news.host;
        epoch = news.epoch;
        return true;
    }
};

}  // namespace ghostsim::epoch
