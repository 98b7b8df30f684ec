#include <algorithm>
#include <utility>

#include <ghostsim/model/kit/avatar.hpp>

namespace ghostsim::kit {
namespace {

void add_properties(sim::Digest& digest, const Avatar& avatar, const EntitySpec& spec,
                    bool are_public) {
    for (std::size_t index = 0; index < avatar.properties.size(); ++index) {
        if (is_ghosted(spec.properties[index].domain) == are_public) {
            digest.add(avatar.properties[index].value);
        }
    }
}

std::uint64_t private_digest(const Avatar& avatar, const EntitySpec& spec) {
    sim::Digest digest;
    add_properties(digest, avatar, spec, false);
    for (const Avatar::ScriptTimer& timer : avatar.timers) {
        digest.add(timer.id);
        digest.add(timer.due.count());
    }
    return digest.value() | 1U;
}

}  // namespace

std::uint32_t Avatar::size() const {
    constexpr std::size_t pose_and_header = 48;
    constexpr std::size_t per_timer = 20;
    std::size_t bytes = pose_and_header + (per_timer * timers.size());
    for (const Property& property : properties) {
        bytes += property.value.size();
    }
    return static_cast<std::uint32_t>(bytes);
}

Avatar first_avatar(const EntitySpec& spec) {
    Avatar avatar{.space = spec.space, .at = spec.at};
    for (const PropertySpec& property : spec.properties) {
        avatar.properties.push_back({property.value});
    }
    return avatar;
}

std::uint64_t public_digest(const Avatar& avatar, const EntitySpec& spec) {
    sim::Digest digest;
    digest.add(avatar.at.x);
    digest.add(avatar.at.z);
    add_properties(digest, avatar, spec, true);
    return digest.value() | 1U;
}

void report_gain(const Context& context, EntityId id, const Avatar& avatar, std::string_view cause,
                 NodeId from) {
    const EntitySpec& spec = context.settings().spec_of(id);
    context.report({.event = Event::real_gain,
                    .entity = id,
                    .space = avatar.space,
                    .peer = from,
                    .name = cause,
                    .version = avatar.version,
                    .state = public_digest(avatar, spec),
                    .private_state = private_digest(avatar, spec),
                    .at = avatar.at});
    if (avatar.walk || !avatar.timers.empty() || spec.wander_speed > 0 ||
        avatar.vehicle != no_entity) {
        context.arm_periodic(Timer::tick, tick_period);
    }
}

void report_loss(const Context& context, EntityId id, const Avatar& avatar, std::string_view cause,
                 NodeId to, std::uint32_t bytes) {
    context.report({.event = Event::real_lose,
                    .entity = id,
                    .space = avatar.space,
                    .peer = to,
                    .name = cause,
                    .version = avatar.version,
                    .private_state = private_digest(avatar, context.settings().spec_of(id)),
                    .bytes = bytes});
}

void report_copy_deleted(const Context& context, EntityId id) {
    context.report({.event = Event::ghost_delete, .entity = id, .name = "moved"});
}

void report_update(const Context& context, EntityId id, Avatar& avatar) {
    context.report({.event = Event::update,
                    .entity = id,
                    .space = avatar.space,
                    .version = ++avatar.version,
                    .state = public_digest(avatar, context.settings().spec_of(id)),
                    .at = avatar.at});
}

void set_property(const Context& context, EntityId id, Avatar& avatar, PropertyId property,
                  Value value) {
    Property& changed = avatar.properties[index_of(property)] = {
        std::move(value), ++context.stage().revisions[index_of(id)]};
    context.report({.event = Event::property_set,
                    .entity = id,
                    .name = context.settings().spec_of(id).properties[index_of(property)].name,
                    .version = changed.revision,
                    .state = digest_of(changed.value)});
}

void renew_properties(const Context& context, EntityId id, Avatar& avatar) {
    for (std::size_t index = 0; index < avatar.properties.size(); ++index) {
        set_property(context, id, avatar, id_at<PropertyId>(index), avatar.properties[index].value);
    }
}

void land(const Context& context, EntityId id, Avatar& avatar, SpaceId space, Point at) {
    alight(context, id, avatar);
    avatar.walk.reset();
    avatar.heading = {};
    avatar.space = space;
    avatar.at = at;
    report_update(context, id, avatar);
}

void alight(const Context& context, EntityId id, Avatar& avatar) {
    if (const EntityId vehicle = std::exchange(avatar.vehicle, no_entity); vehicle != no_entity) {
        context.report({.event = Event::vehicle_leave, .entity = id, .other = vehicle});
    }
}

std::optional<std::string_view> pending_work_of(const Avatar& avatar, const EntitySpec& spec,
                                                Walking walking, Time now) {
    if (avatar.walk && walking != Walking::stopped && spec.wander_speed == 0) {
        return "a walk is still under way";
    }
    const auto is_due = [&](const Avatar::ScriptTimer& timer) { return timer.due <= now; };
    return std::ranges::any_of(avatar.timers, is_due) ? Refusal("a timer is overdue")
                                                      : std::nullopt;
}

void describe_real(EntityView& view, NodeId host, const Avatar& avatar) {
    view.real = host;
    view.space = avatar.space;
    view.at = avatar.at;
    view.rides = avatar.vehicle;
    view.properties.resize(avatar.properties.size());
    std::ranges::transform(avatar.properties, view.properties.begin(), &Property::value);
}

}  // namespace ghostsim::kit
