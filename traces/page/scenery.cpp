#include <map>
#include <utility>
#include <vector>

#include <ghostsim/traces/page/scenery.hpp>

namespace ghostsim::traces::page {
namespace {

/// A fact that holds until a later one of the same key.
struct Stay {
    const Step* step = nullptr;
    std::int64_t end = 0;
    SpaceId space = no_space;

    [[nodiscard]] bool is_seen() const { return step->number < end; }
};

template <class Key>
class Stays {
public:
    explicit Stays(std::int64_t end) : end_(end) {}

    void begin(const Key& key, const Step& step, SpaceId space) {
        end(key, step);
        latest_[key] = all_.size();
        all_.push_back({&step, end_, space});
    }
    void end(const Key& key, const Step& step) {
        if (const auto latest = latest_.extract(key)) {
            all_[latest.mapped()].end = step.number;
        }
    }
    [[nodiscard]] const Stay* latest(const Key& key) const {
        const auto found = latest_.find(key);
        return found == latest_.end() ? nullptr : &all_[found->second];
    }
    [[nodiscard]] const std::vector<Stay>& all() const { return all_; }

private:
    std::int64_t end_;
    std::vector<Stay> all_;
    std::map<Key, std::size_t> latest_;
};

bool places_a_real(const Fact& fact) {
    return fact.at && (fact.event == Event::real_gain || fact.event == Event::update ||
                       fact.event == Event::real_move);
}

}  // namespace

Table places_of(const Steps& steps) {
    Stays<EntityId> stays(steps.listed);
    // A log need not name the space of its entities if it has only one.
    SpaceId usual_space = no_space;
    for (const Step& step : steps.all) {
        if (step.fact != nullptr && step.fact->event == Event::cell_area) {
            usual_space = step.fact->space;
            break;
        }
    }
    for (const Step& step : steps.all) {
        if (step.fact == nullptr || !places_a_real(*step.fact)) {
            continue;
        }
        const Fact& fact = *step.fact;
        const Stay* const last = stays.latest(fact.entity);
        const SpaceId last_space = last != nullptr ? last->space : usual_space;
        const SpaceId space = fact.space != no_space ? fact.space : last_space;
        if (last == nullptr || space != last_space || last->step->fact->at != fact.at ||
            last->step->fact->node != fact.node) {
            stays.begin(fact.entity, step, space);
        }
    }

    Table table{"begin", "end", "entity", "node", "space", "x", "z"};
    for (const Stay& stay : stays.all()) {
        if (const Fact& fact = *stay.step->fact; stay.is_seen()) {
            table.add({stay.step->number, stay.end, number_of(fact.entity), number_of(fact.node),
                       number_of(stay.space), fact.at->x, fact.at->z});
        }
    }
    return table;
}

Table areas_of(const Steps& steps) {
    Stays<std::pair<NodeId, SpaceId>> stays(steps.listed);
    // A dead node's cell stays on the map until the manager hands its area out.
    std::map<NodeId, std::vector<SpaceId>> spaces;
    for (const Step& step : steps.all) {
        if (step.fact == nullptr) {
            continue;
        }
        const Fact& fact = *step.fact;
        if (fact.event == Event::cell_area && fact.at) {
            stays.begin({fact.node, fact.space}, step, fact.space);
            spaces[fact.node].push_back(fact.space);
        } else if (fact.event == Event::cell_area || fact.event == Event::cell_delete) {
            stays.end({fact.node, fact.space}, step);
        } else if (fact.event == Event::death_declare || fact.event == Event::node_start) {
            const NodeId node = fact.event == Event::node_start ? fact.node : fact.peer;
            for (const SpaceId space : std::exchange(spaces[node], {})) {
                stays.end({node, space}, step);
            }
        }
    }

    Table table{"begin", "end", "node", "space", "x0", "z0", "x1", "z1", "range"};
    for (const Stay& stay : stays.all()) {
        if (const Fact& fact = *stay.step->fact; stay.is_seen()) {
            const auto [low, high] = *fact.rect();
            table.add({stay.step->number, stay.end, number_of(fact.node), number_of(stay.space),
                       low.x, low.z, high.x, high.z, fact.range});
        }
    }
    return table;
}

}  // namespace ghostsim::traces::page
