#pragma once

#include <set>
#include <string_view>
#include <tuple>
#include <utility>

#include <ghostsim/properties/census.hpp>
#include <ghostsim/properties/event_set.hpp>
#include <ghostsim/properties/report.hpp>

namespace ghostsim::properties {

/// A rider may be anywhere while the world moves. A lost entity is left to entity-survival.
class RidersTogether {
public:
    static constexpr std::string_view property = "riders-together";
    static constexpr EventSet events{Event::cell_add, Event::cell_retire, Event::rest,
                                     Event::deadline};

    void on(const Fact& fact, const Census& census, const Report& report);

    template <class Self>
    static auto fields(Self& self) {
        return std::tie(self.closed_cells_);
    }

private:
    void check_at_rest(const Subject& subject, const Census& census, const Report& report) const;

    /// No rider can follow a vehicle into one of these.
    std::set<std::pair<SpaceId, NodeId>> closed_cells_;
};

}  // namespace ghostsim::properties
