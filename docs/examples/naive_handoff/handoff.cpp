#include "handoff.hpp"

#include <map>

namespace {

using namespace std::chrono_literals;

struct Transfer {
    static constexpr std::string_view name = "transfer";
    int attempt = 0;
    gs::Entity entity;
};

struct Ack {
    static constexpr std::string_view name = "ack";
    int attempt = 0;
};

struct Server {
    int last_attempt = 0;
    /// Sent, and not yet acknowledged.
    std::map<gs::EntityId, Transfer> leaving;

    void on_step(gs::Context& context, const gs::Offload& step) {
        const Transfer transfer{++last_attempt,
                                context.lose(step.entity, step.to, gs::Cause::offload)};
        leaving[step.entity] = transfer;
        context.send(step.to, step.entity, transfer);
        context.arm("give-up", step.entity, context.duration("patience"));
    }

    static void on_message(gs::Context& context, gs::NodeId from, gs::EntityId id,
                           const Transfer& transfer) {
        context.gain(transfer.entity, from, gs::Cause::offload);
        context.send(from, id, Ack{transfer.attempt});
    }

    void on_message(gs::Context& context, gs::NodeId /*from*/, gs::EntityId id, const Ack& ack) {
        const bool is_in_time = leaving.contains(id) && leaving.at(id).attempt == ack.attempt;
        if (is_in_time) {
            leaving.erase(id);
            context.cancel("give-up", id);
        }
    }

    // No answer: take the entity back, so that its player does not stay frozen.
    void on_timer(gs::Context& context, std::string_view /*timer*/, gs::EntityId id) {
        context.reach("gave-up");
        context.gain(leaving.extract(id).mapped().entity, gs::no_node, gs::Cause::bounce);
    }
};

gs::Protocol protocol() {
    return gs::Protocol::of<Server, Transfer, Ack>("mine", "A handoff with a timeout")
        .option("patience", "How long a source waits for the ack", 500ms, 50ms, 2s)
        .timer("give-up")
        .probe("gave-up");
}

struct ArrivesWhereSent {
    std::map<gs::EntityId, gs::NodeId> destinations;

    void on_fact(const gs::Fact& fact, gs::Findings& findings) {
        if (fact.event == "real.lose" && fact.peer != gs::no_node) {
            destinations[fact.entity] = fact.peer;
        } else if (fact.event == "real.gain") {
            const auto sent = destinations.extract(fact.entity);
            if (sent && fact.name == "offload" && sent.mapped() != fact.node) {
                findings.violation(fact.entity, findings.name_of(fact.entity) + " was bound for " +
                                                    findings.name_of(sent.mapped()) +
                                                    ", but turned up on " +
                                                    findings.name_of(fact.node) + ".");
            }
        }
    }
};

}  // namespace

gs::Registry registry() {
    return {.protocols = {protocol()},
            .properties = {gs::Property::of<ArrivesWhereSent>(
                "arrives-where-sent", "An offloaded entity turns up only where it was last sent")}};
}
