#include <algorithm>
#include <array>
#include <functional>
#include <stdexcept>

#include <fmt/format.h>

#include <ghostsim/api/conversions.hpp>
#include <ghostsim/api/handler.hpp>
#include <ghostsim/api/names.hpp>

namespace ghostsim::api::detail {
namespace {

template <class... Values>
void demand(bool holds, fmt::format_string<const Values&...> otherwise, const Values&... values) {
    if (!holds) {
        throw std::invalid_argument(fmt::format(otherwise, values...));
    }
}

template <class Table, class Name = std::identity>
std::size_t place_of(std::string_view name, std::string_view noun, const Table& table,
                     Name name_of = {}) {
    const auto found = std::ranges::find(table, name, name_of);
    demand(found != table.end(), R"(the protocol declares no {} "{}")", noun, name);
    return found - table.begin();
}

std::string_view word_for(Cause why) {
    constexpr std::array words{cause::offload, cause::teleport, cause::bounce, cause::restore};
    return words.at(index_of(why));
}

/// For the kit, which takes a protocol's own enums.
enum class Place : std::size_t {};

constexpr bool is_about_ghosts(Event event) {
    return event >= Event::haunt_add && event <= Event::ghost_discard;
}

/// ghostsim reports the others itself, or has nothing that they could be about.
constexpr bool is_for_users(Event event) {
    return is_about_ghosts(event) ||
           (event >= Event::migration_begin && event <= Event::alert &&
            event != Event::migration_snapshot) ||
           event == Event::forward || event == Event::discard || event == Event::base_route ||
           event == Event::assertion;
}

}  // namespace

NodeId Handler::self() const {
    return outer(turn_.self());
}

Duration Handler::now() const {
    return turn_.clock();
}

NodeId Handler::node(std::string_view name) const {
    const NodeId id = outer(turn_.settings().node(name));
    demand(id != no_node, R"(there is no node "{}")", name);
    return id;
}

std::vector<NodeId> Handler::cell_apps() const {
    std::vector<NodeId> apps(turn_.world().apps.size());
    std::ranges::transform(turn_.world().apps, apps.begin(),
                           [](ghostsim::NodeId app) { return outer(app); });
    return apps;
}

std::vector<EntityId> Handler::entities() const {
    std::vector<EntityId> ids;
    for (std::size_t index = 0; index < turn_.world().entities.size(); ++index) {
        if (turn_.world().entities[index].starts_with_cell) {
            ids.push_back(id_at<EntityId>(index));
        }
    }
    return ids;
}

NodeId Handler::first_host(EntityId entity) const {
    check(entity, "first_host");
    return outer(turn_.settings().first_hosts[index_of(entity)]);
}

bool Handler::is_real(EntityId entity) const {
    return node_.runs(inner(entity));
}

Entity Handler::copy_of(EntityId entity) const {
    const kit::Avatar& avatar = real(entity, "copy_of");
    Snapshot snapshot{inner(entity), avatar,
                      kit::public_digest(avatar, turn_.settings().spec_of(inner(entity)))};
    sim::Writer{snapshot.bytes}(entity, avatar);
    Entity copy;
    copy.snapshot_ = std::make_shared<const Snapshot>(std::move(snapshot));
    return copy;
}

Entity Handler::lose(EntityId entity, NodeId to, Cause cause) {
    const kit::Avatar& avatar = real(entity, "lose");
    check(to, "lose");
    demand(cause == Cause::offload || cause == Cause::teleport,
           "lose: the cause is offload or teleport");
    Entity copy = copy_of(entity);
    kit::report_loss(turn_, inner(entity), avatar, word_for(cause), inner(to), avatar.size());
    node_.reals_.erase(inner(entity));
    if (node_.protocol_->has_ghosts()) {
        node_.ghosts_.insert(inner(entity));
    } else {
        kit::report_copy_deleted(turn_, inner(entity));
    }
    return copy;
}

void Handler::gain(const Entity& entity, NodeId from, Cause cause) {
    const Snapshot& snapshot = entity.snapshot();
    demand(turn_.settings().is_app(turn_.self()), "gain: only a CellApp can hold a real");
    if (from != no_node) {
        check(from, "gain");
    }
    kit::Avatar& avatar = node_.reals_[snapshot.id] = snapshot.avatar;
    if (cause == Cause::restore) {
        avatar.timers.clear();
    }
    node_.ghosts_.erase(snapshot.id);
    kit::report_gain(turn_, snapshot.id, avatar, word_for(cause), inner(from));
}

void Handler::apply(const Call& call) {
    std::ignore = real(call.entity, "apply(Call)");
    const ScriptId script{call.script};
    demand(script == no_script || index_of(script) < turn_.world().scripts.size(),
           "apply(Call): the scenario made no such call");
    if (turn_.admit_call(inner(call.entity), {call.id, lasting(call.name), lasting(call.route)})) {
        scripts_.emplace_back(inner(call.entity), script);
    }
}

void Handler::apply(const Destroy& destroy) {
    kit::report_loss(turn_, inner(destroy.entity), real(destroy.entity, "apply(Destroy)"),
                     cause::destroy);
    node_.reals_.erase(inner(destroy.entity));
}

void Handler::apply(const Move& move) {
    std::ignore = real(move.entity, "apply(Move)");
    Host::perform(action::Move{inner(move.entity), inner(move.to), move.speed});
}

void Handler::apply(const Set& set) {
    std::ignore = real(set.entity, "apply(Set)");
    const auto& declared = turn_.settings().spec_of(inner(set.entity)).properties;
    const auto found = std::ranges::find(declared, set.property, &PropertySpec::name);
    demand(found != declared.end(), R"(apply(Set): the entity has no property "{}")", set.property);
    Host::perform(
        action::Set{inner(set.entity), id_at<PropertyId>(found - declared.begin()), set.value});
}

void Handler::apply(const Teleport& teleport) {
    const kit::Avatar& near = real(teleport.near, "apply(Teleport)");
    kit::land(turn_, inner(teleport.entity), real(teleport.entity, "apply(Teleport)"), near.space,
              teleport.at ? inner(*teleport.at) : near.at);
    unplaced_.push_back(inner(teleport.entity));
}

void Handler::refuse(std::string_view why) {
    demand(refusal_ != nullptr, "refuse: only a step can be refused, and no call");
    *refusal_ = lasting(why);
}

void Handler::post(NodeId to, EntityId entity, std::string_view name, std::any message) {
    check(to, "send");
    if (entity != no_entity) {
        check(entity, "send");
    }
    const NodeType* type = node_.protocol_->type_of(inner(to), turn_.settings());
    demand(type != nullptr && find_by(type->receivers, &Receiver::message, name) != nullptr,
           R"(send: the receiver does not list the message "{}")", name);
    const std::size_t index = place_of(name, "message", node_.protocol_->tables().messages);
    const Receiver& kind = node_.protocol_->messages()[index];
    Body::Content content{index, kind.message, std::move(message)};
    kind.write(content.bytes, content.value);
    Body body(std::make_shared<const Body::Content>(std::move(content)));
    if (kind.delivery == Delivery::reliable) {
        turn_.send(inner(to), inner(entity), std::move(body));
    } else if (kind.delivery == Delivery::unreliable) {
        turn_.send_unreliably(inner(to), inner(entity), std::move(body));
    } else {
        demand(entity == no_entity, "send: a heartbeat is about no_entity");
        turn_.send_datagram(inner(to), std::move(body));
    }
}

void Handler::arm(std::string_view timer, EntityId entity, Duration after) {
    if (entity != no_entity) {
        check(entity, "arm");
    }
    demand(node_.type_->on_timer != nullptr, "arm: the node has no on_timer");
    // A timer that armed itself for the same moment would stop the clock.
    demand(after > Duration{}, "arm: the delay must be more than 0");
    turn_.arm(timer_named(timer), entity, after);
}

void Handler::cancel(std::string_view timer, EntityId entity) {
    turn_.cancel(timer_named(timer), entity);
}

bool Handler::keeps(std::string_view rule) const {
    return turn_.keeps(Place{
        place_of(rule, "guard or repair", node_.protocol_->tables().switches, &SwitchInfo::id)});
}

Duration Handler::duration(std::string_view option) const {
    return Duration{option_named(option, OptionKind::duration)};
}

std::int64_t Handler::count(std::string_view option) const {
    return option_named(option, OptionKind::count);
}

void Handler::reach(std::string_view probe) {
    turn_.reach(Place{place_of(probe, "probe", node_.protocol_->tables().probes)});
}

void Handler::report(const Fact& fact) {
    const std::optional<Event> event = event_named(fact.event);
    demand(event && is_for_users(*event), R"(report: a node cannot report "{}")", fact.event);
    demand(!is_about_ghosts(*event) || node_.protocol_->has_ghosts(),
           R"(report: "{}" needs with_ghosts())", fact.event);
    demand(event != Event::base_route || node_.protocol_->has_routes(),
           R"(report: "base.route" needs with_routes())");
    if (fact.entity != no_entity || (event != Event::assertion && event != Event::alert)) {
        check(fact.entity, "report");
    }
    if (fact.peer != no_node || event == Event::haunt_add || event == Event::haunt_remove) {
        check(fact.peer, "report");
    }
    demand(fact.space == no_space || index_of(fact.space) < turn_.world().spaces.size(),
           "report: there is no such space");
    if (event == Event::ghost_create) {
        node_.ghosts_.insert(inner(fact.entity));
    } else if (event == Event::ghost_delete) {
        node_.ghosts_.erase(inner(fact.entity));
    } else if (event == Event::base_route) {
        node_.routes_[inner(fact.entity)] = inner(fact.peer);
    }
    turn_.report({.event = *event,
                  .entity = inner(fact.entity),
                  .space = inner(fact.space),
                  .peer = inner(fact.peer),
                  .name = lasting(fact.name),
                  .id = fact.id,
                  .version = fact.version,
                  .state = fact.state});
}

kit::Avatar& Handler::real(EntityId entity, std::string_view function) const {
    const auto found = node_.reals_.find(inner(entity));
    demand(found != node_.reals_.end(), "{}: the entity is not real here", function);
    return found->second;
}

void Handler::check(NodeId id, std::string_view function) const {
    demand(index_of(id) < turn_.world().names.nodes.size(), "{}: there is no such node", function);
}

void Handler::check(EntityId id, std::string_view function) const {
    demand(index_of(id) < turn_.world().entities.size(), "{}: there is no such entity", function);
}

std::size_t Handler::timer_named(std::string_view name) const {
    constexpr std::size_t first = kit::common_timers.size();
    return first + place_of(name, "timer", node_.protocol_->tables().timers.subspan(first));
}

std::int64_t Handler::option_named(std::string_view name, OptionKind kind) const {
    const auto options = node_.protocol_->tables().options;
    const std::size_t index = place_of(name, "option", options, &OptionInfo::name);
    demand(options[index].kind == kind, R"(the option "{}" is read with {})", name,
           std::string_view(kind == OptionKind::count ? "duration()" : "count()"));
    return turn_.option(Place{index});
}

}  // namespace ghostsim::api::detail
