#pragma once

#include <cstdint>
#include <map>
#include <string_view>
#include <tuple>
#include <vector>

#include <ghostsim/properties/census.hpp>
#include <ghostsim/properties/event_set.hpp>
#include <ghostsim/properties/report.hpp>

namespace ghostsim::properties {

/// Follows each persistent property's version from the asking for a save to the row and back.
class Persistence {
public:
    static constexpr std::string_view property = "persistence";
    static constexpr EventSet events{Event::property_copy, Event::base_route, Event::db_save,
                                     Event::db_write,      Event::db_ack,     Event::db_fail,
                                     Event::db_load,       Event::base_arrive};

    void on(const Fact& fact, const Census& census, const Report& report);

    template <class Self>
    static auto fields(Self& self) {
        return std::tie(self.pages_);
    }

private:
    struct Column {
        std::string_view name;
        /// The versions in the row, in the last acknowledged save, and in a load that is going on.
        std::int64_t stored = no_version;
        std::int64_t acknowledged = no_version;
        std::int64_t loaded = no_version;
        /// The latest when the Base last lost its cell entity. It knows of no later one until it
        /// hears of the next.
        std::int64_t known_without_cell = 0;
    };
    struct OpenSave {
        std::uint64_t id = 0;
        /// By column: the least that it must hold, and once it is written, what it does hold.
        std::vector<std::int64_t> versions;
    };
    struct Page {
        std::vector<Column> columns;
        std::vector<OpenSave> saves;
        bool has_route = false;
    };

    /// Null unless the entity has a persistent property.
    Page* page_of(EntityId entity, const Census& census);
    static void on_save(Page& page, const Fact& fact, const Census& census);
    static void on_copy(Page& page, const Fact& fact, const Report& report);
    static void on_save_progress(Page& page, const Fact& fact, const Report& report);
    static void on_base_arrival(Page& page, const Fact& fact, const Report& report);
    static void on_load(Page& page, const Fact& fact, const Report& report);

    std::map<EntityId, Page> pages_;
};

}  // namespace ghostsim::properties
