#include <algorithm>

#include <ghostsim/model/kit/context.hpp>
#include <ghostsim/model/lists.hpp>

namespace ghostsim::kit {

Settings::Settings(const ClusterSetup& setup, const Protocol& protocol)
    : world(setup.world), switched_off(setup.switched_off), level(setup.level) {
    for (const OptionInfo& option : protocol.options) {
        const auto given = world->config.find(option.name);
        options.push_back(given == world->config.end() ? option.fallback : given->second);
    }
    for (const SpaceSpec& space : world->spaces) {
        trees.emplace_back(space.cells, world->names);
    }
    for (std::size_t index = 0; index < world->entities.size(); ++index) {
        const EntitySpec& spec = world->entities[index];
        has_clients = has_clients || spec.has_client();
        has_assets = has_assets || spec.assets > 0;
        first_hosts.push_back(trees[index_of(spec.space)].cell_at(spec.at));
        clients.push_back(spec.has_client() ? node(client_name_of(world->names.entities[index]))
                                            : no_node);
    }
    front = std::min(node(base_app_name(0)), node(gateway_name));
}

bool Settings::is_app(NodeId node) const {
    return std::ranges::binary_search(world->apps, node);
}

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
    std::vector<Stage::Hook>& hooks = stage().hooks;
    const auto hook = std::ranges::find_if(hooks, [&](const Stage::Hook& candidate) {
        return candidate.entity == entity && candidate.callback == callback;
    });
    if (hook == hooks.end()) {
        return no_script;
    }
    const ScriptId script = hook->script;
    hooks.erase(hook);
    return script;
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
