#pragma once

#include <string_view>
#include <tuple>

#include <ghostsim/properties/checker.hpp>

namespace ghostsim::properties {

/// A death may cost an entity without a Base, and may undo a destruction that the Base never heard
/// of. It excuses nothing else.
class EntitySurvival {
public:
    static constexpr std::string_view property = "entity-survival";
    static constexpr EventSet events{
        Event::real_gain,       Event::base_doom,  Event::base_reset,    Event::base_create,
        Event::base_arrive,     Event::callback,   Event::death_declare, Event::space_shutdown,
        Event::server_shutdown, Event::node_crash, Event::rest,          Event::deadline};

    void on(const Fact& fact, const Census& census, const Report& report);

    template <class Self>
    static auto fields(Self& self) {
        return std::tie(self.doomed_, self.used_spaces_, self.has_process_gone_);
    }

private:
    void check_at_rest(const Fact& end, const Census& census, const Report& report) const;

    /// Those whose Base has asked the real to go, and has not heard that it has.
    Few<EntityId, 1> doomed_;
    Few<SpaceId, 2> used_spaces_;
    /// Of itself, and not because a manager gave it up.
    bool has_process_gone_ = false;
};

}  // namespace ghostsim::properties
