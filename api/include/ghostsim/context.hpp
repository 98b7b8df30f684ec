#pragma once

#include <any>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <ghostsim/vocabulary.hpp>

namespace ghostsim::api {

namespace detail {
struct Snapshot;
class Handler;
}  // namespace detail

/// All of an entity at one moment: what a move must carry.
class Entity {
public:
    [[nodiscard]] EntityId id() const;
    /// Rises by one with each change.
    [[nodiscard]] std::int64_t version() const;
    /// Of what a ghost would hold, for Fact::state.
    [[nodiscard]] std::uint64_t digest() const;
    [[nodiscard]] SpaceId space() const;
    [[nodiscard]] Point at() const;
    /// Its canonical bytes, which let it be part of a node or a message.
    [[nodiscard]] std::string_view fields() const;

private:
    friend class detail::Handler;

    [[nodiscard]] const detail::Snapshot& snapshot() const;

    std::shared_ptr<const detail::Snapshot> snapshot_;
};

/// Why a real is gained or lost.
enum class Cause : std::uint8_t { offload, teleport, bounce, restore };

/// A message's `static constexpr Delivery delivery`, if it has one.
enum class Delivery : std::uint8_t {
    /// Once, and in order from one node to another, while both live.
    reliable,
    /// It may be lost, repeated or overtaken.
    unreliable,
    /// The same, but about no entity, in no trace, and no obstacle to rest.
    heartbeat,
};

// The steps of a scenario that a node can take.

struct Offload {
    EntityId entity = no_entity;
    NodeId to = no_node;
};

struct Teleport {
    EntityId entity = no_entity;
    /// Where `near` is believed to be real.
    NodeId to = no_node;
    EntityId near = no_entity;
    /// By default the position of `near`.
    std::optional<Point> at{};
};

struct Call {
    EntityId entity = no_entity;
    std::uint64_t id = 0;
    std::string_view name{};
    std::string_view route{};
    /// Stands for the step's `do`.
    std::uint32_t script = UINT32_MAX;
};

struct Destroy {
    EntityId entity = no_entity;
};

struct Move {
    EntityId entity = no_entity;
    Point to{};
    /// Millimetres a second; 0 jumps.
    std::int64_t speed = 0;
};

struct Set {
    EntityId entity = no_entity;
    std::string_view property{};
    /// JSON text.
    std::string value{};
};

/// All that one handler can reach besides its own node. A call that breaks its rules throws, and an
/// exception that leaves a handler violates `engine-assertion`.
class Context {
public:
    Context(const Context&) = delete;
    Context& operator=(const Context&) = delete;

    [[nodiscard]] virtual NodeId self() const = 0;
    /// By this node's clock.
    [[nodiscard]] virtual Duration now() const = 0;
    [[nodiscard]] virtual NodeId node(std::string_view name) const = 0;
    /// Those that the run began with.
    [[nodiscard]] virtual std::vector<NodeId> cell_apps() const = 0;
    [[nodiscard]] virtual std::vector<EntityId> entities() const = 0;
    [[nodiscard]] virtual NodeId first_host(EntityId entity) const = 0;

    // The reals on this node. ghostsim keeps them, and reports what befalls them.
    [[nodiscard]] virtual bool is_real(EntityId entity) const = 0;
    [[nodiscard]] virtual Entity copy_of(EntityId entity) const = 0;
    virtual Entity lose(EntityId entity, NodeId to, Cause cause) = 0;
    virtual void gain(const Entity& entity, NodeId from, Cause cause) = 0;
    virtual void apply(const Call& call) = 0;
    virtual void apply(const Destroy& destroy) = 0;
    virtual void apply(const Move& move) = 0;
    virtual void apply(const Set& set) = 0;
    /// Puts the entity beside `near`. Both are real here.
    virtual void apply(const Teleport& teleport) = 0;
    /// The step at hand cannot apply now. The handler must change nothing.
    virtual void refuse(std::string_view why) = 0;

    template <class Message>
    void send(NodeId to, EntityId entity, Message message) {
        post(to, entity, Message::name, std::move(message));
    }

    /// Each entity, and no_entity, has its own timer of each name. Arming it again replaces it.
    virtual void arm(std::string_view timer, EntityId entity, Duration after) = 0;
    virtual void cancel(std::string_view timer, EntityId entity) = 0;

    [[nodiscard]] virtual bool keeps(std::string_view rule) const = 0;
    [[nodiscard]] virtual Duration duration(std::string_view option) const = 0;
    [[nodiscard]] virtual std::int64_t count(std::string_view option) const = 0;
    virtual void reach(std::string_view probe) = 0;
    /// Fills in `node` and `t`.
    virtual void report(const Fact& fact) = 0;

protected:
    Context() = default;
    virtual ~Context() = default;

private:
    virtual void post(NodeId to, EntityId entity, std::string_view name, std::any message) = 0;
};

}  // namespace ghostsim::api
