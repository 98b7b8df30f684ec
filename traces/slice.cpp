#include <algorithm>
#include <cctype>
#include <map>
#include <set>
#include <utility>

#include <ghostsim/traces/causal_order.hpp>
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

bool mentions(std::string_view sentence, std::string_view name) {
    const auto is_letter_at = [sentence](std::size_t index) {
        return index < sentence.size() &&
               (std::isalnum(static_cast<unsigned char>(sentence[index])) != 0 ||
                sentence[index] == '_');
    };
    for (std::size_t at = sentence.find(name); at != std::string_view::npos && !name.empty();
         at = sentence.find(name, at + 1)) {
        if (!is_letter_at(at - 1) && !is_letter_at(at + name.size())) {
            return true;
        }
    }
    return false;
}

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
        case Event::history_trim:
        case Event::base_backup:
        case Event::base_forget:
            return true;
        default:
            return fact.other != no_entity && info_of(fact.event).entity_key == "viewer";
    }
}

bool is_transmission(const Fact& fact) {
    return fact.event == Event::packet_drop || fact.event == Event::packet_resend;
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
          order_(order),
          sends_(sends_of(order)),
          receives_(order.size(), no_position),
          triggers_(order.size(), no_position),
          is_earlier_(order.size()),
          is_kept_(order.size()),
          is_subject_(trace.names.entities.size()) {
        const std::size_t end = position_of(violation, order, trace.has_global_clock);
        find_earlier(violation, end);
        link_facts();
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
        keep_surroundings();
        std::vector<bool> by_index(order_.size());
        for (std::size_t position = 0; position < order_.size(); ++position) {
            by_index[order_[position] - trace_->facts.data()] = is_kept_[position];
        }
        return by_index;
    }

private:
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
        std::map<NodeId, std::size_t> last_received;
        for (std::size_t position = 0; position < order_.size(); ++position) {
            const Fact& fact = *order_[position];
            if (!is_earlier_[position] || is_transmission(fact)) {
                continue;
            }
            if (fact.event == Event::receive) {
                last_received[fact.node] = position;
                if (sends_[position] != no_position) {
                    receives_[sends_[position]] = position;
                }
            } else if (const auto last = last_received.find(fact.node);
                       last != last_received.end()) {
                // A log without handlers does not say where the handling of a message ends.
                const Fact& receive = *order_[last->second];
                if (fact.handler == receive.handler) {
                    triggers_[position] = last->second;
                }
                if (fact.handler == 0 && fact.t != receive.t && !is_traffic(fact)) {
                    last_received.erase(last);
                }
            }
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
        is_about_an_entity_ = violation.entity != no_entity;
    }

    /// A rider goes where its vehicle goes. A violation without an entity is about whichever its
    /// node was busy with.
    void add_related_subjects(const Violation& violation, std::size_t end) {
        for (std::size_t position = end; position-- > 0;) {
            const Fact& fact = *order_[position];
            if (fact.event == Event::vehicle_board && is_subject(fact.entity) &&
                fact.other != no_entity) {
                is_subject_[index_of(fact.other)] = true;
            } else if (!is_about_an_entity_ && fact.node == violation.node &&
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
            return leads_on_without_entity(position);
        }
        if (!is_subject(fact.entity)) {
            return !is_about_an_entity_ && is_never_received(position) &&
                   scenes_.contains(fact.peer);
        }
        if (fact.event == Event::send) {
            // One that arrived is kept by its receive, or not at all.
            return is_never_received(position);
        }
        return !only_keeps_up(fact) || scenes_.contains(fact.node) ||
               copies_.contains({fact.node, fact.entity});
    }

    [[nodiscard]] bool leads_on_without_entity(std::size_t position) const {
        const Fact& fact = *order_[position];
        if (is_traffic(fact)) {
            return false;
        }
        if (fact.node == no_node || fact.event == Event::server_shutdown ||
            fact.event == Event::space_shutdown) {
            return true;
        }
        if (fact.event == Event::death_declare || fact.event == Event::death_defer) {
            return is_host(fact.peer);
        }
        if (is_process_fault(fact)) {
            return is_host(fact.node);
        }
        return scenes_.empty() ? !is_about_an_entity_ || nodes_.contains(fact.node)
                               : scenes_.contains(fact.node) || nodes_.contains(fact.node);
    }

    void keep(std::size_t position) {
        const Fact& fact = *order_[position];
        is_kept_[position] = true;
        nodes_.insert(fact.node);
        if (is_subject(fact.entity)) {
            copies_.emplace(fact.node, fact.entity);
        }
        for (const std::size_t cause : {sends_[position], triggers_[position]}) {
            if (cause != no_position) {
                is_kept_[cause] = true;
            }
        }
    }

    /// What became of the messages that are kept, and what never arrived between their nodes.
    void keep_surroundings() {
        for (std::size_t position = 0; position < order_.size(); ++position) {
            const Fact& fact = *order_[position];
            if (!is_earlier_[position] || is_kept_[position]) {
                continue;
            }
            if (is_transmission(fact)) {
                is_kept_[position] = sends_[position] != no_position ? is_kept_[sends_[position]]
                                                                     : is_subject(fact.entity);
            } else if (is_never_received(position) && fact.entity == no_entity) {
                is_kept_[position] = nodes_.contains(fact.node) && nodes_.contains(fact.peer);
            }
        }
    }

    const Trace* trace_;
    std::span<const Fact* const> order_;
    // All by position in the order.
    std::vector<std::size_t> sends_;
    std::vector<std::size_t> receives_;
    /// The receive whose handling the fact is part of.
    std::vector<std::size_t> triggers_;
    std::vector<bool> is_earlier_;
    std::vector<bool> is_kept_;

    /// By entity: whether the violation is about it.
    std::vector<bool> is_subject_;
    bool is_about_an_entity_ = false;
    /// The nodes that the violation names.
    std::set<NodeId> scenes_;
    /// Those, and all that have had to do with a subject.
    std::set<NodeId> hosts_;
    /// The nodes and the copies of which a later fact is kept.
    std::set<NodeId> nodes_;
    std::set<std::pair<NodeId, EntityId>> copies_;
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
