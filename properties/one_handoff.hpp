#pragma once

#include <optional>
#include <string_view>
#include <tuple>

#include <ghostsim/properties/checker.hpp>

namespace ghostsim::properties {

/// One crossing causes one handoff (RH-I8): a border may hand an entity back only once that has
/// gone at least the width of the band.
class OneHandoff {
public:
    static constexpr std::string_view property = "one-handoff";
    static constexpr EventSet events{Event::migration_begin, Event::real_gain};

    void on(const Fact& fact, const Census& census, const Report& report);

    template <class Self>
    static auto fields(Self& self) {
        return std::tie(self.pages_);
    }

private:
    struct Page {
        /// Of the attempt under way, if a border caused it.
        std::optional<Distance> band;
        /// Where the last move came from and took place, if a border caused it.
        NodeId source = no_node;
        Point at;
    };

    Ledger<EntityId, Page> pages_;
};

}  // namespace ghostsim::properties
