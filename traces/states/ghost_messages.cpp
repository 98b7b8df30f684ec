#include <fmt/format.h>

#include <ghostsim/traces/states/ghost_messages.hpp>
#include <ghostsim/traces/states/step.hpp>

namespace ghostsim::traces::states {
namespace {

/// The many kinds of update count as one. Nothing for a message that is not for ghosts.
std::string_view kind_of(std::string_view name) {
    for (const std::string_view kind :
         {message::create_ghost, message::del_ghost, message::set_real, message::set_next_real,
          message::onload, message::onload_teleported}) {
        if (name == kind) {
            return kind;
        }
    }
    return name.starts_with("ghost") ? "update" : "";
}

}  // namespace

bool carries_the_real(std::string_view name) {
    return name == message::onload || name == message::onload_teleported;
}

bool is_after_death(const Fact& fact) {
    return fact.name == "death" || fact.name == cause::restore;
}

void MessageInHand::read(const Fact& fact) {
    if (fact.event == Event::receive || fact.event == Event::ghost_play) {
        kind_ = kind_of(fact.name);
        is_replayed_ = fact.event == Event::ghost_play;
        since_ = fact.t;
    }
}

std::string MessageInHand::handling(std::string_view usual) const {
    if (is_replayed_ && kind_ == usual) {
        return fmt::format("{} replayed", usual);
    }
    // A teleport brings its createGhost and its onload in one message.
    const bool is_brought = kind_ == message::onload_teleported &&
                            (usual == message::create_ghost || usual == message::onload);
    return fmt::format("{} handled", is_brought ? kind_ : usual);
}

std::optional<MessageInHand::Setback> MessageInHand::setback_in(const Fact& fact) const {
    std::string_view kind;
    std::string_view fate;
    if (fact.event == Event::ghost_store || is_discard(fact)) {
        kind = kind_of(fact.name);
        fate = is_discard(fact) ? "discarded" : "stored";
    } else if (fact.event == Event::assertion && since_ == fact.t) {
        kind = kind_;
        fate = "fails an assertion";
    }
    if (kind.empty()) {
        return std::nullopt;
    }
    return Setback{fmt::format("{} {}", kind, fate), carries_the_real(kind)};
}

}  // namespace ghostsim::traces::states
