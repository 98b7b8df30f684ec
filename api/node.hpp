#pragma once

#include <any>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include <ghostsim/api/compiled_protocol.hpp>
#include <ghostsim/model/kit/avatar.hpp>
#include <ghostsim/model/kit/turn.hpp>
#include <ghostsim/sim/codec.hpp>

namespace ghostsim::api::detail {

/// A user's message, which the kit can treat as a sim::WideVariant.
class Body {
public:
    struct Content {
        std::size_t index = 0;
        std::string_view name;
        std::any value;
        std::string bytes;

        [[nodiscard]] std::uint32_t size() const {
            return static_cast<std::uint32_t>(bytes.size());
        }
    };
    using Kinds = Content;

    Body() = default;
    explicit Body(std::shared_ptr<const Content> content) : content_(std::move(content)) {}

    [[nodiscard]] std::size_t index() const { return content_->index; }
    [[nodiscard]] const std::any& value() const { return content_->value; }
    [[nodiscard]] auto visit(const auto& visitor) const { return visitor(*content_); }
    void write_to(sim::Writer& writer) const { writer(content_->index, content_->bytes); }

private:
    std::shared_ptr<const Content> content_;
};

using Turn = kit::Turn<Body>;

/// The kit's role for any node of a user's: their state, and what ghostsim keeps for them.
class Node {
public:
    /// What is left of a process that has crashed.
    Node() = default;
    Node(const CompiledProtocol& protocol, const NodeType* type);

    static void start(const Turn& turn);
    void create_entities(const Turn& turn);
    void on_created(const Turn& turn);
    void on_message(ghostsim::NodeId from, const kit::Message<Body>& message, const Turn& turn);
    void on_timer(sim::TimerId timer, const Turn& turn);
    void on_channel_closed(ghostsim::NodeId dead, const Turn& turn);
    Refusal perform(const Action& action, const Turn& turn);

    [[nodiscard]] bool runs(ghostsim::EntityId id) const { return reals_.contains(id); }
    [[nodiscard]] std::optional<PendingWork> pending_work(const kit::RestQuery& query) const;
    void describe(std::vector<EntityView>& views, ghostsim::NodeId self) const;
    void write_to(sim::Writer& writer) const;

private:
    friend class Handler;

    const CompiledProtocol* protocol_ = nullptr;
    /// Null for a node that does nothing.
    const NodeType* type_ = nullptr;
    std::any state_;
    std::map<ghostsim::EntityId, kit::Avatar> reals_;
    /// These two follow the facts that it reports, for results and asserts.
    std::set<ghostsim::EntityId> ghosts_;
    std::map<ghostsim::EntityId, ghostsim::NodeId> routes_;
};

}  // namespace ghostsim::api::detail
