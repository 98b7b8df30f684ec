#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include <ghostsim/model/kbengine/messages.hpp>
#include <ghostsim/model/kit/copies.hpp>

namespace ghostsim::kbengine {

struct Entity {
    Avatar avatar;
    /// Set on a ghost, which is only the stub that a teleport leaves behind.
    NodeId target = no_node;
    /// RW-5
    bool is_in_transit = false;
    std::uint32_t attempt = 0;
    /// RW-22
    std::vector<Message> held;

    [[nodiscard]] bool is_real() const { return target == no_node; }
    static auto* real_of(auto& copy) { return copy.is_real() ? &copy.avatar : nullptr; }
};

struct CellApp {
    kit::Copies<Entity> entities;
    /// RW-12
    std::map<EntityId, NodeId> routes;
    /// GhostManager's queues (RW-11).
    std::vector<std::pair<NodeId, Message>> unflushed;
    std::vector<SpaceId> gone_spaces;

    static void start(const Turn& turn);
    void create_entities(const Turn& turn);
    void on_message(NodeId from, const Message& message, const Turn& turn);
    void on_timer(sim::TimerId timer, const Turn& turn);
    static void on_channel_closed(NodeId dead, const Turn& turn) { turn.close(dead); }
    void flush(const Turn& turn);
    Refusal perform(const Action& action, const Turn& turn);

    [[nodiscard]] bool runs(EntityId id) const { return kit::real_in(entities, id) != nullptr; }
    [[nodiscard]] std::optional<PendingWork> pending_work(const kit::RestQuery& query) const {
        return kit::pending_work_in(entities, query);
    }
    void describe(std::vector<EntityView>& views, NodeId self) const {
        kit::describe_copies(views, self, entities);
    }
};

/// One handler's turn on a CellApp. cell_app.cpp has its scripts, teleport.cpp the move, and
/// forwarding.cpp what becomes of a message.
class CellTurn final : public kit::Host {
public:
    CellTurn(CellApp& app, const Turn& turn) : Host(turn), app_(app), turn_(turn) {}

    void dispatch(NodeId from, const Message& message);

private:
    Avatar* find_real(EntityId id) override { return kit::real_in(app_.entities, id); }
    std::vector<EntityId> reals() override { return kit::reals_in(app_.entities); }
    Refusal perform_own(const Action& action) override;

    Entity* find(EntityId id) { return kit::copy_in(app_.entities, id); }
    void tell_base(EntityId id, Body body) const;
    Refusal call(const action::Call& call);
    void destroy(EntityId id);
    void shut_down(SpaceId space);
    void restore(EntityId id, const Restore& order);

    Refusal teleport(const action::Teleport& order);
    void on_request(NodeId source, EntityId id, const Request& request);
    void arrive(NodeId source, EntityId id, const Request& request, const Avatar& near);
    void announce_arrival(EntityId id) const;
    void on_ok(EntityId id, const Answer& answer);
    void on_no(NodeId target, EntityId id, const Answer& answer);
    void drop_route(EntityId id);
    void drop_outdated_route(EntityId id);

    void handle(const Message& message, const Entity& entity);
    void on_ghost(NodeId from, const Message& message, Entity& ghost);
    void without_entity(NodeId from, const Message& message);
    void forward(NodeId to, const Message& message);
    void discard(NodeId from, const Message& message) const;

    CellApp& app_;
    const Turn& turn_;
};

}  // namespace ghostsim::kbengine
