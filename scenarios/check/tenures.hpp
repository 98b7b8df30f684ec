#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <ghostsim/properties/books.hpp>
#include <ghostsim/scenarios/check/finding.hpp>
#include <ghostsim/scenarios/check/processes.hpp>

namespace ghostsim::check {

/// Judges `two-reals` by what the logs prove, whichever way they are merged. A tenure is one stay
/// of a real on one node. Two are apart if the end of one precedes the start of the other, and
/// overlap if the start of each precedes the end of the other. Anything else is a doubt.
class Tenures {
public:
    struct Context {
        const Logs* logs = nullptr;
        Timing timing;
        const Clocks* clocks = nullptr;
        const Names* names = nullptr;
        Processes* processes = nullptr;
        std::function<void(Finding)> file;
    };

    explicit Tenures(Context context) : context_(std::move(context)) {}

    /// Before `Processes` has seen the fact.
    void on(const Fact& fact, const Stamp& stamp);
    /// After `Processes` has. `is_silent` if the stamp is only of a sign that it had ended.
    void on_end(NodeId node, const Stamp& stamp, bool is_silent);
    /// When the logs are over. Unless they came to rest, an unfinished move is a doubt.
    void finish(bool is_at_rest);
    void forget(EntityId entity);

    [[nodiscard]] bool is_held_elsewhere(EntityId entity, NodeId node) const;
    /// Whether two of its tenures are not known to be apart.
    [[nodiscard]] bool is_disputed(EntityId entity) const;

private:
    struct Tenure {
        NodeId node = no_node;
        Stamp start;
        bool is_restored = false;
        /// It began before its node's log did.
        bool is_inherited = false;
        /// The last moment at which it is known to last, and the first at which it is over.
        Stamp last;
        std::optional<Stamp> end;
        bool ends_with_process = false;
        bool is_dormant = false;
        /// Where others learnt that its process had ended or was shut out, which is after its end.
        std::vector<Obituary> obituaries;
    };
    struct Dispute {
        std::shared_ptr<Tenure> older;
        std::shared_ptr<Tenure> newer;
    };
    struct Departure {
        Stamp stamp;
        NodeId to = no_node;
        bool is_move = false;
    };
    struct Page {
        /// The latest of each node.
        std::vector<std::shared_ptr<Tenure>> tenures;
        /// Those that wait for an end.
        std::vector<Dispute> disputes;
        bool was_disputed = false;
        /// The last `real.lose`, if the entity may live on and has not become real since.
        std::optional<Departure> departure;
    };

    [[nodiscard]] Tenure* tenure_on(NodeId node, EntityId entity) const;
    void begin(EntityId entity, Tenure tenure);
    void lose(const Fact& fact, const Stamp& stamp);
    void end_all_on(NodeId node, const Obituary& obituary,
                    const std::function<void(Tenure&)>& describe);
    void wake(NodeId node, const Stamp& stamp);
    void settle_ended(EntityId entity);
    void settle(EntityId entity, const Dispute& dispute) const;
    void doubt_departure(EntityId entity, const Departure& departure, bool is_at_rest) const;

    [[nodiscard]] bool is_over_before(const Tenure& tenure, const Tenure& other) const;
    [[nodiscard]] bool lasts_until(const Tenure& tenure, const Tenure& other,
                                   EntityId entity) const;
    [[nodiscard]] std::string doubt_about(EntityId entity, const Dispute& dispute) const;
    [[nodiscard]] std::string cite(const Stamp& stamp) const;
    [[nodiscard]] Finding finding_at(EntityId entity, const Stamp& stamp) const;

    Context context_;
    properties::Ledger<EntityId, Page> pages_;
    bool is_shutting_down_ = false;
};

}  // namespace ghostsim::check
