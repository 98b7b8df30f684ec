#include <array>

#include <ghostsim/model/epoch/base_app.hpp>
#include <ghostsim/model/epoch/cell_app.hpp>
#include <ghostsim/model/epoch/manager.hpp>
#include <ghostsim/model/epoch/protocol.hpp>
#include <ghostsim/model/kit/cluster.hpp>

namespace ghostsim::epoch {
namespace {

struct Model {
    using Body = epoch::Body;
    using Role = std::variant<CellApp, BaseApp, Manager, kit::PlainClient<Body>>;
    static constexpr auto timers = timer_infos;
    static constexpr std::string_view manager = manager_name;

    static const Protocol& protocol() { return epoch::protocol(); }
    static Role role_of(NodeId node, const kit::Settings& settings) {
        if (const EntityId player = settings.player_on(node); player != no_entity) {
            return kit::PlainClient<Body>{player};
        }
        if (settings.is_app(node)) {
            return CellApp{};
        }
        return node == settings.node(manager_name) ? Role(Manager{}) : BaseApp{};
    }
    static Duration silence_timeout(const kit::Settings& /*settings*/) {
        return std::chrono::seconds(10);
    }
};

// clang-format off
constexpr auto waivers = std::to_array<Waiver>({
    {"riders-together", "", "a rider and its vehicle migrate one by one"},
    {"callback-order", "omitted", "it has none of BigWorld's callbacks around a move", false},
    {"callback-order", "misplaced", "it has none of BigWorld's callbacks around a move", false},
    {"ghost-convergence", "", "its only copy is the frozen one", false},
    {"base-survival", "", "the model has one BaseApp, which never crashes", false},
    {"client-view", "", "the model's clients keep no view", false},
    {"data-domains", "", "the model copies no property", false},
    {"persistence", "", "the model has no database", false},
    {"assets-conserved", "", "the model has no database", false},
    {"one-handoff", "", "the design says nothing of how a border triggers a move", false},
    {"streaming", "", "the model's clients load no scenery", false},
});

constexpr auto trials = std::to_array<Trial>({
    {"routeLifetime", 70, {50'000, 300'000, 2 * second}},
    {"routeClearedOnCommit", 10, {1, 1, 1}},
    {"borderHysteresis", 40, {0, metre, 30 * metre}},
    {"shouldLoadBalance", 30, {1, 1, 1}},
    {"capacity", 100, {2, 3, 6}},
    {"loadWindow", 100, {200'000, second, 3 * second}},
});
// clang-format on

constexpr auto steps = std::to_array<std::string_view>(
    {"move", "set", "call", "teleport", "destroy", "destroy_cell_entity", "add_timer",
     "cancel_timers", "board", "alight", "request", "login", "offload", "add_cell", "remove_cell",
     "move_border"});

}  // namespace

const Protocol& protocol() {
    static constexpr std::array<std::string_view, 2> built_in_nodes{"base", manager_name};
    static constexpr auto timer_names = kit::names_of(timer_infos);
    static constexpr std::array callbacks{
        kit::callback::on_lose_cell,        kit::callback::on_timer,
        kit::callback::on_teleport_success, kit::callback::on_teleport_failure,
        kit::callback::on_entered_cell,     on_reply};
    static const Protocol epoch{
        .name = "epoch",
        .summary = "Five phases with an epoch, a frozen inbox and a 10 s route window",
        .built_in_nodes = built_in_nodes,
        .switches = switch_infos,
        .options = option_infos,
        .messages = kit::message_names_of<Body>,
        .timers = timer_names,
        .callbacks = callbacks,
        .base_callbacks = std::span(callbacks).first(1),
        .probes = probe_names,
        .waivers = waivers,
        .survives_crashes = false,
        .steps = steps,
        .trials = trials,
        .make_cluster = kit::make_cluster<Model>,
    };
    return epoch;
}

}  // namespace ghostsim::epoch
