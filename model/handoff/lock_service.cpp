#include <ghostsim/model/handoff/lock_service.hpp>

namespace ghostsim::handoff {

void LockService::on_message(NodeId from, const Message& message, const Turn& turn) {
    const EntityId id = message.entity;
    if (const auto* lock = message.body.get_if<Lock>()) {
        const bool is_granted = holders.try_emplace(id, from).second;
        if (is_granted) {
            turn.arm(Timer::lease, id, turn.duration(Option::lock_lease));
        }
        turn.send(from, id, LockReply{lock->sid, is_granted});
    } else if (const auto held = holders.find(id); held != holders.end() && held->second == from) {
        holders.erase(held);
        turn.cancel(Timer::lease, id);
    }
}

}  // namespace ghostsim::handoff
