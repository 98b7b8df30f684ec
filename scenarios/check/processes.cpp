#include <ghostsim/scenarios/check/processes.hpp>

namespace ghostsim::check {
namespace {

/// A timeout only guesses.
bool is_certain_death(const Fact& fact) {
    return fact.event == Event::death_declare && fact.peer != no_node &&
           (fact.name == reason::daemon || fact.name == reason::replaced);
}

}  // namespace

Processes::Processes(const Logs& logs) : logs_(&logs), all_(logs.nodes().size()) {
    for (std::size_t node = 0; node < all_.size(); ++node) {
        all_[node].ends_early = logs.nodes()[node].is_cut;
    }
}

NodeId Processes::silently_ended_by(const Fact& fact) const {
    if (logs_->is_whole()) {
        return no_node;
    }
    if (fact.event == Event::node_start) {
        return (*this)[fact.node].last && !(*this)[fact.node].is_down ? fact.node : no_node;
    }
    if (!is_certain_death(fact)) {
        return no_node;
    }
    const Process& dead = (*this)[fact.peer];
    const bool is_explained = dead.is_down || (dead.obituary && !*dead.obituary);
    return !is_explained && dead.facts_seen == logs_->log_of(fact.peer).size ? fact.peer : no_node;
}

bool Processes::is_premature(const Fact& fact) const {
    if (!is_certain_death(fact)) {
        return false;
    }
    const Process& dead = (*this)[fact.peer];
    return !dead.is_down && (!dead.obituary || *dead.obituary) &&
           dead.facts_seen < logs_->log_of(fact.peer).size;
}

void Processes::on(const Fact& fact, const Stamp& stamp) {
    if (stamp.node == no_node) {
        return;
    }
    Process& own = (*this)[stamp.node];
    if (own.facts_seen++ == 0) {
        own.first = stamp;
    }
    own.last = stamp;
    own.last_sent_entity = fact.event == Event::send && fact.handler == 0 ? fact.entity : no_entity;
    if (fact.event == Event::node_start) {
        own.is_down = own.is_fenced = own.is_missing = own.is_dormant = false;
    } else if (fact.event == Event::node_pause || fact.event == Event::lease_expire) {
        own.is_dormant = true;
    } else if (fact.event == Event::node_wake) {
        own.is_dormant = false;
    } else if (fact.event == Event::node_fence && fact.peer != no_node) {
        (*this)[fact.peer].is_fenced = true;
    } else if (fact.event == Event::death_declare && fact.peer != no_node) {
        Process& dead = (*this)[fact.peer];
        if (is_certain_death(fact) && dead.obituary && !*dead.obituary) {
            *dead.obituary = stamp;
        } else if (!dead.is_down && !dead.is_dormant && !dead.is_fenced) {
            dead.is_missing = true;
        }
    }
}

void Processes::on_end(NodeId node, const Stamp& stamp) {
    Process& ended = (*this)[node];
    ended.is_down = true;
    ended.is_missing = ended.is_dormant = false;
    ended.crashed_at = stamp.position;
    ended.obituary = std::make_shared<std::optional<Stamp>>();
}

void Processes::on_gap(Gap gap, const Fact& receipt) {
    if (gap == Gap::before_sender) {
        (*this)[receipt.peer].lacks_first_sends = true;
    } else if (gap == Gap::after_sender) {
        (*this)[receipt.peer].ends_early = true;
    } else if (gap == Gap::before_receiver) {
        (*this)[receipt.node].unheard.insert(receipt.peer);
    } else if (gap == Gap::overtaken) {
        (*this)[receipt.node].unheard.erase(receipt.peer);
    }
}

}  // namespace ghostsim::check
