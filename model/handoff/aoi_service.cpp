#include <ghostsim/model/handoff/aoi_service.hpp>

namespace ghostsim::handoff {

void AoiService::on_message(NodeId from, const Message& message, const Turn& turn) {
    if (hearsay.hear(from, message)) {
        publisher.publish(message.entity, hearsay.latest(message.entity), turn);
    } else if (const auto* news = message.body.get_if<Obituary>()) {
        turn.close(news->dead);
        publisher.forget(news->dead);
        for (const EntityId id : hearsay.forget(news->dead)) {
            publisher.publish(id, hearsay.latest(id), turn);
        }
    } else {
        const auto* order = message.body.get_if<Subscribe>();
        publisher.subscribe(from, order == nullptr ? std::vector<Square>() : order->squares, turn);
    }
}

}  // namespace ghostsim::handoff
