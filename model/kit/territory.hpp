#pragma once

#include <functional>
#include <tuple>
#include <vector>

#include <ghostsim/model/kit/context.hpp>
#include <ghostsim/model/kit/map.hpp>

namespace ghostsim::kit {

/// A process's copy of the map, and the cells that it has lost and must empty.
class Territory {
public:
    void start(const Context& context);
    void adopt(const Shared<Map>& map, const Context& context);
    /// Makes a lost cell where it has none, for an entity that came by another map than its own.
    void shelter(SpaceId space, const Context& context);
    /// Deletes each lost cell in which it no longer `holds` anything.
    void delete_emptied(const std::function<bool(SpaceId)>& holds, const Context& context);

    [[nodiscard]] const Map& map() const { return *map_; }
    [[nodiscard]] bool has_cell(SpaceId space, NodeId app) const {
        return map_->of(space).has_cell(app);
    }
    /// Whether the point is further than `margin` from that process's cell.
    [[nodiscard]] bool is_beyond(NodeId app, SpaceId space, Point point, Distance margin) const;

    template <class Self>
    static auto fields(Self& self) {
        return std::tie(self.map_, self.lost_);
    }

private:
    Shared<Map> map_;
    std::vector<SpaceId> lost_;
};

}  // namespace ghostsim::kit
