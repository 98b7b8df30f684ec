#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include <boost/container/flat_map.hpp>

#include <ghostsim/model/entity_view.hpp>
#include <ghostsim/model/fact.hpp>
#include <ghostsim/model/id_map.hpp>
#include <ghostsim/scenarios/felt.hpp>
#include <ghostsim/scenarios/run/true_ranges.hpp>

namespace ghostsim::scenarios {

/// Works out what the players feel, as a run's facts go by.
class Experience {
public:
    explicit Experience(const WorldSpec& world);

    void on(const Fact& fact);
    /// Forgets what set-up has cost.
    void begin(Time now, std::span<const EntityView> entities);
    [[nodiscard]] Felt felt(Time now, std::span<const EntityView> entities) const;

private:
    /// One client and one entity that is in its range, or that it has created.
    struct Sighting {
        bool is_in_range = false;
        bool is_withheld = false;
        bool is_created = false;
        /// While it should be on the client and is not.
        std::optional<Time> awaited_since;
        std::uint64_t last_call = 0;
        boost::container::flat_map<std::string_view, std::int64_t> versions;

        void update_wait(Time now);
        [[nodiscard]] bool is_blank() const { return !is_in_range && !is_created && !is_withheld; }
    };
    struct Input {
        std::uint64_t id = 0;
        Time sent{};
    };
    struct Player {
        boost::container::flat_map<EntityId, Sighting> sightings;
        /// Those that have had no effect yet, oldest first.
        std::vector<Input> inputs;
        std::uint64_t bytes_before = 0;
    };

    struct Ownership {
        NodeId host = no_node;
        /// Since when its real has been on its way, dead or standing still.
        std::optional<Time> unserved_since;
        Time last_arrival{};
    };

    void on_process(const Fact& fact);
    void on_real(const Fact& fact);
    void on_view(const Fact& fact);
    void on_input(const Fact& fact);
    void on_ranges(const std::vector<TrueRanges::Change>& changes, Time now);

    TrueRanges ranges_;
    /// Those with a client.
    IdMap<EntityId, Player> players_;
    /// By EntityId.
    std::vector<Ownership> owners_;
    Time start_{};
    Felt felt_;
};

}  // namespace ghostsim::scenarios
