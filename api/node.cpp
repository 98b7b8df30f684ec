#include <ghostsim/api/conversions.hpp>
#include <ghostsim/api/handler.hpp>
#include <ghostsim/api/node.hpp>
#include <ghostsim/model/kit/territory.hpp>

namespace ghostsim::api::detail {

Node::Node(const CompiledProtocol& protocol, const NodeType* type)
    : protocol_(&protocol), type_(type), state_(type == nullptr ? std::any() : type->initial) {}

void Node::start(const Turn& turn) {
    kit::Territory().start(turn);
}

void Node::create_entities(const Turn& turn) {
    for (std::size_t index = 0; index < turn.world().entities.size(); ++index) {
        const auto id = id_at<ghostsim::EntityId>(index);
        const EntitySpec& spec = turn.settings().spec_of(id);
        if (!spec.starts_with_cell) {
            continue;
        }
        if (turn.self() == turn.settings().first_hosts[index]) {
            kit::report_gain(turn, id, reals_[id] = kit::first_avatar(spec), cause::create);
        } else if (turn.self() == turn.settings().front && spec.has_base) {
            turn.report({.event = Event::base_create, .entity = id, .space = spec.space});
        }
    }
}

void Node::on_created(const Turn& turn) {
    if (type_ != nullptr && type_->on_start != nullptr) {
        Handler(*this, turn).enter(ghostsim::no_entity, type_->on_start);
    }
}

void Node::on_message(ghostsim::NodeId from, const kit::Message<Body>& message, const Turn& turn) {
    // `post` has made sure that there is one.
    const Receiver* receiver = find_by(type_->receivers, &Receiver::message, message.name());
    Handler(*this, turn)
        .enter(message.entity, receiver->handle, outer(from), outer(message.entity),
               message.body.value());
}

void Node::on_timer(sim::TimerId timer, const Turn& turn) {
    Handler handler(*this, turn);
    if (kit::is(timer, kit::Timer::tick)) {
        handler.tick();
    } else {
        handler.enter(ghostsim::EntityId{timer.key}, type_->on_timer,
                      protocol_->timers()[timer.kind].name, EntityId{timer.key});
    }
}

void Node::on_channel_closed(ghostsim::NodeId dead, const Turn& turn) {
    if (turn.self() == turn.settings().front) {
        turn.report({.event = Event::death_declare, .peer = dead, .name = reason::daemon});
    }
    turn.close(dead);
    if (type_ != nullptr && type_->on_death != nullptr) {
        Handler(*this, turn).enter(ghostsim::no_entity, type_->on_death, outer(dead));
    }
}

Refusal Node::perform(const Action& action, const Turn& turn) {
    return type_ == nullptr ? "this protocol has no clients" : Handler(*this, turn).perform(action);
}

std::optional<PendingWork> Node::pending_work(const kit::RestQuery& query) const {
    for (const auto& [id, avatar] : reals_) {
        if (const auto what = kit::pending_work_of(avatar, query.settings->spec_of(id),
                                                   query.walking, query.now)) {
            return PendingWork{query.self, id, *what};
        }
    }
    return std::nullopt;
}

void Node::describe(std::vector<EntityView>& views, ghostsim::NodeId self) const {
    for (const auto& [id, avatar] : reals_) {
        kit::describe_real(views[index_of(id)], self, avatar);
    }
    for (const ghostsim::EntityId id : ghosts_) {
        views[index_of(id)].ghosts.push_back(self);
    }
    for (const auto& [id, host] : routes_) {
        views[index_of(id)].base_route = host;
    }
}

void Node::write_to(sim::Writer& writer) const {
    std::string bytes;
    if (type_ != nullptr) {
        type_->write(bytes, state_);
    }
    writer(bytes, reals_, ghosts_, routes_);
}

void write_number(std::string& out, std::uint64_t number) {
    sim::Writer{out}(number);
}

}  // namespace ghostsim::api::detail
