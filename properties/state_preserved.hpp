#pragma once

#include <cstdint>
#include <string_view>
#include <tuple>

#include <ghostsim/properties/checker.hpp>

namespace ghostsim::properties {

/// What only the real has. A timer that is lost shows only if it falls due before the run ends,
/// or through the private state's digest.
class StatePreserved {
public:
    static constexpr std::string_view property = "state-preserved";
    static constexpr EventSet events{Event::real_gain,  Event::real_lose,    Event::timer_add,
                                     Event::timer_fire, Event::timer_cancel, Event::rest,
                                     Event::deadline,   Event::backup_keep,  Event::backup_load,
                                     Event::base_arrive};

    void on(const Fact& fact, const Census& census, const Report& report);

    template <class Self>
    static auto fields(Self& self) {
        return std::tie(self.pages_, self.logs_timers_);
    }

private:
    struct Timer {
        std::uint64_t id = 0;
        /// Zero if the log does not say.
        Time due{};
    };

    struct Page {
        /// The digest with which a moving real set off.
        std::uint64_t private_state = 0;
        /// The digest of the last backup that the Base got.
        std::uint64_t backup = 0;
        Few<Timer, 2> armed;
    };

    void on_gain(const Fact& fact, const Census& census, const Report& report);
    void on_lose(const Fact& fact);
    void on_timer_end(const Fact& fact, const Report& report);
    void check_at_rest(Time now, const Census& census, const Report& report) const;

    Ledger<EntityId, Page> pages_;
    bool logs_timers_ = false;
};

}  // namespace ghostsim::properties
