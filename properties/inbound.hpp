#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string_view>
#include <tuple>

#include <ghostsim/properties/census.hpp>

namespace ghostsim::properties {

/// Something that is bound for a cell.
struct Arrival {
    std::string_view message;
    NodeId sender = no_node;
    /// Known only for a real that waits in a stored `onload`.
    EntityId entity = no_entity;
};

/// The ghosts and reals that have been sent to a cell and are not in it yet.
class Inbound {
public:
    void on_send(const Fact& fact, const Census& census);
    void on_receive(const Fact& fact);
    void on_store(const Fact& fact, const Census& census);
    void on_unstore(const Fact& fact);
    void on_gain(const Fact& fact);
    void on_crash(NodeId node);
    /// Nothing more passes between the two (DEATH-15).
    void on_parting(NodeId survivor, NodeId dead);

    /// A `createGhost` or `onload` that `node` has yet to receive.
    [[nodiscard]] std::optional<Arrival> on_the_wire(NodeId node, SpaceId space) const;
    /// An `onload` that `node` has stored.
    [[nodiscard]] std::optional<Arrival> stored(NodeId node, SpaceId space) const;

    template <class Self>
    static auto fields(Self& self) {
        return std::tie(self.traffic_, self.journeys_);
    }

private:
    struct Kind {
        NodeId sender = no_node;
        bool is_onload = false;
        SpaceId space = no_space;

        friend auto operator<=>(const Kind&, const Kind&) = default;
    };

    struct Traffic {
        Kind kind;
        std::uint32_t count = 0;
    };

    /// A teleport names no space: the destination chooses one, which shows in the `createGhost`
    /// that it stores just before the `onload`.
    struct Journey {
        SpaceId space = no_space;
        bool is_space_final = false;
        /// Set while the `onload` is stored.
        sim::Link stored;
    };

    Ledger<NodeId, Few<Traffic, 4>> traffic_;
    Ledger<EntityId, Journey> journeys_;
};

}  // namespace ghostsim::properties
