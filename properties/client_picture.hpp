#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include <boost/container/flat_map.hpp>

#include <ghostsim/model/id_map.hpp>
#include <ghostsim/properties/census.hpp>
#include <ghostsim/properties/event_set.hpp>
#include <ghostsim/properties/report.hpp>
#include <ghostsim/properties/terms.hpp>

namespace ghostsim::properties {

/// What one client holds, and what its Witness was told, according to the facts.
struct ClientPicture {
    struct Value {
        std::string_view name;
        std::uint64_t state = 0;
    };
    struct Held {
        bool is_created = false;
        std::optional<Point> at;
        std::vector<Value> values;
        std::uint64_t last_call = 0;
        /// The broadcasts since it was created that have yet to run here.
        std::vector<std::uint64_t> owed_calls;
        /// How often its history had been trimmed when it entered.
        std::uint32_t trims_before = 0;
        std::int64_t version = no_version;
    };

    /// No node while it is logged out.
    NodeId client = no_node;
    /// From `view.enter` to `view.leave`; the player's own from login to logout.
    boost::container::flat_map<EntityId, Held> held;
    /// While the real has a Witness.
    std::optional<Distance> radius;
    /// The radius is the side of a grid's squares, and needs no ghosts (RH-14).
    bool is_by_grid = false;
    /// The `flags` of each `witness.rule` that still holds.
    std::map<EntityId, std::string_view> rules;
    /// The last `witness.update`, if it spent two budgets.
    std::uint64_t lavish_update = 0;
};

/// What has befallen an entity that, in the original design, can leave views of it wrong (AOI-26).
struct Mishaps {
    bool had_request_ignored = false;
    bool was_created_again = false;
    std::uint32_t trims = 0;
};

/// What a client can be expected to see.
struct ViewTerms {
    Terms terms;
    /// Unless passes offload, a Witness may stand too far outside its cell for the ghosts there.
    bool offloads = true;
    /// Kept only if they excuse anything.
    std::map<EntityId, Mishaps> mishaps;

    [[nodiscard]] Mishaps mishaps_of(EntityId entity) const {
        const auto found = mishaps.find(entity);
        return found == mishaps.end() ? Mishaps{} : found->second;
    }
};

/// The at-rest clauses of client-view.
void check_pictures(const IdMap<EntityId, ClientPicture>& pictures, const ViewTerms& terms,
                    Time now, const Census& census, const Report& report);

}  // namespace ghostsim::properties
