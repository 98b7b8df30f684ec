#include <algorithm>
#include <array>
#include <string_view>

#include <ghostsim/traces/states/rival_walk.hpp>

namespace ghostsim::traces::states {
namespace {

struct PhaseInfo {
    /// As a `migration.phase` fact has it.
    std::string_view name;
    State state;
    std::string_view cause;
};

constexpr auto phase_infos = std::to_array<PhaseInfo>({
    {"IDLE", State::region_idle, "next tick"},
    {"PREPARING", State::region_preparing, "source freezes"},
    {"TRANSFERRING", State::region_transferring, "snapshot sent"},
    {"WAITING_ACK", State::region_waiting_ack, "target has the snapshot"},
    {"ACTIVE", State::region_active, "plays again"},
    {"ROLLBACK", State::region_rollback, "attempt fails"},
    {"PREPARE", State::epoch_prepare, "source freezes"},
    {"SERIALIZE", State::epoch_serialize, "snapshot sent"},
    {"RESTORE", State::epoch_restore, "target accepts"},
    {"ROUTE_UPDATE", State::epoch_route_update, "commit sent"},
    {"CLEANUP", State::epoch_cleanup, "source hears of it"},
});

const PhaseInfo* phase_of(const Fact& fact) {
    const auto* found = std::ranges::find(phase_infos, fact.name, &PhaseInfo::name);
    return fact.event == Event::migration_phase && found != phase_infos.end() ? found : nullptr;
}

}  // namespace

void DesignFinder::read(const Fact& fact) {
    if (rival_ || is_bigworld_) {
        return;
    }
    if (const PhaseInfo* phase = phase_of(fact)) {
        rival_ = info_of(phase->state).machine;
    } else if (fact.event == Event::section_declare) {
        rival_ = Machine::region;
    } else if (fact.event == Event::real_lose && fact.name == cause::teleport && fact.bytes != 0) {
        rival_ = Machine::kbengine;  // Any other would have announced the move by now.
    } else {
        is_bigworld_ = (fact.event == Event::callback && fact.name == "onLeavingCell") ||
                       (fact.event == Event::send && fact.name == "onloadTeleportedEntity") ||
                       fact.event == Event::ghost_create;
    }
}

void RivalWalk::read(Machine machine, const Fact& fact, Steps& steps) {
    const std::size_t before = steps.size();
    const PhaseInfo* phase = phase_of(fact);
    if (phase != nullptr && info_of(phase->state).machine != machine) {
        return;
    }
    if (machine == Machine::region) {
        read_region(fact, steps);
    } else if (machine == Machine::epoch) {
        read_epoch(fact, steps);
    } else {
        read_kbengine(fact, steps);
    }
    if (steps.size() > before) {
        last_ = steps.back();
    }
}

// The target's half branches off at TRANSFERRING, and the source's may still roll back (RH-U1).
void RivalWalk::read_region(const Fact& fact, Steps& steps) {
    const PhaseInfo* phase = phase_of(fact);
    if (fact.event == Event::real_gain && fact.name != cause::bounce) {
        const bool is_move = fact.name == cause::offload || fact.name == cause::teleport;
        by_node_.insert_or_assign(
            fact.node, Position(is_move ? State::region_waiting_ack : State::region_idle));
    } else if (phase != nullptr) {
        // A staged snapshot may lie beside the node's own copy (RH-30).
        Position staged(State::region_transferring);
        Position& position =
            phase->state == State::region_waiting_ack
                ? staged
                : by_node_.try_emplace(fact.node, State::region_idle).first->second;
        position.go(phase->state, std::string(phase->cause), fact, steps);
    }
}

void RivalWalk::read_epoch(const Fact& fact, Steps& steps) {
    const auto attempt = [&]() -> Position& {
        return by_attempt_.try_emplace(fact.id, State::epoch_running).first->second;
    };
    if (const PhaseInfo* phase = phase_of(fact)) {
        if (phase->state == State::epoch_prepare) {
            by_attempt_.erase(fact.id);
        }
        attempt().go(phase->state, std::string(phase->cause), fact, steps);
    } else if (fact.event == Event::migration_end && fact.name == reason::soft_rollback) {
        attempt().go(State::epoch_resumed, "source takes it back", fact, steps);
    }
}

void RivalWalk::read_kbengine(const Fact& fact, Steps& steps) {
    const auto go = [&](NodeId source, State to, const char* why) {
        by_node_.try_emplace(source, State::kbengine_real).first->second.go(to, why, fact, steps);
    };
    if (fact.event == Event::real_lose && fact.name == cause::teleport) {
        by_node_.erase(fact.node);
        go(fact.node, State::kbengine_requested, "request sent");
    } else if (fact.event == Event::real_gain && fact.name == cause::teleport) {
        go(fact.peer, State::kbengine_arrived, "target accepts");
    } else if (fact.event == Event::real_gain && fact.name == cause::bounce) {
        go(fact.node, State::kbengine_refused, "source hears no");
    } else if (fact.event == Event::ghost_delete) {
        go(fact.node, State::kbengine_done, "source deletes its ghost");
    }
}

}  // namespace ghostsim::traces::states
