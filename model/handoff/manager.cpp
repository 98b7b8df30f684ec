#include <ghostsim/model/handoff/manager.hpp>

namespace ghostsim::handoff {
namespace {

kit::SplitPolicy policy_of(const Turn& turn) {
    return {turn.option(Option::capacity), turn.duration(Option::load_window),
            turn.is_on(Option::should_split)};
}

void ask_every_region(Manager& manager, Manager::Update step, const Body& order, const Turn& turn) {
    manager.update = step;
    for (const NodeId region : turn.world().apps) {
        if (!turn.is_closed(region)) {
            turn.send(region, no_entity, order);
            manager.unready.push_back(region);
        }
    }
}

void note_ready(Manager& manager, NodeId region, const Turn& turn) {
    if (!erase_one(manager.unready, region) || !manager.unready.empty()) {
        return;
    }
    if (manager.update == Manager::Update::pausing) {
        ask_every_region(manager, Manager::Update::reloading, Reload{}, turn);
    } else {
        ask_every_region(manager, Manager::Update::none, ResumeHandoffs{}, turn);
        manager.unready.clear();
    }
}

}  // namespace

void Manager::on_message(NodeId from, const Message& message, const Turn& turn) {
    if (const auto* report = message.body.get_if<kit::LoadReport>()) {
        atlas.on_load(from, *report, policy_of(turn), turn);
    } else if (const auto* news = message.body.get_if<Obituary>()) {
        turn.close(news->dead);
        atlas.strike(news->dead, turn);
        atlas.publish(turn, turn.settings().front);
        note_ready(*this, news->dead, turn);
    } else {
        note_ready(*this, from, turn);
    }
}

void Manager::on_timer(sim::TimerId timer, const Turn& turn) {
    atlas.on_timer(timer, policy_of(turn), turn);
    atlas.publish(turn, turn.settings().front);
}

Refusal Manager::perform(const Action& action, const Turn& turn) {
    if (!std::holds_alternative<action::HotUpdate>(action)) {
        const Refusal refusal = atlas.perform(action, turn);
        atlas.publish(turn, turn.settings().front);
        return refusal;
    }
    if (update != Update::none) {
        return "a hot update is under way";
    }
    if (turn.keeps(Switch::pause_for_update)) {
        ask_every_region(*this, Update::pausing, PauseHandoffs{}, turn);
    } else {
        ask_every_region(*this, Update::reloading, Reload{}, turn);
    }
    return std::nullopt;
}

}  // namespace ghostsim::handoff
