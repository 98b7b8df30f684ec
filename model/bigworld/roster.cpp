#include <algorithm>

#include <ghostsim/model/bigworld/roster.hpp>
#include <ghostsim/model/lists.hpp>

namespace ghostsim::bigworld {
namespace {

void send_signal(NodeId node, Incarnation incarnation, Effort effort, const Context& context) {
    if (context.keeps(Switch::kill_declared_dead)) {
        context.send_datagram(node, Message(KillProcess{}, effort), incarnation);
    }
}

}  // namespace

void Roster::add(NodeId node, const Context& context) {
    if (!has(node)) {
        members_.insert(std::ranges::upper_bound(members_, node, {}, &Member::node),
                        {node, {context.clock()}});
    }
}

void Roster::note_heard(NodeId node, const Context& context) {
    if (Member* member = find_by(members_, &Member::node, node)) {
        member->last_heard.value = context.clock();
    }
}

Roster::News Roster::on_datagram(NodeId from, const Packet& packet,
                                 const AddressedChannels& channels, const Context& context) {
    const auto incarnation = static_cast<Incarnation>(packet.version);
    const Incarnation known = channels.acquaintance(from).incarnation;
    const auto* heartbeat = packet.messages->front().body.get_if<InformOfLoad>();
    if (incarnation > known && has(from)) {
        return {News::Kind::death, reason::replaced};
    }
    if (heartbeat == nullptr) {
        return incarnation == known && has(from) ? News{News::Kind::death, reason::daemon} : News{};
    }
    if (incarnation > known || (incarnation == known && !heartbeat->is_admitted && !has(from) &&
                                !channels.is_dead(from))) {
        return {News::Kind::wants_to_join};
    }
    const bool grants_leases = context.keeps(Switch::lease);
    if (incarnation < known || !has(from)) {
        if (grants_leases && channels.is_dead(from)) {
            send_signal(from, incarnation, Effort::housekeeping, context);
        }
        return {};
    }
    note_heard(from, context);
    if (grants_leases && timeout_ > Duration{}) {
        context.send_datagram(from, Message(RenewLease{heartbeat->sent}, Effort::housekeeping),
                              incarnation);
    }
    return {News::Kind::heartbeat};
}

NodeId Roster::find_silent(const Context& context) const {
    const auto silence_of = [&](const Member& member) {
        return context.clock() - member.last_heard.value;
    };
    const auto longest = std::ranges::max_element(members_, {}, silence_of);
    if (timeout_ == Duration{} || longest == members_.end() || silence_of(*longest) <= timeout_) {
        return no_node;
    }
    if (silence_of(*std::ranges::min_element(members_, {}, silence_of)) > timeout_ / 2 &&
        context.keeps(Switch::skip_timeouts_when_deaf)) {
        context.reach(Probe::timeouts_skipped);
        return no_node;
    }
    return longest->node;
}

void Roster::declare_dead(NodeId node, std::string_view why, AddressedChannels& channels,
                          const Context& context) {
    std::erase_if(members_, [&](const Member& member) { return member.node == node; });
    context.report({.event = Event::death_declare, .peer = node, .name = why, .awaiting = nodes()});
    if (why == reason::timeout) {
        send_signal(node, channels.acquaintance(node).incarnation, Effort::work, context);
    }
    channels.close(node, context);
}

bool Roster::has(NodeId node) const {
    return find_by(members_, &Member::node, node) != nullptr;
}

std::vector<NodeId> Roster::nodes() const {
    std::vector<NodeId> nodes(members_.size());
    std::ranges::transform(members_, nodes.begin(), &Member::node);
    return nodes;
}

}  // namespace ghostsim::bigworld
