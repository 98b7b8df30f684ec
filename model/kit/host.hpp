#pragma once

#include <string_view>
#include <vector>

#include <ghostsim/model/kit/avatar.hpp>

namespace ghostsim::kit {

namespace callback {
inline constexpr std::string_view on_timer = "onTimer";
inline constexpr std::string_view on_teleport_success = "onTeleportSuccess";
inline constexpr std::string_view on_teleport_failure = "onTeleportFailure";
inline constexpr std::string_view on_entered_cell = "onEnteredCell";
inline constexpr std::string_view on_restore = "onRestore";
inline constexpr std::string_view on_lose_cell = "onLoseCell";
}  // namespace callback

inline constexpr std::string_view not_real_here = "the entity is not real on that process";

/// A player's wish to go somewhere. The real does the walking.
struct Steer {
    static constexpr std::string_view name = "move";
    std::uint64_t id = 0;
    Point to;
    Distance speed = 0;
};

/// One handler's turn on a process that runs reals: the game's side of it. A protocol adds how
/// they are kept and moved. Any script may move or destroy any real, so none is held across one.
class Host {
public:
    explicit Host(const Context& context) : context_(&context) {}
    Host(const Host&) = delete;
    Host& operator=(const Host&) = delete;
    virtual ~Host() = default;

    /// A step, or one action of a script.
    virtual Refusal perform(const Action& action);
    /// Walks, and script timers.
    void tick();

protected:
    /// Null unless the entity runs here.
    virtual Avatar* find_real(EntityId id) = 0;
    virtual std::vector<EntityId> reals() = 0;
    /// Whatever the kit does not do itself.
    virtual Refusal perform_own(const Action& action) = 0;
    /// Its position or a property has changed.
    virtual void on_changed(EntityId /*id*/) {}

    void run_script(EntityId owner, ScriptId script);
    void run_callback(EntityId id, std::string_view callback);
    void run_call(EntityId id, const Call& call);
    void steer(EntityId id, const Steer& input);
    /// The mailbox's address. If a script names none: here if `near` is, or else where that
    /// started.
    NodeId target_of(const action::Teleport& teleport);
    /// To a real here, in whatever space. It fails if `near` is not one.
    void teleport_locally(const action::Teleport& teleport);

private:
    Refusal act(const action::Move& move, Avatar& avatar);
    Refusal act(const action::Set& set, Avatar& avatar);
    Refusal act(const action::AddTimer& add, Avatar& avatar);
    Refusal act(const action::CancelTimers& cancel, Avatar& avatar);
    Refusal act(const action::Board& board, Avatar& avatar);
    Refusal act(const action::Alight& order, Avatar& avatar);

    void place(EntityId id, Avatar& avatar, Point to);
    void keep_seat(EntityId id, Avatar& rider, const Avatar& vehicle);
    void advance(EntityId id, Avatar& avatar);
    void fire_timers(EntityId id);

    const Context* context_;
};

}  // namespace ghostsim::kit
