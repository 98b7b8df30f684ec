#include <algorithm>
#include <array>

#include <ghostsim/model/lists.hpp>
#include <ghostsim/scenarios/fuzz/random_world.hpp>

namespace ghostsim::scenarios {
namespace {

using namespace std::chrono_literals;
using sim::percent;

constexpr Distance space_size = 400 * metre;

bool is_compact(Dice& dice) {
    return dice.manner() == Manner::prioritised && dice.chance(90);
}

void cut_among(std::span<const NodeId> apps, const Rect& rect, Dice& dice,
               std::vector<CellSpec>& cells) {
    if (apps.size() == 1) {
        cells.push_back({apps.front(), rect});
        return;
    }
    const Axis axis = rect.high.x - rect.low.x > rect.high.z - rect.low.z ? Axis::x : Axis::z;
    const auto count = static_cast<Distance>(apps.size());
    const Distance low_count = dice.between(1, count - 1);
    const Distance metres = (rect.high.along(axis) - rect.low.along(axis)) / metre;
    Rect low = rect;
    Rect high = rect;
    low.high.along(axis) = high.low.along(axis) =
        rect.low.along(axis) + (metres * low_count / count * metre);
    cut_among(apps.first(low_count), low, dice, cells);
    cut_among(apps.subspan(low_count), high, dice, cells);
}

SpaceSpec random_space(std::vector<NodeId> apps, std::size_t cell_count, Dice& dice) {
    for (std::size_t index = 0; index < cell_count; ++index) {
        std::swap(apps[index], apps[index + dice.below(apps.size() - index)]);
    }
    SpaceSpec space;
    cut_among(std::span(apps).first(cell_count), {{0, 0}, {space_size, space_size}}, dice,
              space.cells);
    std::ranges::sort(space.cells, {}, &CellSpec::app);
    return space;
}

sim::Chance sometimes(std::span<const std::uint32_t> percents, Dice& dice) {
    return dice.chance(50) ? percent(dice.pick(percents)) : sim::Chance{};
}

}  // namespace

void add_random_geometry(WorldSpec& world, const Protocol& protocol, Dice& dice) {
    // Nearly every race fits on four CellApps, and a tick costs the square of their number.
    constexpr std::array app_counts{2, 2, 2, 3, 3, 3, 3, 3, 3, 3, 3, 3,
                                    4, 4, 4, 4, 4, 4, 4, 4, 4, 5, 5, 0};
    const int listed_count =
        is_compact(dice) ? dice.pick(std::array{3, 4, 4, 4, 4, 4, 4, 5}) : dice.pick(app_counts);
    const auto app_count =
        static_cast<std::size_t>(listed_count > 0 ? listed_count : dice.between(6, 9));
    // Capitals sort before the built-in nodes.
    for (std::size_t index = 0; index < app_count; ++index) {
        world.apps.push_back(id_at<NodeId>(index));
        world.names.nodes.emplace_back(1, static_cast<char>('A' + index));
    }
    world.names.nodes.insert(world.names.nodes.end(), protocol.built_in_nodes.begin(),
                             protocol.built_in_nodes.end());

    constexpr std::array space_names{"land", "mine", "tower"};
    const std::size_t space_count = dice.pick(std::array{1U, 1U, 2U, 2U, 2U, 3U});
    for (std::size_t index = 0; index < space_count; ++index) {
        const bool keeps_one_spare = index == 0 && app_count > 2 && dice.chance(20);
        const std::size_t spare_count =
            index == 0 ? static_cast<std::size_t>(keeps_one_spare) : dice.below(app_count);
        world.names.spaces.emplace_back(space_names.at(index));
        world.spaces.push_back(random_space(world.apps, app_count - spare_count, dice));
    }
}

void vary_option(Config& config, Dice& dice, std::uint32_t percent, const char* name,
                 std::initializer_list<std::int64_t> values) {
    if (dice.chance(percent)) {
        config[name] = dice.pick(values);
    }
}

void renumber_apps(WorldSpec& world, const std::vector<std::string>& old_nodes) {
    const auto renumber = [&](NodeId& app) {
        app = node_named(old_nodes[index_of(app)], world.names);
    };
    std::ranges::for_each(world.apps, renumber);
    for (SpaceSpec& space : world.spaces) {
        std::ranges::for_each(space.cells, renumber, &CellSpec::app);
    }
}

void add_base_apps(WorldSpec& world, std::uint8_t count) {
    const std::vector<std::string> old_nodes = world.names.nodes;
    for (; world.base_app_count < count; ++world.base_app_count) {
        insert_sorted(world.names.nodes, base_app_name(world.base_app_count));
    }
    renumber_apps(world, old_nodes);
}

Config random_config(Dice& dice) {
    Config config;
    constexpr std::int64_t ms = 1000;
    constexpr std::int64_t hundredth = 10'000;
    vary_option(config, dice, 85, "cellApp/ghostDistance",
                {0, 10 * metre, 30 * metre, 50 * metre, 100 * metre, 150 * metre});
    vary_option(config, dice, 97, "cellApp/minGhostLifespan",
                {0, 0, 100 * ms, 500 * ms, 2500 * ms});
    vary_option(config, dice, 90, "cellAppMgr/loadBalancePeriod",
                {100 * ms, 100 * ms, 200 * ms, 500 * ms});
    vary_option(config, dice, 15, "cellApp/checkOffloadsPeriod", {200 * ms, 300 * ms});
    vary_option(config, dice, 15, "cellApp/maxGhostsToDelete", {0, 1});
    vary_option(config, dice, 15, "gameUpdateHertz", {5, 5, 20});
    vary_option(config, dice, 40, "cellApp/ghostUpdateHertz", {10, 200, 1000});
    vary_option(config, dice, 30, "cellApp/reservedTickFraction", {30 * hundredth, 90 * hundredth});
    vary_option(config, dice, 20, "cellApp/backupPeriod", {0, 500 * ms, 1000 * ms});
    vary_option(config, dice, 10, "cellApp/sendWindowCallbackThreshold", {0, hundredth});
    vary_option(config, dice, 10, "cellApp/absoluteMaxControllers", {2});
    vary_option(config, dice, 30, "cellApp/treatAllOtherEntitiesAsGhosts", {0});
    vary_option(config, dice, 15, "cellApp/enforceGhostDecorators", {0});
    return config;
}

void add_random_entities(WorldSpec& world, std::size_t least, Dice& dice) {
    constexpr std::array names{"ant", "bat", "cat", "dog", "elk", "fox", "gnu", "hen"};
    const std::size_t count =
        is_compact(dice) ? dice.between(1, 3) : dice.pick(std::array{1, 2, 2, 3, 3, 4, 6, 8});
    for (std::size_t index = 0; index < std::max(count, least); ++index) {
        const auto space = id_at<SpaceId>(dice.chance(40) ? 0 : index % world.spaces.size());
        EntitySpec entity{.space = space, .at = random_point(world.spaces[index_of(space)], dice)};
        entity.has_base = dice.chance(85);
        entity.is_volatile = dice.chance(70);
        entity.appeal_radius = dice.chance(10) ? 60 * metre : 0;
        entity.offloads =
            dice.chance(15) ? static_cast<std::uint16_t>(UINT16_MAX - dice.below(4)) : 0;
        entity.properties = {{"hp", "100", Domain::all_clients},
                             {"mood", "0", Domain::cell_public},
                             {"plan", "0", Domain::cell_private}};
        world.names.entities.emplace_back(names.at(index));
        world.entities.push_back(std::move(entity));
    }
}

void set_random_network(Scenario& scenario, Dice& dice) {
    const bool is_calm = is_compact(dice) && dice.chance(70);
    scenario.level =
        dice.chance(is_calm ? 70 : 10) ? sim::NetworkLevel::link : sim::NetworkLevel::packet;
    if (is_calm) {
        return;
    }
    sim::LinkQuality& quality = scenario.network.quality;
    quality.latency_max = dice.pick(std::array<Duration, 6>{1ms, 2ms, 5ms, 10ms, 30ms, 100ms});
    quality.drop = sometimes(std::array{1U, 2U, 5U, 10U, 25U}, dice);
    quality.duplicate = sometimes(std::array{2U, 10U, 30U}, dice);
    quality.reorder = sometimes(std::array{2U, 10U, 40U}, dice);

    // A very slow link lets a whole lifespan overtake another.
    const auto any_node = [&] {
        return sim::NodeSet{
            .nodes = {id_at<NodeId>(dice.below(scenario.world.names.nodes.size()))}};
    };
    for (int left = dice.pick(std::array{0, 0, 1, 1, 2, 3}); left > 0; --left) {
        sim::LinkOverride slow{{any_node(), any_node()}, quality};
        slow.quality.latency_max =
            dice.pick(std::array<Duration, 5>{100ms, 300ms, 600ms, 1500ms, 3s});
        slow.quality.latency_min = dice.chance(50) ? slow.quality.latency_max : quality.latency_min;
        scenario.network.overrides.push_back(std::move(slow));
    }
}

Point point_near(Point centre, Dice& dice) {
    const int reach = dice.pick(std::array{2, 10, 10, 30, 80, 200});
    return centre + Point{dice.between(-reach, reach) * metre, dice.between(-reach, reach) * metre};
}

Point random_point(const SpaceSpec& space, Dice& dice) {
    const Rect rect = dice.pick(space.cells).rect;
    Point point;
    for (const Axis axis : {Axis::x, Axis::z}) {
        const Distance edge = dice.chance(50) ? rect.low.along(axis) : rect.high.along(axis);
        point.along(axis) =
            dice.chance(50)
                ? edge + (dice.between(-10, 10) * metre)
                : dice.between(rect.low.along(axis), rect.high.along(axis)) / metre * metre;
    }
    return point;
}

}  // namespace ghostsim::scenarios
