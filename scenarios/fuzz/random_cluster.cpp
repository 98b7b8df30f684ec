#include <array>

#include <ghostsim/scenarios/fuzz/random_cluster.hpp>
#include <ghostsim/scenarios/fuzz/random_world.hpp>

namespace ghostsim::scenarios {
namespace {

using namespace std::chrono_literals;

constexpr std::uint32_t mortal_percent = 35;

void add_balancing(Config& config, Dice& dice) {
    constexpr std::int64_t thousandth = 1000;
    config["cellAppMgr/shouldLoadBalance"] = 1;
    // No border moves towards a CellApp at 85 % (MGR-8), so all entities must fit on one.
    config["cellApp/loadPerReal"] = dice.pick(std::array{2, 10, 60, 100}) * thousandth;
    if (dice.chance(60)) {
        config["cellAppMgr/shouldMetaLoadBalance"] = 1;
        config["cellAppMgr/metaLoadBalancePeriod"] = Duration(500ms).count();
    }
}

}  // namespace

FaultKinds random_fault_kinds(FaultKinds allowed, Dice& dice) {
    using enum FaultKind;
    FaultKinds kinds;
    kinds.set(network, allowed.has(network));
    const bool is_mortal = !allowed.has(network) || dice.chance(mortal_percent);
    while (is_mortal && allowed.are_mortal() && !kinds.are_mortal()) {
        kinds.set(crash, allowed.has(crash) && dice.includes(75));
        kinds.set(retire, allowed.has(retire) && dice.includes(40));
        for (const FaultKind kind : {partition, pause, slow, drift}) {
            kinds.set(kind, allowed.has(kind) && dice.includes(25));
        }
    }
    return kinds;
}

std::uint8_t random_base_app_count(FaultKinds kinds, Dice& dice) {
    return kinds.are_mortal() && dice.chance(40)
               ? dice.pick(std::array<std::uint8_t, 5>{2, 3, 3, 3, 4})
               : 1;
}

void add_cluster_options(WorldSpec& world, FaultKinds kinds, Dice& dice) {
    Config& config = world.config;
    const Duration timeout = dice.pick(std::array<Duration, 3>{800ms, 1500ms, 3s});
    config[cell_app_timeout_option] = kinds.are_mortal() ? timeout.count() : 0;
    if (world.base_app_count > 1) {
        config[base_app_timeout_option] = config[cell_app_timeout_option];
        config["baseApp/backupPeriod"] =
            dice.pick(std::array<Duration, 4>{0s, 300ms, 1s, 3s}).count();
        // A client waits this long for a BaseApp that has died.
        config.try_emplace("baseApp/inactivityTimeout", Duration(4s).count());
    }
    if (dice.chance(kinds.are_mortal() ? 15 : 4)) {
        add_balancing(config, dice);
    }
    vary_option(config, dice, 2, "cellApp/shutDownEmptySpaces", {1});
}

}  // namespace ghostsim::scenarios
