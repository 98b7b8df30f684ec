#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <ghostsim/model/fact.hpp>

namespace ghostsim::traces::states {

/// BigWorld's names.
namespace message {
inline constexpr std::string_view create_ghost = "createGhost";
inline constexpr std::string_view del_ghost = "delGhost";
inline constexpr std::string_view set_real = "ghostSetReal";
inline constexpr std::string_view set_next_real = "ghostSetNextReal";
inline constexpr std::string_view onload = "onload";
inline constexpr std::string_view onload_teleported = "onloadTeleportedEntity";
}  // namespace message

bool carries_the_real(std::string_view name);

/// For a `ghost.delete`.
bool is_after_death(const Fact& fact);

/// The message about one entity that one node took up last.
class MessageInHand {
public:
    void read(const Fact& fact);

    /// Such as "ghostSetReal replayed", for a fact that the `usual` message causes.
    [[nodiscard]] std::string handling(std::string_view usual) const;

    struct Setback {
        std::string cause;
        bool carries_the_real = false;
    };
    /// If the fact says that a message for ghosts is stored, is discarded or fails an assertion.
    [[nodiscard]] std::optional<Setback> setback_in(const Fact& fact) const;

private:
    std::string_view kind_;
    bool is_replayed_ = false;
    Time since_{};
};

}  // namespace ghostsim::traces::states
