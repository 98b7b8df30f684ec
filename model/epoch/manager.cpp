#include <ghostsim/model/epoch/manager.hpp>

namespace ghostsim::epoch {
namespace {

kit::SplitPolicy policy_of(const Turn& turn) {
    return {turn.option(Option::capacity), turn.duration(Option::load_window), true};
}

}  // namespace

void Manager::on_message(NodeId from, const Message& message, const Turn& turn) {
    atlas.on_load(from, std::get<kit::LoadReport>(message.body), policy_of(turn), turn);
}

void Manager::on_timer(sim::TimerId timer, const Turn& turn) {
    atlas.on_timer(timer, policy_of(turn), turn);
    atlas.publish(turn);
}

void Manager::on_channel_closed(NodeId dead, const Turn& turn) {
    turn.close(dead);
    atlas.strike(dead, turn);
    atlas.publish(turn);
}

Refusal Manager::perform(const Action& action, const Turn& turn) {
    const Refusal refusal = atlas.perform(action, turn);
    atlas.publish(turn);
    return refusal;
}

}  // namespace ghostsim::epoch
