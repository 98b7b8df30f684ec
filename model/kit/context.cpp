#include <algorithm>

#include <ghostsim/model/kit/context.hpp>
#include <ghostsim/model/lists.hpp>

namespace ghostsim::kit {

std::uint64_t digest_of(const Value& value) {
    return sim::hash_bytes(value) | 1U;
}

void Context::report(Fact fact) const {
    fact.t = now();
    fact.node = self();
    fact.handler = kernel_->handler();
    surroundings_->sink->on(fact);
}

Call Context::begin_call(const action::Call& call, std::string_view route, NodeId address,
                         EntityId caller) const {
    const Call begun{++stage().last_id, call.name, route, call.to, call.script, caller};
    report({.event = Event::call_send,
            .entity = call.entity,
            .peer = address,
            .name = call.name,
            .route = route,
            .id = begun.id,
            .other = caller});
    return begun;
}

bool Context::admit_call(EntityId entity, const Call& call) const {
    const std::vector<MethodSpec>& methods = settings().spec_of(entity).methods;
    const MethodSpec* method = find_by(methods, &MethodSpec::name, call.name);
    const bool may_run = call.caller == no_entity || methods.empty() ||
                         (method != nullptr && method->exposure != Exposure::none);
    report({.event = may_run ? Event::call_run : Event::call_refuse,
            .entity = entity,
            .name = call.name,
            .route = call.route,
            .id = call.id,
            .other = call.caller});
    return may_run;
}

ScriptId Context::begin_callback(EntityId entity, std::string_view callback) const {
    report({.event = Event::callback, .entity = entity, .name = callback});
    return stage().hooks.take(entity, callback);
}

void Context::declare_entities() const {
    for (std::size_t index = 0; index < world().entities.size(); ++index) {
        const auto id = id_at<EntityId>(index);
        const EntitySpec& spec = world().entities[index];
        if (spec.is_server_only) {
            report({.event = Event::entity_declare, .entity = id, .route = flags::server_only});
        }
        for (const PropertySpec& property : spec.properties) {
            report({.event = Event::property_declare,
                    .entity = id,
                    .name = property.name,
                    .route = domain_names.at(index_of(property.domain)),
                    .state = digest_of(property.value),
                    .is_persistent = property.is_persistent});
        }
        for (const MethodSpec& method : spec.methods) {
            report({.event = Event::method_declare,
                    .entity = id,
                    .name = method.name,
                    .route = exposure_names.at(index_of(method.exposure))});
        }
    }
}

}  // namespace ghostsim::kit
