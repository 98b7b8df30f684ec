#include <array>

#include <ghostsim/model/kbengine/base_app.hpp>
#include <ghostsim/model/kbengine/cell_app.hpp>
#include <ghostsim/model/kbengine/protocol.hpp>
#include <ghostsim/model/kit/cluster.hpp>

namespace ghostsim::kbengine {
namespace {

struct Model {
    using Body = kbengine::Body;
    using Role = std::variant<CellApp, BaseApp, kit::PlainClient<Body>>;
    static constexpr auto timers = timer_infos;
    static constexpr std::string_view manager = "base";

    static const Protocol& protocol() { return kbengine::protocol(); }
    static Role role_of(NodeId node, const kit::Settings& settings) {
        if (const EntityId player = settings.player_on(node); player != no_entity) {
            return kit::PlainClient<Body>{player};
        }
        return settings.is_app(node) ? Role(CellApp{}) : BaseApp{};
    }
    static Duration silence_timeout(const kit::Settings& settings) {
        return Duration{settings.options[index_of(Option::channel_timeout)]};
    }
};

// clang-format off
constexpr auto waivers = std::to_array<Waiver>({
    {"call-once", "met-expired-route", "a route lasts 5 s, and nobody is told of a later loss (RW-12)"},
    {"entity-survival", "never-destroyed", "a Base's request to go is lost like any message that comes after the route (RW-12)"},
    {"call-order", "", "a call to the new cell may pass one that the old cell forwards (RW-22)"},
    {"riders-together", "", "a rider and its vehicle teleport one by one"},
    {"callback-order", "", "it has none of BigWorld's callbacks around a move", false},
    {"ghost-convergence", "", "its ghosts are stubs, which follow no real", false},
    {"cell-deletion", "", "its cells never change", false},
    {"base-survival", "", "the model has one BaseApp, which never crashes", false},
    {"client-view", "", "the model's clients keep no view", false},
    {"data-domains", "", "the model copies no property", false},
    {"persistence", "", "the model has no database", false},
    {"assets-conserved", "", "the model has no database", false},
    {"one-handoff", "", "no border moves an entity", false},
    {"streaming", "", "the model's clients load no scenery", false},
});

constexpr auto trials = std::to_array<Trial>({
    {"cellapp/routeLifetime", 50, {100'000, 500'000, 2 * second}},
    {"cellapp/ghostUpdateHertz", 40, {5, 200, 1000}},
    {"baseapp/backupPeriod", 30, {0, 500'000, 2 * second}},
});
// clang-format on

constexpr auto steps = std::to_array<std::string_view>(
    {"move", "set", "call", "teleport", "destroy", "destroy_cell_entity", "add_timer",
     "cancel_timers", "backup", "board", "alight", "login", "shut_down_space"});

}  // namespace

const Protocol& protocol() {
    static constexpr std::array<std::string_view, 1> built_in_nodes{"base"};
    static constexpr auto timer_names = kit::names_of(timer_infos);
    static constexpr std::array callbacks{
        kit::callback::on_lose_cell, kit::callback::on_timer, kit::callback::on_teleport_success,
        kit::callback::on_teleport_failure, kit::callback::on_restore};
    static const Protocol kbengine{
        .name = "kbengine",
        .summary =
            "KBEngine: teleport with a stub and a 5 s route, and a Base that pairs Start "
            "with End",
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
    return kbengine;
}

}  // namespace ghostsim::kbengine
