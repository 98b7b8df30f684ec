#pragma once

#include <string_view>
#include <tuple>

#include <ghostsim/properties/checker.hpp>

namespace ghostsim::properties {

/// A stale route is legal until the world is at rest. A lost entity is left to entity-survival.
class BaseRoute {
public:
    static constexpr std::string_view property = "base-route";
    static constexpr EventSet events{Event::base_create, Event::base_route, Event::base_destroy,
                                     Event::base_arrive, Event::rest,       Event::deadline};

    void on(const Fact& fact, const Census& census, const Report& report);

    template <class Self>
    static auto fields(Self& self) {
        return std::tie(self.routes_, self.logs_routes_);
    }

private:
    struct Route {
        /// No node if the entity has no Base.
        NodeId base = no_node;
        NodeId to = no_node;
        /// Until a new Base asks for a cell entity.
        bool is_destroyed = false;
    };

    void check_at_rest(Time now, const Census& census, const Report& report) const;

    Ledger<EntityId, Route> routes_;
    bool logs_routes_ = false;
};

}  // namespace ghostsim::properties
