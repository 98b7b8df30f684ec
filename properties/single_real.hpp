#pragma once

#include <string_view>
#include <tuple>

#include <ghostsim/properties/checker.hpp>

namespace ghostsim::properties {

/// Counts every running process, declared dead or not. One that is paused or has lost its lease
/// counts again from the moment that it does anything.
class SingleReal {
public:
    static constexpr std::string_view property = "single-real";
    static constexpr EventSet events{Event::real_gain, Event::node_wake, Event::node_crash,
                                     Event::update,    Event::call_run,  Event::timer_fire};

    void on(const Fact& fact, const Census& census, const Report& report);
    /// For any fact about an entity from a process that was fenced.
    static void on_fenced(const Fact& fact, const Report& report);

    template <class Self>
    static auto fields(Self& self) {
        return std::tie(self.sleepers_);
    }

private:
    /// A real in a dormant process, while another has taken its place.
    struct Sleeper {
        EntityId entity = no_entity;
        NodeId node = no_node;
        NodeId rival = no_node;
        sim::Untracked<Time> replaced;
    };

    Few<Sleeper, 1> sleepers_;
};

}  // namespace ghostsim::properties
