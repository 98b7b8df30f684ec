#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include <ghostsim/model/epoch/messages.hpp>
#include <ghostsim/model/kit/copies.hpp>
#include <ghostsim/model/kit/territory.hpp>

namespace ghostsim::epoch {

struct Entity {
    Passenger passenger;
    Epoch epoch = 0;
    /// Set while it is frozen.
    NodeId target = no_node;
    /// The frozen inbox (RW-42).
    std::vector<Mail> inbox;
    /// A script hears of a refusal only if it asked for the move.
    bool is_teleporting = false;

    [[nodiscard]] bool is_real() const { return target == no_node; }
    static auto* real_of(auto& copy) { return copy.is_real() ? &copy.passenger.avatar : nullptr; }
};

/// A request to the outside, whose reply has yet to come.
struct OpenRequest {
    EntityId entity = no_entity;
    Epoch epoch = 0;
};

struct CellApp {
    kit::Copies<Entity> entities;
    std::map<EntityId, NodeId> routes;
    /// Of the entities that it has called.
    std::map<EntityId, Address> addresses;
    std::map<std::uint64_t, OpenRequest> requests;
    /// Only without RW-G18 does a Transfer wait.
    std::map<EntityId, Transfer> unsent;
    kit::Territory territory;
    std::uint32_t reported_load = 0;

    void start(const Turn& turn) { territory.start(turn); }
    void create_entities(const Turn& turn);
    void on_message(NodeId from, const Message& message, const Turn& turn);
    void on_timer(sim::TimerId timer, const Turn& turn);
    static void on_channel_closed(NodeId dead, const Turn& turn) { turn.close(dead); }
    Refusal perform(const Action& action, const Turn& turn);

    [[nodiscard]] bool runs(EntityId id) const { return kit::real_in(entities, id) != nullptr; }
    [[nodiscard]] std::optional<PendingWork> pending_work(const kit::RestQuery& query) const {
        return kit::pending_work_in(entities, query);
    }
    void describe(std::vector<EntityView>& views, NodeId self) const {
        kit::describe_copies(views, self, entities);
    }
};

/// One handler's turn on a CellApp. cell_app.cpp has its scripts, migration.cpp the five phases,
/// and mail.cpp what becomes of a call.
class CellTurn final : public kit::Host {
public:
    CellTurn(CellApp& app, const Turn& turn) : Host(turn), app_(app), turn_(turn) {}

    void dispatch(NodeId from, const Message& message);
    void on_timer(sim::TimerId timer);
    /// After every handler.
    void tidy_up();

private:
    Avatar* find_real(EntityId id) override { return kit::real_in(app_.entities, id); }
    std::vector<EntityId> reals() override { return kit::reals_in(app_.entities); }
    Refusal perform_own(const Action& action) override;
    void on_changed(EntityId id) override;

    Entity* find(EntityId id) { return kit::copy_in(app_.entities, id); }
    Refusal call(const action::Call& call);
    Refusal request(const action::Request& order);
    void on_reply(std::uint64_t request);
    Refusal destroy(EntityId id);

    bool must_leave(EntityId id);
    Refusal teleport(const action::Teleport& order);
    Refusal migrate(EntityId id, NodeId target, std::string_view why, Transfer transfer = {});
    void send_transfer(EntityId id, const Transfer& transfer);
    void on_transfer(NodeId source, EntityId id, const Transfer& transfer);
    void announce(EntityId id, const Passenger& passenger, const Rebind& news) const;
    Entity* attempt_of(EntityId id, Epoch epoch);
    void clean_up(EntityId id, Entity& copy);
    void resume(EntityId id, Entity& copy);
    void on_route_expired(EntityId id);
    void drop_route(EntityId id);
    void report_step(EntityId id, std::string_view name, Epoch epoch) const;

    void receive(EntityId id, const Mail& mail);
    void take_in_order(EntityId id, const Mail& mail);
    void run_due_mail(EntityId id);
    void run(EntityId id, const Mail& mail);
    void forward(NodeId to, EntityId id, const Mail& mail) const;
    void on_late(EntityId id, const Mail& mail) const;

    CellApp& app_;
    const Turn& turn_;
};

}  // namespace ghostsim::epoch
