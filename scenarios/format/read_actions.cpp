#include <algorithm>
#include <array>
#include <iterator>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ghostsim/model/lists.hpp>
#include <ghostsim/scenarios/format/choices.hpp>
#include <ghostsim/scenarios/format/limits.hpp>
#include <ghostsim/scenarios/format/quantities.hpp>
#include <ghostsim/scenarios/format/read.hpp>
#include <ghostsim/scenarios/format/read_process_steps.hpp>
#include <ghostsim/scenarios/format/references.hpp>
#include <ghostsim/scenarios/format/spellings.hpp>

namespace ghostsim::scenarios::format {
namespace {

EntityId subject_of(const Json& json, const StepContext& context) {
    return read_entity(json.at("entity"), *context.world);
}

/// For the steps that have no other field, which take a bare name too.
EntityId read_lone_subject(const Json& json, const StepContext& context) {
    if (json.is(Json::Kind::text)) {
        return read_entity(json, *context.world);
    }
    allow_keys(json, {"entity"});
    return subject_of(json, context);
}

const EntitySpec& spec_of(EntityId entity, const StepContext& context) {
    return context.world->entities[index_of(entity)];
}

void require_base(EntityId entity, const Json& place, const StepContext& context) {
    if (!spec_of(entity, context).has_base) {
        place.fail(excerpt(context.world->names.of(entity)) + " has no Base");
    }
}

/// One of those in `allowed`, which the entity must have.
Party read_party(const Json& json, std::initializer_list<Party> allowed, EntityId entity,
                 const StepContext& context) {
    const auto names =
        names_of(allowed, [](Party party) { return party_names.at(index_of(party)); });
    const Party party = std::data(allowed)[read_choice(json, "side", names)];
    if (party == Party::base) {
        require_base(entity, json, context);
    } else if (party == Party::client) {
        require_client(entity, json, *context.world);
    }
    return party;
}

Party read_half(const Json& json, EntityId entity, const StepContext& context) {
    return read_party(json, {Party::cell, Party::base}, entity, context);
}

ScriptId read_script(const Json& owner, StepContext& context) {
    const Json* steps = owner.find("do");
    if (steps == nullptr || steps->items().empty()) {
        return no_script;
    }
    const auto allowed = all_actions().first(Action(action::Logout{}).index() + 1);
    const auto names = names_of(allowed, [](const ActionKind& kind) { return kind.info.name; });
    Script script;
    for (const Json* item : steps->items()) {
        const Json& member = read_step_member(*item);
        const auto found = std::ranges::find(names, member.key);
        if (found == names.end()) {
            member.fail(fmt::format(R"(a script cannot do this: "do" takes only {})",
                                    fmt::join(names, ", ")));
        }
        script.push_back(allowed[found - names.begin()].read(member, context));
    }
    context.world->scripts.push_back(std::move(script));
    return id_at<ScriptId>(context.world->scripts.size() - 1);
}

Action read_move(const Json& json, StepContext& context) {
    allow_keys(json, {"entity", "to", "speed", "from"});
    const Json* speed = json.find("speed");
    action::Move move{.entity = subject_of(json, context),
                      .to = read_point(json.at("to")),
                      .speed = speed == nullptr ? 0 : read_speed(*speed, 1)};
    if (const Json* from = json.find("from")) {
        move.from = read_party(*from, {Party::cell, Party::client}, move.entity, context);
    }
    return move;
}

Action read_set(const Json& json, StepContext& context) {
    allow_keys(json, {"entity", "property", "value"});
    const EntityId entity = subject_of(json, context);
    const Json& name = json.at("property");
    const PropertyId property = property_named(name.text(), name, spec_of(entity, context));
    return action::Set{.entity = entity, .property = property, .value = json.at("value").compact()};
}

Action read_set_volatile(const Json& json, StepContext& context) {
    allow_keys(json, {"entity", "value"});
    return action::SetVolatile{.entity = subject_of(json, context),
                               .is_volatile = read_flag(json.at("value"))};
}

std::variant<Party, NodeId> read_caller(const Json& json, EntityId entity,
                                        const StepContext& context) {
    const WorldSpec& world = *context.world;
    std::vector<std::string_view> callers{"cell", "base", "client"};
    if (contains(callers, json.text())) {
        return read_party(json, {Party::cell, Party::base, Party::client}, entity, context);
    }
    std::ranges::copy_if(world.names.nodes, std::back_inserter(callers),
                         [&](std::string_view name) {
                             return name.starts_with(client_prefix) ||
                                    contains(world.apps, node_named(name, world.names));
                         });
    read_choice(json, "caller", callers);
    return read_node(json, world);
}

Action read_call(const Json& json, StepContext& context) {
    allow_keys(json, {"entity", "name", "from", "to", "via", "do"});
    action::Call call{.entity = subject_of(json, context), .name = json.at("name").text()};
    if (call.name.empty()) {
        json.at("name").fail("a name cannot be empty");
    }
    if (const Json* from = json.find("from")) {
        call.from = read_caller(*from, call.entity, context);
    } else if (!spec_of(call.entity, context).has_base) {
        call.from = Party::cell;
    }
    if (const Json* to = json.find("to")) {
        call.to = read_party(
            *to,
            {Party::cell, Party::base, Party::client, Party::other_clients, Party::all_clients},
            call.entity, context);
    }
    if (const Json* via = json.find("via")) {
        call.via = read_half(*via, call.entity, context);
        if (call.via == call.to || (call.via == Party::base && is_broadcast(call.to))) {
            via->fail(
                "the Base passes calls on to the cell or the client, and the cell to the Base or "
                "any client");
        }
    }
    call.script = read_script(json, context);
    if (call.script != no_script && is_broadcast(call.to)) {
        json.at("do").fail("a call to many clients cannot have a script");
    }
    context.methods_called.push_back(call.name);
    return call;
}

Action read_on(const Json& json, StepContext& context) {
    allow_keys(json, {"entity", "callback", "always", "do"});
    action::On on{.entity = subject_of(json, context)};
    const auto callbacks = callbacks_of(on.entity, *context.world, *context.protocol);
    on.callback = callbacks[read_choice(json.at("callback"), "callback", names_of(callbacks))];
    on.script = read_script(json, context);
    on.is_lasting = read_flag_or(json, "always", false);
    return on;
}

Action read_teleport(const Json& json, StepContext& context) {
    allow_keys(json, {"entity", "near", "app", "to", "from"});
    action::Teleport teleport{.entity = subject_of(json, context)};
    if (const Json* near = json.find("near")) {
        teleport.near = read_entity(*near, *context.world);
    }
    if (const Json* to = json.find("to")) {
        teleport.to = read_point(*to);
    }
    if (const Json* app = json.find("app")) {
        teleport.app = read_app(*app, *context.world);
        if (teleport.near == no_entity) {
            app->fail(R"("app" is the address of a mailbox, so it needs "near")");
        }
    }
    if (teleport.near == no_entity && !teleport.to) {
        json.fail(R"(missing key "near", or "to" for a local move)");
    }
    if (const Json* from = json.find("from")) {
        teleport.from = read_half(*from, teleport.entity, context);
        if (teleport.from == Party::base && teleport.to) {
            from->fail(R"(the Base can ask only for a teleport with "near" and without "to")");
        }
    }
    return teleport;
}

template <class What>
Action read_subject_only(const Json& json, StepContext& context) {
    return What{.entity = read_lone_subject(json, context)};
}

Action read_create_cell_entity(const Json& json, StepContext& context) {
    action::CreateCellEntity create;
    if (json.is(Json::Kind::text)) {
        create.entity = read_entity(json, *context.world);
        require_base(create.entity, json, context);
        return create;
    }
    allow_keys(json, {"entity", "space", "at", "near"});
    create.entity = subject_of(json, context);
    require_base(create.entity, json.at("entity"), context);
    if (const Json* near = json.find("near")) {
        create.near = read_entity(*near, *context.world);
    }
    if (const Json* space = json.find("space")) {
        create.space = read_space(*space, *context.world);
        if (create.near != no_entity) {
            space->fail(R"(give either "space" or "near", which decides the space)");
        }
    }
    if (const Json* at = json.find("at")) {
        create.at = read_point(*at);
    }
    return create;
}

template <class What>
Action read_subject_with_base(const Json& json, StepContext& context) {
    const EntityId entity = read_lone_subject(json, context);
    require_base(entity, json, context);
    return What{.entity = entity};
}

template <class What>
Action read_subject_with_client(const Json& json, StepContext& context) {
    const EntityId entity = read_lone_subject(json, context);
    require_client(entity, json, *context.world);
    return What{.entity = entity};
}

Action read_save(const Json& json, StepContext& context) {
    if (json.is(Json::Kind::text)) {
        return read_subject_with_base<action::Save>(json, context);
    }
    allow_keys(json, {"entity", "from"});
    action::Save save{.entity = subject_of(json, context)};
    require_base(save.entity, json.at("entity"), context);
    if (const Json* from = json.find("from")) {
        save.from = read_half(*from, save.entity, context);
    }
    return save;
}

Action read_board(const Json& json, StepContext& context) {
    allow_keys(json, {"entity", "vehicle"});
    const action::Board board{subject_of(json, context),
                              read_entity(json.at("vehicle"), *context.world)};
    EntitySpec& vehicle = context.world->entities[index_of(board.vehicle)];
    if (vehicle.rides != no_entity || board.vehicle == board.entity) {
        fail_unmodelled(json.at("vehicle"), "a vehicle that itself rides");
    }
    vehicle.is_vehicle = true;
    return board;
}

EntityId viewer_of(const Json& json, const StepContext& context) {
    const EntityId entity = subject_of(json, context);
    require_client(entity, json.at("entity"), *context.world);
    return entity;
}

Action read_set_aoi_radius(const Json& json, StepContext& context) {
    allow_keys(json, {"entity", "radius"});
    return action::SetAoiRadius{viewer_of(json, context), read_distance(json.at("radius"))};
}

template <class What>
Action read_aoi_rule(const Json& json, StepContext& context) {
    allow_keys(json, {"entity", "other", "value"});
    return What{viewer_of(json, context), read_entity(json.at("other"), *context.world),
                read_flag_or(json, "value", true)};
}

Action read_make_noise(const Json& json, StepContext& context) {
    allow_keys(json, {"entity", "range"});
    return action::MakeNoise{subject_of(json, context), read_distance(json.at("range"))};
}

Action read_give(const Json& json, StepContext& context) {
    allow_keys(json, {"entity", "to", "amount"});
    const Json* amount = json.find("amount");
    const action::Give give{subject_of(json, context), read_entity(json.at("to"), *context.world),
                            amount == nullptr ? 1 : read_signed(*amount, 1, assets_max)};
    if (give.entity == give.other) {
        json.at("to").fail("an entity cannot give to itself");
    }
    return give;
}

Action read_request(const Json& json, StepContext& context) {
    allow_keys(json, {"entity", "takes"});
    return action::Request{subject_of(json, context), read_duration(json.at("takes"))};
}

Action read_hot_update(const Json& json, StepContext& context) {
    read_shut_down_server(json, context);  // Both are written the same way.
    return action::HotUpdate{};
}

Action read_add_timer(const Json& json, StepContext& context) {
    allow_keys(json, {"entity", "after", "every"});
    const Json* every = json.find("every");
    return action::AddTimer{.entity = subject_of(json, context),
                            .after = read_duration(json.at("after")),
                            .every = every == nullptr ? Duration{} : read_duration(*every)};
}

Action read_controller(const Json& json, StepContext& context) {
    allow_keys(json, {"entity", "slot", "state"});
    action::Controller controller{.entity = subject_of(json, context),
                                  .slot = read_integer<std::uint16_t>(json.at("slot"))};
    if (const Json& state = json.at("state"); !state.is(Json::Kind::null)) {
        controller.state = read_integer<std::int32_t>(state);
    }
    return controller;
}

Action read_offload(const Json& json, StepContext& context) {
    allow_keys(json, {"entity", "to"});
    return action::Offload{.entity = subject_of(json, context),
                           .to = read_app(json.at("to"), *context.world)};
}

template <class What>
Action read_haunt(const Json& json, StepContext& context) {
    allow_keys(json, {"entity", "on"});
    return What{.entity = subject_of(json, context), .on = read_app(json.at("on"), *context.world)};
}

std::optional<action::Cut> read_cut(const Json& json) {
    const Json* x = json.find("x");
    const Json* z = json.find("z");
    if (x != nullptr && z != nullptr) {
        json.last_changed().fail(R"(a border lies at one "x" or one "z"; give only one of them)");
    }
    if (x != nullptr) {
        return action::Cut{.axis = Axis::x, .at = read_coordinate(*x)};
    }
    if (z != nullptr) {
        return action::Cut{.axis = Axis::z, .at = read_coordinate(*z)};
    }
    return std::nullopt;
}

Action read_add_cell(const Json& json, StepContext& context) {
    allow_keys(json, {"space", "app", "split", "x", "z"});
    const Json* split = json.find("split");
    return action::AddCell{.space = read_space_of(json, *context.world),
                           .app = read_app(json.at("app"), *context.world),
                           .split = split == nullptr ? no_node : read_app(*split, *context.world),
                           .cut = read_cut(json)};
}

Action read_remove_cell(const Json& json, StepContext& context) {
    allow_keys(json, {"space", "app"});
    return action::RemoveCell{.space = read_space_of(json, *context.world),
                              .app = read_app(json.at("app"), *context.world)};
}

Action read_move_border(const Json& json, StepContext& context) {
    allow_keys(json, {"space", "app", "x", "z", "edge"});
    const std::optional<action::Cut> cut = read_cut(json);
    if (!cut) {
        json.fail(R"(missing key "x" or "z")");
    }
    action::MoveBorder move{.space = read_space_of(json, *context.world),
                            .app = read_app(json.at("app"), *context.world),
                            .to = *cut};
    if (const Json* edge = json.find("edge")) {
        move.edge = id_at<Side>(read_choice(*edge, "edge", side_names));
    }
    return move;
}

Action read_shut_down_space(const Json& json, StepContext& context) {
    if (json.is(Json::Kind::text)) {
        return action::ShutDownSpace{.space = read_space(json, *context.world)};
    }
    allow_keys(json, {"space"});
    return action::ShutDownSpace{.space = read_space_of(json, *context.world)};
}

// clang-format off
constexpr auto actions = std::to_array<ActionKind>({
    {{"move", "Jump to a point, or start walking there"}, read_move},
    {{"set", "The real or the Base changes a property"}, read_set},
    {{"set_volatile", "The real turns its volatile position updates on or off"}, read_set_volatile},
    {{"call", "Call a method, whose handler performs the steps in do"}, read_call},
    {{"on", "The next time that a callback runs, it performs the steps in do"}, read_on},
    {{"teleport", "Teleport to another entity by its mailbox, or to a point"}, read_teleport},
    {{"destroy", "The real destroys itself"}, read_subject_only<action::Destroy>},
    {{"create_cell_entity", "The Base asks for a cell entity"}, read_create_cell_entity},
    {{"destroy_cell_entity", "The Base asks its cell entity to go"}, read_subject_with_base<action::DestroyCellEntity>},
    {{"add_timer", "The real starts a timer, which calls onTimer"}, read_add_timer},
    {{"cancel_timers", "The real cancels all its timers"}, read_subject_only<action::CancelTimers>},
    {{"controller", "The real creates, updates or deletes a ghosted controller"}, read_controller},
    {{"save", "Write the entity to the database"}, read_save},
    {{"backup", "The real backs up to its Base now"}, read_subject_with_base<action::Backup>},
    {{"destroy_base", "The Base destroys itself, and is saved if it ever was"}, read_subject_with_base<action::DestroyBase>},
    {{"board", "The real gets on a vehicle"}, read_board},
    {{"alight", "The real gets off its vehicle"}, read_subject_only<action::Alight>},
    {{"set_aoi_radius", "The real changes how far its client sees"}, read_set_aoi_radius},
    {{"withhold", "The real hides another entity from its client, or shows it again"}, read_aoi_rule<action::Withhold>},
    {{"pin", "The real keeps another entity in view at any distance, or ends that"}, read_aoi_rule<action::Pin>},
    {{"make_noise", "The real makes a noise, which calls onNoise on those near"}, read_make_noise},
    {{"give", "The real gives some of its assets to another entity"}, read_give},
    {{"request", "The real asks something outside the cluster, whose reply calls onReply"}, read_request},
    {{"login", "The client connects, loading its Base if that was destroyed"}, read_subject_with_client<action::Login>},
    {{"logout", "The client disconnects"}, read_subject_with_client<action::Logout>},
    {{"offload", "Offload now, creating the ghost first if needed"}, read_offload},
    {{"ghost", "The real adds a haunt now"}, read_haunt<action::Ghost>},
    {{"unghost", "The real deletes a haunt now"}, read_haunt<action::Unghost>},
    {{"add_cell", "The manager gives a CellApp a cell in a space"}, read_add_cell},
    {{"remove_cell", "The manager drains a cell, then removes it"}, read_remove_cell},
    {{"move_border", "The manager moves one edge of a cell"}, read_move_border},
    {{"shut_down_space", "The manager shuts a space down"}, read_shut_down_space},
    {{"crash", "A process dies at once"}, read_crash},
    {{"restart", "A new process takes the name of one that is down"}, read_node_only<action::Restart>},
    {{"pause", "A node handles nothing; its packets and timers wait"}, read_node_only<action::Pause>},
    {{"resume", "A paused node goes on"}, read_node_only<action::Resume>},
    {{"slow", "A node gets to each packet and timer late"}, read_slow},
    {{"drift", "A node's clock runs fast or slow"}, read_drift},
    {{"retire", "A CellApp or BaseApp hands over all that it has, and exits"}, read_node_only<action::Retire>},
    {{"shut_down_server", "The manager begins a controlled shutdown"}, read_shut_down_server},
    {{"hot_update", "Every region reloads its configuration"}, read_hot_update},
});
// clang-format on
static_assert(actions.size() == std::variant_size_v<Action>);

}  // namespace

std::span<const ActionKind> all_actions() {
    return actions;
}

}  // namespace ghostsim::scenarios::format
