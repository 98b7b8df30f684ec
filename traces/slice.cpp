#include <algorithm>
#include <set>
#include <tuple>
#include <utility>

#include <ghostsim/traces/causal_order.hpp>
#include <ghostsim/traces/past.hpp>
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
          past_(past_of(violation, order, trace.has_global_clock)),
          is_kept_(order.size()),
          is_subject_(trace.names.entities.size()) {
        is_at_rest_ = past_.end > 0 && is_end_of_run(*order[past_.end - 1]);
        for (const Violation& other : trace.violations) {
            if (other.t == violation.t && other.entity == violation.entity) {
                name_subjects(other);
            }
        }
        add_related_subjects(violation);
        find_hosts();
    }

    std::vector<bool> slice() && {
        for (std::size_t position = order_.size(); position-- > 0;) {
            if (past_.is_earlier[position] && (is_kept_[position] || leads_on(position))) {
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
    void add_related_subjects(const Violation& violation) {
        for (std::size_t position = past_.end; position-- > 0;) {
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
            if (past_.is_earlier[position] && is_subject(fact.entity)) {
                hosts_.insert(fact.node);
                if (fact.event == Event::send) {
                    hosts_.insert(fact.peer);
                }
            } else if (past_.is_earlier[position] && fact.event == Event::death_declare) {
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
        return order_[position]->event == Event::send && past_.receives[position] == no_position;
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
        if (fact.event == Event::receive && is_at_rest_ && !past_.has_effect[position]) {
            // What is missing at rest may be just what should have come of it.
            return true;
        }
        return decides(fact) || scenes_.contains(fact.node) ||
               copies_.contains({fact.node, fact.entity});
    }

    /// A run that ends at its violation leaves messages on their way that had no time to matter.
    [[nodiscard]] bool is_missed(const Fact& send) const {
        return is_at_rest_ || !trace_->has_global_clock || scenes_.contains(send.peer) ||
               send.t + (2 * past_.usual_latency) < violation_->t ||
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
            const std::size_t receive =
                position != no_position ? past_.triggers[position] : no_position;
            const bool is_like = receive != no_position && order_[receive]->name == fact.name;
            return is_like ? past_.sends[receive] : no_position;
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
        if (past_.sends[position] != no_position) {
            is_kept_[past_.sends[position]] = true;
        }
        if (past_.triggers[position] != no_position && !is_another_round(position)) {
            keep(past_.triggers[position]);
        }
    }

    /// What the messages that are kept did to their nodes. At rest, a ghost that is gone may be the
    /// very reason why nothing happens.
    void keep_aftermath() {
        for (std::size_t position = 0; position < order_.size(); ++position) {
            const Fact& fact = *order_[position];
            if (!past_.is_earlier[position]) {
                continue;
            }
            const bool is_effect =
                fact.entity == no_entity && !is_traffic(fact) && !is_scenery(fact.event) &&
                past_.triggers[position] != no_position && is_kept_[past_.triggers[position]];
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
            if (!past_.is_earlier[position] || is_kept_[position]) {
                continue;
            }
            if (is_transmission(fact)) {
                is_kept_[position] = past_.sends[position] != no_position
                                         ? is_kept_[past_.sends[position]]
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
    Past past_;
    /// By position in the order.
    std::vector<bool> is_kept_;
    bool is_at_rest_ = false;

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
