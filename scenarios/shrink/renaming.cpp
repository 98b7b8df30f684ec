#include <algorithm>

#include <ghostsim/model/lists.hpp>
#include <ghostsim/scenarios/shrink/edits.hpp>
#include <ghostsim/scenarios/shrink/renaming.hpp>

namespace ghostsim::scenarios::shrinking {
namespace {

/// Visits a step or one of its fields, and answers whether it can stay.
class Renamer {
public:
    Renamer(const Renaming& renaming, const WorldSpec& world)
        : renaming_(&renaming), world_(&world) {}

    bool operator()(NodeId& id) const { return rename(id, renaming_->nodes, no_node); }
    bool operator()(EntityId& id) const { return rename(id, renaming_->entities, no_entity); }
    bool operator()(SpaceId& id) const { return rename(id, renaming_->spaces, no_space); }

    template <class... Kinds>
    bool operator()(std::variant<Kinds...>& either) const {
        return std::visit(*this, either);
    }
    template <class Field>
    bool operator()(std::optional<Field>& field) const {
        return !field || (*this)(*field);
    }

    bool operator()(std::vector<NodeId>& nodes) const {
        std::vector<NodeId> kept;
        for (NodeId node : nodes) {
            if ((*this)(node) && !contains(kept, node)) {
                insert_sorted(kept, node);
            }
        }
        nodes = std::move(kept);
        return !nodes.empty();
    }
    bool operator()(sim::NodeSet& set) const { return set.is_everyone || (*this)(set.nodes); }
    bool operator()(sim::LinkSet& links) const { return all(links.from, links.to); }

    bool operator()(sim::Partition& partition) const {
        std::vector<NodeId> placed;
        for (std::vector<NodeId>& side : partition.sides) {
            (*this)(side);
            std::erase_if(side, [&](NodeId node) { return contains(placed, node); });
            placed.insert(placed.end(), side.begin(), side.end());
        }
        std::erase(partition.sides, std::vector<NodeId>());
        return partition.sides.size() > 1;
    }

    bool operator()(step::Until& until) const {
        Pattern& pattern = until.pattern;
        return all(pattern.node, pattern.entity, pattern.space, pattern.awaiting) &&
               (!pattern.peer || (*this)(pattern.peer->value)) &&
               (!pattern.other || (*this)(pattern.other->value));
    }

    bool operator()(action::Set& set) const {
        return (*this)(set.entity) &&
               index_of(set.property) < world_->entities[index_of(set.entity)].properties.size();
    }
    bool operator()(action::Call& call) const { return all(call.entity, call.from); }
    bool operator()(action::Teleport& teleport) const {
        return all(teleport.entity, teleport.near, teleport.app);
    }
    bool operator()(action::CreateCellEntity& create) const {
        return all(create.entity, create.near, create.space);
    }
    bool operator()(action::Board& board) const { return all(board.entity, board.vehicle); }
    bool operator()(action::Offload& offload) const { return all(offload.entity, offload.to); }
    bool operator()(action::AddCell& add) const { return all(add.space, add.app, add.split); }

    /// The other steps name things in fields of these names only.
    template <class Other>
    bool operator()(Other& other) const {
        bool stays = true;
        if constexpr (requires { other.entity; }) {
            stays = stays && (*this)(other.entity);
        }
        if constexpr (requires { other.other; }) {
            stays = stays && (*this)(other.other);
        }
        if constexpr (requires { other.channel; }) {
            stays = stays && (*this)(other.channel);
        }
        if constexpr (requires { other.space; }) {
            stays = stays && (*this)(other.space);
        }
        if constexpr (requires { other.app; }) {
            stays = stays && (*this)(other.app);
        }
        if constexpr (requires { other.on; }) {
            stays = stays && (*this)(other.on);
        }
        if constexpr (requires { other.node; }) {
            stays = stays && (*this)(other.node);
        }
        if constexpr (requires { other.links; }) {
            stays = stays && (*this)(other.links);
        }
        return stays;
    }

private:
    template <class... Fields>
    bool all(Fields&... fields) const {
        return ((*this)(fields) && ...);
    }

    template <class Id>
    static bool rename(Id& id, const std::map<Id, Id>& new_ids, Id none) {
        const auto found = new_ids.find(id);
        if (found == new_ids.end()) {
            return true;
        }
        id = found->second;
        return id != none;
    }

    const Renaming* renaming_;
    const WorldSpec* world_;
};

template <class Item>
void rename_each(std::vector<Item>& items, std::size_t first, std::size_t end,
                 const Renaming& renaming, const WorldSpec& world) {
    for (std::size_t index = end; index-- > first;) {
        if (!renaming.apply(items[index], world)) {
            erase_at(items, index);
        }
    }
}

}  // namespace

bool Renaming::apply(Step& step, const WorldSpec& world) const {
    return Renamer(*this, world)(step.what);
}

bool Renaming::apply(Action& action, const WorldSpec& world) const {
    return Renamer(*this, world)(action);
}

void Renaming::apply(Scenario& scenario, std::size_t first, std::size_t end) const {
    rename_each(scenario.steps, first, end, *this, scenario.world);
}

void Renaming::apply(Scenario& scenario) const {
    apply(scenario, 0, scenario.steps.size());
    for (Script& script : scenario.world.scripts) {
        rename_each(script, 0, script.size(), *this, scenario.world);
    }
    std::vector<sim::LinkOverride>& overrides = scenario.network.overrides;
    for (std::size_t index = overrides.size(); index-- > 0;) {
        if (!Renamer(*this, scenario.world)(overrides[index].links)) {
            erase_at(overrides, index);
        }
    }
}

}  // namespace ghostsim::scenarios::shrinking
