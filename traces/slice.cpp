#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include <ghostsim/traces/causal_order.hpp>
#include <ghostsim/traces/phrase.hpp>
#include <ghostsim/traces/slice.hpp>

// Lamport's past of a violation is nearly the whole run, since a node's facts all follow each
// other. So the past is taken per copy: a fact follows only those of its node about the same
// entity, and the message whose handling it is part of.
//
// Many violations have no single last cause: two reals are concurrent, and a lost entity is the
// absence of a fact. So the walk back starts from every fact that decides the entity's fate. What
// it leaves out is other entities, and ghosts that only kept up.

namespace ghostsim::traces {
namespace {

/// What a node does for an entity without deciding anything about it.
bool only_keeps_up(const Fact& fact) {
    switch (fact.event) {
        case Event::send:
        case Event::receive:
        case Event::ghost_create:
        case Event::ghost_update:
        case Event::ghost_handover:
        case Event::ghost_follow:
        case Event::ghost_delete:
        case Event::ghost_store:
        case Event::ghost_play:
        case Event::callback:
        case Event::property_copy:
        case Event::deferred_add:
        case Event::deferred_run:
        case Event::route_expire:
        case Event::base_backup:
        case Event::base_forget:
        case Event::backup_keep:
            return true;
        default:
            return fact.other != no_entity && info_of(fact.event).entity_key == "viewer";
    }
}

bool is_transmission(const Fact& fact) {
    return fact.event == Event::packet_drop || fact.event == Event::packet_resend;
}

bool is_about_a_link(const Fact& fact) {
    return fact.event == Event::link_cut || fact.event == Event::link_heal;
}

bool is_end_of_run(const Fact& fact) {
    return fact.event == Event::rest || fact.event == Event::deadline ||
           fact.event == Event::drained;
}

bool is_traffic(const Fact& fact) {
    return fact.event == Event::send || fact.event == Event::receive || is_transmission(fact);
}

/// What befalls a process counts though no message tells of it.
bool is_process_fault(const Fact& fact) {
    switch (fact.event) {
        case Event::node_crash:
        case Event::node_start:
        case Event::node_pause:
        case Event::node_resume:
        case Event::node_wake:
        case Event::lease_expire:
            return true;
        default:
            return false;
    }
}

class Slicer {
public:
    Slicer(const Trace& trace, std::span<const Fact* const> order, const Violation& violation)
        : trace_(&trace),
          violation_(&violation),
          order_(order),
          sends_(sends_of(order)),
          receives_(order.size(), no_position),
          triggers_(order.size(), no_position),
          is_earlier_(order.size()),
          is_kept_(order.size()),
          has_effect_(order.size()),
          is_subject_(trace.names.entities.size()) {
        const std::size_t end = position_of(violation, order, trace.has_global_clock);
        find_earlier(violation, end);
        link_facts();
        survey_messages();
        is_at_rest_ = end > 0 && is_end_of_run(*order[end - 1]);
        for (const Violation& other : trace.violations) {
            if (other.t == violation.t && other.entity == violation.entity) {
                name_subjects(other);
            }
        }
        add_related_subjects(violation, end);
        find_hosts();
    }

    std::vector<bool> slice() && {
        for (std::size_t position = order_.size(); position-- > 0;) {
            if (is_earlier_[position] && (is_kept_[position] || leads_on(position))) {
                keep(position);
            }
        }
        keep_aftermath();
        keep_surroundings();
        std::vector<bool> by_index(order_.size());
        for (std::size_t position = 0; position < order_.size(); ++position) {
            by_index[order_[position] - trace_->facts.data()] = is_kept_[position];
        }
        return by_index;
    }

private:
    /// What a node is busy with.
    struct Handling {
        std::uint64_t handler = 0;
        std::size_t receive = no_position;
        /// A packet's header can have effects before its first message has.
        std::vector<std::size_t> before_receive;
    };

    /// Without a global clock, all may have come earlier that did not follow from the violation.
    void find_earlier(const Violation& violation, std::size_t end) {
        std::fill_n(is_earlier_.begin(), end, true);
        if (trace_->has_global_clock || violation.node == no_node) {
            return;
        }
        std::set<NodeId> informed{violation.node};
        for (std::size_t position = end; position < order_.size(); ++position) {
            const Fact& fact = *order_[position];
            if (fact.event == Event::receive && sends_[position] != no_position &&
                !is_earlier_[sends_[position]]) {
                informed.insert(fact.node);
            }
            is_earlier_[position] = !informed.contains(fact.node);
        }
    }

    void link_facts() {
        std::map<NodeId, Handling> handlings;
        for (std::size_t position = 0; position < order_.size(); ++position) {
            const Fact& fact = *order_[position];
            if (!is_earlier_[position] || is_transmission(fact) || is_about_a_link(fact)) {
                continue;
            }
            Handling& handling = handlings[fact.node];
            if (handling.handler != fact.handler) {
                handling = {.handler = fact.handler};
            }
            if (fact.event != Event::receive) {
                handle(position, handling);
                continue;
            }
            handling.receive = position;
            if (sends_[position] != no_position) {
                receives_[sends_[position]] = position;
            }
            for (const std::size_t early : std::exchange(handling.before_receive, {})) {
                triggers_[early] = position;
            }
        }
    }

    void handle(std::size_t position, Handling& handling) {
        const Fact& fact = *order_[position];
        triggers_[position] = handling.receive;
        if (handling.receive == no_position) {
            if (fact.handler != 0) {
                handling.before_receive.push_back(position);
            }
        } else if (fact.handler == 0 && fact.t != order_[handling.receive]->t) {
            // A log without handlers does not say where the handling of a message ends.
            handling.receive = no_position;
        }
    }

    void survey_messages() {
        std::vector<Duration> latencies;
        for (std::size_t position = 0; position < order_.size(); ++position) {
            if (receives_[position] != no_position && trace_->has_global_clock) {
                latencies.push_back(order_[receives_[position]]->t - order_[position]->t);
            }
            if (triggers_[position] != no_position && order_[position]->event != Event::send) {
                has_effect_[triggers_[position]] = true;
            }
        }
        if (!latencies.empty()) {
            const auto median = latencies.begin() + (std::ssize(latencies) / 2);
            std::ranges::nth_element(latencies, median);
            usual_latency_ = *median;
        }
    }

    void name_subjects(const Violation& violation) {
        const Names& names = trace_->names;
        for (std::size_t index = 0; index < names.entities.size(); ++index) {
            if (id_at<EntityId>(index) == violation.entity ||
                mentions(violation.message, names.entities[index])) {
                is_subject_[index] = true;
            }
        }
        for (std::size_t index = 0; index < names.nodes.size(); ++index) {
            if (id_at<NodeId>(index) == violation.node ||
                mentions(violation.message, names.nodes[index])) {
                scenes_.insert(id_at<NodeId>(index));
            }
        }
    }

    /// A rider goes where its vehicle goes. A violation without an entity is about whichever its
    /// node was busy with.
    void add_related_subjects(const Violation& violation, std::size_t end) {
        for (std::size_t position = end; position-- > 0;) {
            const Fact& fact = *order_[position];
            if (fact.event == Event::vehicle_board && is_subject(fact.entity) &&
                fact.other != no_entity) {
                is_subject_[index_of(fact.other)] = true;
            } else if (violation.entity == no_entity && fact.node == violation.node &&
                       fact.t == violation.t && fact.entity != no_entity) {
                is_subject_[index_of(fact.entity)] = true;
            }
        }
    }

    void find_hosts() {
        hosts_ = scenes_;
        for (std::size_t position = 0; position < order_.size(); ++position) {
            const Fact& fact = *order_[position];
            if (is_earlier_[position] && is_subject(fact.entity)) {
                hosts_.insert(fact.node);
                if (fact.event == Event::send) {
                    hosts_.insert(fact.peer);
                }
            } else if (is_earlier_[position] && fact.event == Event::death_declare) {
                has_host_died_ = has_host_died_ || hosts_.contains(fact.peer);
            }
        }
    }

    [[nodiscard]] bool is_subject(EntityId entity) const {
        return entity != no_entity && is_subject_[index_of(entity)];
    }
    [[nodiscard]] bool is_host(NodeId node) const {
        return hosts_.empty() || hosts_.contains(node);
    }
    [[nodiscard]] bool is_never_received(std::size_t position) const {
        return order_[position]->event == Event::send && receives_[position] == no_position;
    }

    /// Whether the fact belongs to the slice, given all later ones that do.
    [[nodiscard]] bool leads_on(std::size_t position) const {
        const Fact& fact = *order_[position];
        if (is_transmission(fact)) {
            return false;
        }
        if (fact.entity == no_entity) {
            return leads_on_without_entity(fact);
        }
        if (!is_subject(fact.entity)) {
            return violation_->entity == no_entity && is_never_received(position) &&
                   scenes_.contains(fact.peer);
        }
        if (fact.event == Event::send) {
            // One that arrived is kept by its receive, or not at all.
            return is_never_received(position) && is_missed(fact);
        }
        if (fact.event == Event::receive && is_at_rest_ && !has_effect_[position]) {
            // What is missing at rest may be just what should have come of it.
            return true;
        }
        return decides(fact) || scenes_.contains(fact.node) ||
               copies_.contains({fact.node, fact.entity});
    }

    /// A run that ends at its violation leaves messages on their way that had no time to matter.
    [[nodiscard]] bool is_missed(const Fact& send) const {
        return is_at_rest_ || !trace_->has_global_clock || scenes_.contains(send.peer) ||
               send.t + (2 * usual_latency_) < violation_->t ||
               departures_.contains({send.node, send.peer, send.t});
    }

    /// Where the Base believes the real to be decides only whether it restores it.
    [[nodiscard]] bool decides(const Fact& fact) const {
        return fact.event == Event::base_route ? has_host_died_ : !only_keeps_up(fact);
    }

    [[nodiscard]] bool leads_on_without_entity(const Fact& fact) const {
        if (is_traffic(fact) || is_scenery(fact.event)) {
            return false;
        }
        if (fact.node == no_node || fact.event == Event::server_shutdown ||
            fact.event == Event::space_shutdown) {
            return true;
        }
        if (fact.event == Event::death_declare || fact.event == Event::death_defer ||
            fact.event == Event::node_fence) {
            return is_host(fact.peer) || violation_->entity == no_entity;
        }
        if (fact.event == Event::death_notice) {
            return is_host(fact.node) && is_host(fact.peer);
        }
        if (is_process_fault(fact)) {
            return is_host(fact.node) || nodes_.contains(fact.node) ||
                   violation_->entity == no_entity;
        }
        return hosts_.empty() || scenes_.contains(fact.node) || nodes_.contains(fact.node);
    }

    /// Housekeeping: the third of three like messages in a chain, none of which is about an entity.
    [[nodiscard]] bool is_another_round(std::size_t send) const {
        const Fact& fact = *order_[send];
        const auto like_cause_of = [&](std::size_t position) {
            const std::size_t receive = position != no_position ? triggers_[position] : no_position;
            const bool is_like = receive != no_position && order_[receive]->name == fact.name;
            return is_like ? sends_[receive] : no_position;
        };
        return fact.event == Event::send && fact.entity == no_entity &&
               like_cause_of(like_cause_of(send)) != no_position;
    }

    void keep(std::size_t position) {
        const Fact& fact = *order_[position];
        is_kept_[position] = true;
        nodes_.insert(fact.node);
        if (is_subject(fact.entity)) {
            copies_.emplace(fact.node, fact.entity);
        }
        if (fact.event == Event::real_lose) {
            departures_.emplace(fact.node, fact.peer, fact.t);
        }
        if (fact.event == Event::send || fact.event == Event::death_declare ||
            fact.event == Event::death_notice) {
            nodes_.insert(fact.peer);
        }
        if (sends_[position] != no_position) {
            is_kept_[sends_[position]] = true;
        }
        if (triggers_[position] != no_position && !is_another_round(position)) {
            keep(triggers_[position]);
        }
    }

    /// What the messages that are kept did to their nodes. At rest, a ghost that is gone may be the
    /// very reason why nothing happens.
    void keep_aftermath() {
        for (std::size_t position = 0; position < order_.size(); ++position) {
            const Fact& fact = *order_[position];
            if (!is_earlier_[position]) {
                continue;
            }
            const bool is_effect = fact.entity == no_entity && !is_traffic(fact) &&
                                   !is_scenery(fact.event) && triggers_[position] != no_position &&
                                   is_kept_[triggers_[position]];
            if (is_effect || (fact.event == Event::ghost_delete && is_at_rest_ &&
                              is_subject(fact.entity) && nodes_.contains(fact.node))) {
                keep(position);
            }
        }
    }

    /// What became of the messages that are kept, the faults of their nodes and of the links
    /// between those, and what these faults keep back.
    void keep_surroundings() {
        std::set<std::pair<NodeId, NodeId>> faulty_links;
        for (std::size_t position = 0; position < order_.size(); ++position) {
            const Fact& fact = *order_[position];
            if (!is_earlier_[position] || is_kept_[position]) {
                continue;
            }
            if (is_transmission(fact)) {
                is_kept_[position] = sends_[position] != no_position ? is_kept_[sends_[position]]
                                                                     : is_subject(fact.entity);
            } else if (is_process_fault(fact) || fact.event == Event::death_declare) {
                is_kept_[position] =
                    nodes_.contains(is_process_fault(fact) ? fact.node : fact.peer);
            } else if (is_about_a_link(fact) && nodes_.contains(fact.node) &&
                       nodes_.contains(fact.peer)) {
                is_kept_[position] = true;
                faulty_links.emplace(fact.node, fact.peer);
            } else if (is_never_received(position) && fact.entity == no_entity) {
                is_kept_[position] = faulty_links.contains({fact.node, fact.peer});
            }
        }
    }

    const Trace* trace_;
    const Violation* violation_;
    std::span<const Fact* const> order_;
    // All by position in the order.
    std::vector<std::size_t> sends_;
    std::vector<std::size_t> receives_;
    /// The receive whose handling the fact is part of.
    std::vector<std::size_t> triggers_;
    std::vector<bool> is_earlier_;
    std::vector<bool> is_kept_;
    /// Whether the handling of a receive did more than send.
    std::vector<bool> has_effect_;

    bool is_at_rest_ = false;
    Duration usual_latency_{};

    /// By entity: whether the violation is about it.
    std::vector<bool> is_subject_;
    /// The nodes that the violation names.
    std::set<NodeId> scenes_;
    /// Those, and all that have had to do with a subject.
    std::set<NodeId> hosts_;
    bool has_host_died_ = false;
    /// The nodes and the copies of which a later fact is kept.
    std::set<NodeId> nodes_;
    std::set<std::pair<NodeId, EntityId>> copies_;
    /// Whence, whither and when a real that is kept set off.
    std::set<std::tuple<NodeId, NodeId, Time>> departures_;
};

}  // namespace

std::vector<bool> causal_slice(const Trace& trace) {
    if (trace.violations.empty()) {
        return std::vector(trace.facts.size(), true);
    }
    return causal_slice(trace, causal_order(trace), trace.violations.front());
}

std::vector<bool> causal_slice(const Trace& trace, std::span<const Fact* const> order,
                               const Violation& violation) {
    return Slicer(trace, order, violation).slice();
}

}  // namespace ghostsim::traces
