#include <utility>

#include <ghostsim/model/kit/territory.hpp>
#include <ghostsim/model/lists.hpp>

namespace ghostsim::kit {

void Territory::start(const Context& context) {
    adopt(first_map(context.settings()), context);
}

void Territory::adopt(const Shared<Map>& map, const Context& context) {
    const Shared<Map> old = std::exchange(map_, map);
    for (std::size_t index = 0; index < map->trees.size(); ++index) {
        const auto space = id_at<SpaceId>(index);
        const bool had = old && old->of(space).has_cell(context.self());
        const bool has = has_cell(space, context.self());
        if (has && !had) {
            erase_one(lost_, space);
            context.report({.event = Event::cell_add, .space = space});
        } else if (had && !has) {
            insert_sorted(lost_, space);
            context.report({.event = Event::cell_remove, .space = space});
        }
        if ((had || has) && context.reports_scenery()) {
            Fact scenery{.event = Event::cell_area, .space = space};
            if (const auto area =
                    map->of(space).area_of(context.self(), context.settings().extent_of(space))) {
                scenery.set_rect(*area);
            }
            context.report(scenery);
        }
    }
}

void Territory::shelter(SpaceId space, const Context& context) {
    if (!has_cell(space, context.self()) && !contains(lost_, space)) {
        insert_sorted(lost_, space);
        context.report({.event = Event::cell_add, .space = space});
        context.report({.event = Event::cell_remove, .space = space});
    }
}

void Territory::delete_emptied(const std::function<bool(SpaceId)>& holds, const Context& context) {
    std::erase_if(lost_, [&](SpaceId space) {
        const bool is_empty = !holds(space);
        if (is_empty) {
            context.report({.event = Event::cell_delete, .space = space});
        }
        return is_empty;
    });
}

bool Territory::is_beyond(NodeId app, SpaceId space, Point point, Distance margin) const {
    bool is_near = false;
    map_->of(space).visit_touching(square_around(point, margin),
                                   [&](NodeId cell) { is_near = is_near || cell == app; });
    return !is_near;
}

}  // namespace ghostsim::kit
