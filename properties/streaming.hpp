#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
#include <tuple>

#include <ghostsim/properties/checker.hpp>

namespace ghostsim::properties {

/// STR-I1 to STR-I6, for each client that streams scenery.
class Streaming {
public:
    static constexpr std::string_view property = "streaming";
    static constexpr EventSet events{
        Event::section_declare, Event::section_change, Event::section_view,   Event::preload_begin,
        Event::preload_done,    Event::preload_end,    Event::preload_accept, Event::client_login,
        Event::client_logout,   Event::rest,           Event::deadline};

    void on(const Fact& fact, const Census& census, const Report& report);

    template <class Self>
    static auto fields(Self& self) {
        return std::tie(self.viewers_, self.last_done_);
    }

private:
    struct Section {
        SpaceId space = no_space;
        Rect box;
        /// 0 for a section 0, which is wanted everywhere.
        Distance load_radius = 0;
        std::uint64_t references = 0;
    };
    struct Spot {
        SpaceId space = no_space;
        Point at;
    };
    struct Viewer {
        NodeId client = no_node;
        std::optional<Spot> eye;
        std::optional<Spot> entry;
        /// Of each section that is not unloaded.
        std::map<std::uint64_t, std::string_view> phases;
        /// How near the viewer must come before a released section is asked for again.
        std::map<std::uint64_t, Distance> return_distances;
        sim::Untracked<std::int64_t> last_merge_frame{no_version};
    };

    static Distance distance_to(const Section& section, const std::optional<Spot>& spot);
    static bool is_wanted_at(const Section& section, const std::optional<Spot>& spot);
    /// The first that is wanted there and not resident, or 0.
    [[nodiscard]] std::uint64_t missing_at(const std::optional<Spot>& spot, const Viewer& viewer,
                                           bool is_low_detail_only = false) const;

    void on_change(const Fact& fact, const Report& report);
    void check_load(const Fact& fact, const Viewer& viewer, const Report& report) const;
    void on_preload(const Fact& fact, const Report& report);

    /// No part of the state: they follow from the world.
    std::map<std::uint64_t, Section> sections_;
    std::map<EntityId, Viewer> viewers_;
    /// The highest attempt for which each client has finished a preload.
    std::map<EntityId, std::uint64_t> last_done_;
};

}  // namespace ghostsim::properties
