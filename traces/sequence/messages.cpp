#include <map>
#include <span>
#include <tuple>
#include <utility>

#include <ghostsim/traces/sequence/messages.hpp>
#include <ghostsim/traces/sequence/notes.hpp>

namespace ghostsim::traces::sequence {
namespace {

bool is_setback(const Fact& fact) {
    return fact.event == Event::ghost_store || fact.event == Event::ghost_discard ||
           fact.event == Event::discard;
}

class Pairing {
public:
    explicit Pairing(const Violation* violation) : violation_(violation) {}

    void read(const Moment& moment) {
        messages_.of_moment.push_back(moment.fact == nullptr ? no_message : message_of(moment));
    }
    Messages take() { return std::move(messages_); }

private:
    std::size_t message_of(const Moment& moment) {
        const Fact& fact = *moment.fact;
        switch (fact.event) {
            case Event::send:
                if (Message* const cause = being_handled(fact)) {
                    cause->has_echo = true;
                }
                messages_.all.push_back({.send = &moment});
                return sent_[{fact.node, fact.id}] = messages_.all.size() - 1;
            case Event::receive:
                return last_received_[fact.node] = receive(moment);
            case Event::packet_drop:
            case Event::packet_resend:
                return transmit(moment);
            default:
                return react(moment);
        }
    }

    /// Ids are per sender, and whoever transmits a message may not have sent it first.
    std::size_t sent_by(NodeId sender, const Fact& fact) {
        const auto found = sent_.find({sender, fact.id});
        if (found == sent_.end()) {
            return no_message;
        }
        const Fact& send = *messages_.all[found->second].send->fact;
        return fact.event == Event::receive || send.name == fact.name ? found->second : no_message;
    }

    std::size_t receive(const Moment& moment) {
        std::size_t index = sent_by(moment.fact->peer, *moment.fact);
        if (index == no_message || messages_.all[index].receive != nullptr) {
            index = messages_.all.size();
            messages_.all.emplace_back();
        }
        messages_.all[index].receive = &moment;
        return index;
    }

    std::size_t transmit(const Moment& moment) {
        const std::size_t index = sent_by(moment.fact->node, *moment.fact);
        if (index != no_message && moment.is_drawn) {
            Message& message = messages_.all[index];
            ++(moment.fact->event == Event::packet_drop ? message.drops : message.resends);
        }
        return index;
    }

    /// The message whose handling the fact is part of, or null.
    Message* being_handled(const Fact& fact) {
        const auto last = last_received_.find(fact.node);
        if (last == last_received_.end()) {
            return nullptr;
        }
        Message& message = messages_.all[last->second];
        const Fact& receive = *message.receive->fact;
        return fact.handler == receive.handler && fact.t == receive.t ? &message : nullptr;
    }

    std::size_t react(const Moment& moment) {
        const Fact& fact = *moment.fact;
        Message* const message = being_handled(fact);
        if (message == nullptr) {
            return no_message;
        }
        // After any other effect, it is a later message of the same name that is set back.
        if (is_setback(fact) && fact.name == message->receive->fact->name &&
            message->setback == nullptr && !message->has_consequences && !message->has_echo) {
            message->setback = &moment;
            return message - messages_.all.data();
        }
        message->has_echo = message->has_echo || fact.event == Event::call_run;
        if (const auto note = note_for(fact, violation_); note && !note->is_routine) {
            message->has_consequences = true;
        }
        return no_message;
    }

    const Violation* violation_;
    Messages messages_;
    std::map<std::pair<NodeId, std::uint64_t>, std::size_t> sent_;
    std::map<NodeId, std::size_t> last_received_;
};

class Folding {
public:
    explicit Folding(std::vector<Message>& messages) : messages_(&messages) {}

    void read(const Moment& moment, std::size_t index) {
        const Fact& fact = *moment.fact;
        switch (fact.event) {
            case Event::send:
                extend_run(fact, (*messages_)[index]);
                break;
            case Event::haunt_add:
            case Event::haunt_remove:
                runs_[{fact.node, fact.entity}].erase(fact.peer);
                break;
            case Event::real_gain:
            case Event::real_lose:
            case Event::base_create:
            case Event::base_route:
                runs_.erase({fact.node, fact.entity});
                break;
            default:
                break;
        }
    }

private:
    /// Messages are alike only if the same became of them.
    static auto fate_of(const Message& message) {
        const bool has_arrived = message.receive != nullptr;
        return std::tuple(
            has_arrived ? message.receive->fact->node : no_node,
            has_arrived && message.receive->is_drawn,
            message.setback != nullptr ? message.setback->fact->event : Event::receive,
            message.send->fact->space);
    }

    void extend_run(const Fact& send, Message& message) {
        auto& runs = runs_[{send.node, send.entity}][send.peer];
        // Nothing marks the phases of traffic that is about no entity, so any other kind ends a
        // run.
        if (send.entity == no_entity && !runs.contains(send.name)) {
            runs.clear();
        }
        std::vector<Message*>& run = runs[send.name];
        if (!run.empty() && (run.back()->has_consequences || message.has_consequences ||
                             fate_of(*run.back()) != fate_of(message))) {
            run.clear();
        }
        run.push_back(&message);
        // Two of a kind are more often two stories than a routine.
        if (run.size() == 2 && run.front()->count == 1) {
            return;
        }
        for (Message* const earlier : std::span(run).first(run.size() - 1)) {
            message.count += std::exchange(earlier->count, 0);
            message.drops += std::exchange(earlier->drops, 0);
            message.resends += std::exchange(earlier->resends, 0);
        }
        run.assign(1, &message);
    }

    using RunsByName = std::map<std::string_view, std::vector<Message*>>;

    std::vector<Message>* messages_;
    /// The latest messages by sender and entity, then addressee.
    std::map<std::pair<NodeId, EntityId>, std::map<NodeId, RunsByName>> runs_;
};

bool is_uneventful(const Message& message) {
    return !message.has_consequences && !message.has_echo && message.setback == nullptr &&
           message.drops + message.resends == 0 && message.receive != nullptr &&
           message.receive->is_drawn;
}

bool travel_together(const Message& one, const Message& other) {
    const auto journey = [](const Message& message) {
        return std::tuple(message.send->fact->entity, message.send->t(), message.receive->t(),
                          message.receive->fact->node);
    };
    return is_uneventful(one) && is_uneventful(other) && journey(one) == journey(other);
}

void share_arrows(std::vector<Message>& messages) {
    std::map<std::pair<NodeId, NodeId>, Message*> last_on_link;
    for (Message& message : messages) {
        if (message.send == nullptr || !message.send->is_drawn || message.count == 0) {
            continue;
        }
        const Fact& send = *message.send->fact;
        Message* const previous = std::exchange(last_on_link[{send.node, send.peer}], &message);
        if (previous != nullptr && travel_together(*previous, message)) {
            message.companion = previous;
            previous->has_own_arrow = false;
        }
    }
}

}  // namespace

Messages fold_messages(const Focus& focus) {
    const Selection& selection = focus.selection;
    Pairing pairing(focus.violation);
    for (const Moment& moment : selection.moments) {
        pairing.read(moment);
    }
    Messages messages = pairing.take();

    Folding folding(messages.all);
    for (std::size_t index = 0; index < selection.moments.size(); ++index) {
        const Moment& moment = selection.moments[index];
        if (moment.fact != nullptr && moment.is_drawn) {
            folding.read(moment, messages.of_moment[index]);
        }
    }
    share_arrows(messages.all);
    return messages;
}

}  // namespace ghostsim::traces::sequence
