#include <array>

#include <ghostsim/model/handoff/aoi_service.hpp>
#include <ghostsim/model/handoff/client.hpp>
#include <ghostsim/model/handoff/gateway.hpp>
#include <ghostsim/model/handoff/lock_service.hpp>
#include <ghostsim/model/handoff/manager.hpp>
#include <ghostsim/model/handoff/protocol.hpp>
#include <ghostsim/model/handoff/region.hpp>
#include <ghostsim/model/handoff/store.hpp>
#include <ghostsim/model/input_error.hpp>
#include <ghostsim/model/kit/cluster.hpp>

namespace ghostsim::handoff {
namespace {

struct Model {
    using Body = handoff::Body;
    using Role = std::variant<LockService, Region, Gateway, Store, AoiService, Manager, Client>;
    static constexpr auto timers = timer_infos;
    static constexpr std::string_view manager = manager_name;

    static const Protocol& protocol() { return handoff::protocol(); }
    static Role role_of(NodeId node, const kit::Settings& settings) {
        if (const EntityId player = settings.player_on(node); player != no_entity) {
            return Client{player};
        }
        if (settings.is_app(node)) {
            return Region{};
        }
        const std::string& name = settings.world->names.of(node);
        if (name == gateway_name || name == store_name) {
            return name == store_name ? Role(Store{}) : Gateway{};
        }
        if (name == aoi_name || name == manager_name) {
            return name == aoi_name ? Role(AoiService{}) : Manager{};
        }
        return LockService{};
    }
    /// Heartbeats tell sooner, if there are any.
    static Duration silence_timeout(const kit::Settings& settings) {
        return Duration{settings.options[index_of(Option::region_timeout)] + (2 * second)};
    }
};

void check_config(const Config& config) {
    const auto value_of = [&](Option option) {
        const OptionInfo& info = option_infos.at(index_of(option));
        const auto given = config.find(info.name);
        return given == config.end() ? info.fallback : given->second;
    };
    if (value_of(Option::unload_radius) < value_of(Option::load_radius)) {
        throw InputError("unloadRadius must be at least loadRadius");
    }
    if (const std::int64_t timeout = value_of(Option::region_timeout);
        timeout != 0 && timeout < 600 * ms) {
        throw InputError(R"(regionTimeout must be at least 600ms, or "0s" for never)");
    }
}

// clang-format off
constexpr auto waivers = std::to_array<Waiver>({
    {"single-real", "outlived-fence", "a region that is cut off may run on, though it can commit nothing (RH-33)"},
    {"riders-together", "", "a rider and its mount are handed off one by one"},
    {"callback-order", "", "it has none of BigWorld's callbacks around a move", false},
    {"ghost-convergence", "", "its only copy is the frozen one", false},
    {"base-survival", "", "it has no Bases", false},
});

constexpr auto trials = std::to_array<Trial>({
    {"region/overlapBand", 30, {metre, 5 * metre, 30 * metre}},
    {"region/preloadWait", 60, {50 * ms, 200 * ms, 600 * ms}},
    {"region/transferTimeout", 70, {100 * ms, 300 * ms, 600 * ms}},
    {"region/stateTimeout", 50, {400 * ms, 600 * ms, second}},
    {"region/keepOnTimeout", 30, {0, 0, 0}},
    {"region/awaitSwitched", 15, {1, 1, 1}},
    {"gateway/decisionTimeout", 50, {700 * ms, second, 2 * second}},
    {"region/retryDelay", 70, {20 * ms, 100 * ms, 300 * ms}},
    {"gateway/queueSize", 15, {1, 2, 4}},
    {"region/serializeTime", 60, {0, 0, 30 * ms}},
    {"region/useLock", 25, {1, 1, 1}},
    {"region/centralAoI", 30, {1, 1, 1}},
    {"region/aoiSquare", 40, {30 * metre, 200 * metre, 400 * metre}},
    {"gateway/updatesPerFrame", 30, {1, 1, 3}},
    {"gateway/regionTimeout", 70, {0, 900 * ms, 2 * second}},
    {"region/savePeriod", 30, {0, 700 * ms, 3 * second}},
    {"db/storageTime", 50, {0, 100 * ms, 200 * ms}},
    {"region/capacity", 30, {2, 3, 6}},
    {"regionmgr/loadWindow", 80, {200 * ms, second, 3 * second}},
    {"region/reloadTime", 100, {0, 100 * ms, 500 * ms}},
    {"client/sectionSize", 60, {150 * metre, 400 * metre, 400 * metre}},
    {"client/sectionBytes", 60, {1000, 1000, 4 * megabyte}},
    {"client/loadRadius", 100, {20 * metre, 60 * metre, 100 * metre}},
    {"client/unloadRadius", 100, {110 * metre, 150 * metre, 200 * metre}},
});
// clang-format on

constexpr auto steps = std::to_array<std::string_view>(
    {"move", "set", "call", "teleport", "destroy", "add_timer", "cancel_timers", "save", "board",
     "alight", "give", "login", "logout", "offload", "add_cell", "remove_cell", "move_border",
     "hot_update"});

}  // namespace

const Protocol& protocol() {
    static constexpr std::array built_in_nodes{aoi_name, store_name, gateway_name, lock_name,
                                               manager_name};
    static constexpr auto timer_names = kit::names_of(timer_infos);
    static constexpr std::array callbacks{
        kit::callback::on_timer, kit::callback::on_teleport_success,
        kit::callback::on_teleport_failure, kit::callback::on_entered_cell,
        kit::callback::on_restore};
    static const Protocol handoff{
        .name = "handoff",
        .summary =
            "Regions behind a gateway: overlap band, preload, snapshot, input replay and "
            "rollback",
        .built_in_nodes = built_in_nodes,
        .switches = switch_infos,
        .options = option_infos,
        .messages = kit::message_names_of<Body::Kinds>,
        .timers = timer_names,
        .callbacks = callbacks,
        .probes = probe_names,
        .waivers = waivers,
        .steps = steps,
        .trials = trials,
        .check_config = check_config,
        .make_cluster = kit::make_cluster<Model>,
    };
    return handoff;
}

}  // namespace ghostsim::handoff
