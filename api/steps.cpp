#include <ghostsim/api/conversions.hpp>
#include <ghostsim/api/handler.hpp>
#include <ghostsim/api/names.hpp>
#include <ghostsim/model/overloaded.hpp>

namespace ghostsim::api::detail {

template <class Step>
bool Handler::takes() const {
    return std::get<Hook<const Step&>>(node_.type_->on_step) != nullptr;
}

template <class Step>
Refusal Handler::take(const Step& step) {
    if (!takes<Step>()) {
        return kit::no_such_step;
    }
    // Any node may call, and a call is on its way by now.
    constexpr bool is_call = std::is_same_v<Step, Call>;
    if (!is_call && !is_real(step.entity)) {
        return kit::not_real_here;
    }
    Refusal refusal;
    refusal_ = is_call ? nullptr : &refusal;
    enter(inner(step.entity), std::get<Hook<const Step&>>(node_.type_->on_step), step);
    return refusal;
}

Refusal Handler::perform(const Action& action) {
    if (!contains(node_.protocol_->tables().steps, step_name_of(action))) {
        return kit::no_such_step;
    }
    if (const auto* move = std::get_if<action::Move>(&action); move != nullptr && takes<Move>()) {
        return take(Move{outer(move->entity), outer(move->to), move->speed});
    }
    if (const auto* set = std::get_if<action::Set>(&action); set != nullptr && takes<Set>()) {
        const EntitySpec& spec = turn_.settings().spec_of(set->entity);
        return take(
            Set{outer(set->entity), spec.properties[index_of(set->property)].name, set->value});
    }
    return Host::perform(action);
}

Refusal Handler::perform_own(const Action& action) {
    const Overloaded cases{
        [&](const action::Offload& order) { return offload(order); },
        [&](const action::Teleport& order) { return teleport(order); },
        [&](const action::Call& order) { return call(order); },
        [&](const action::Destroy& order) -> Refusal {
            const Destroy step{outer(order.entity)};
            if (!is_real(step.entity)) {
                return kit::not_real_here;
            }
            if (takes<Destroy>()) {
                return take(step);
            }
            apply(step);
            return std::nullopt;
        },
        [](const auto&) { return Refusal(kit::no_such_step); },
    };
    return std::visit(cases, action);
}

Refusal Handler::offload(const action::Offload& order) {
    const kit::Avatar* avatar = find_real(order.entity);
    if (avatar == nullptr) {
        return kit::not_real_here;
    }
    if (order.to == turn_.self() ||
        !turn_.settings().trees[index_of(avatar->space)].has_cell(order.to)) {
        return "the entity is real there already, or that CellApp has no cell in its space";
    }
    return take(Offload{outer(order.entity), outer(order.to)});
}

Refusal Handler::teleport(const action::Teleport& order) {
    const Teleport step{outer(order.entity), outer(order.app), outer(order.near), outer(order.to)};
    if (!is_real(step.entity)) {
        return kit::not_real_here;
    }
    if (step.to != no_node && step.to != self()) {
        return take(step);
    }
    if (is_real(step.near)) {
        apply(step);
        on_changed(order.entity);
    } else if (step.to == no_node) {
        return R"(a script's teleport to another CellApp needs "app")";
    }
    return std::nullopt;
}

Refusal Handler::call(const action::Call& order) {
    if (order.to != Party::cell || order.via) {
        return "here a call can only go straight to the cell entity";
    }
    if (!takes<Call>() || !turn_.settings().spec_of(order.entity).starts_with_cell) {
        return "that node makes no calls, or the entity has no cell entity";
    }
    const kit::Call begun = turn_.begin_call(
        order, turn_.self() == turn_.settings().front ? route::base_to_cell : route::app_to_cell);
    return take(Call{outer(order.entity), begun.id, begun.name, begun.route,
                     static_cast<std::uint32_t>(begun.script)});
}

void Handler::on_changed(ghostsim::EntityId id) {
    if (is_inside_) {
        unplaced_.push_back(id);
        return;
    }
    if (node_.type_->on_change != nullptr) {
        enter(id, node_.type_->on_change, outer(id));
    }
    follow_border(id);
}

void Handler::follow_border(ghostsim::EntityId id) {
    if (const kit::Avatar* avatar = find_real(id);
        avatar != nullptr && turn_.world().placement == Placement::automatic) {
        offload({id, turn_.settings().trees[index_of(avatar->space)].cell_at(avatar->at)});
    }
}

void Handler::catch_up() {
    is_inside_ = false;
    refusal_ = nullptr;
    const auto scripts = std::exchange(scripts_, {});
    // An `on_step(Offload)` that changes the entity and stays would be asked for ever.
    if (!std::exchange(is_placing_, true)) {
        for (const ghostsim::EntityId id : std::exchange(unplaced_, {})) {
            follow_border(id);
        }
        is_placing_ = false;
    }
    for (const auto& [owner, script] : scripts) {
        run_script(owner, script);
    }
}

kit::Avatar* Handler::find_real(ghostsim::EntityId id) {
    const auto found = node_.reals_.find(id);
    return found == node_.reals_.end() ? nullptr : &found->second;
}

std::vector<ghostsim::EntityId> Handler::reals() {
    std::vector<ghostsim::EntityId> ids;
    ids.reserve(node_.reals_.size());
    for (const auto& [id, avatar] : node_.reals_) {
        ids.push_back(id);
    }
    return ids;
}

void Handler::report_failure(ghostsim::EntityId subject, const std::exception& error) const {
    turn_.report({.event = Event::assertion, .entity = subject, .name = lasting(error.what())});
}

}  // namespace ghostsim::api::detail
