#include <algorithm>

#include <ghostsim/model/bigworld/stage.hpp>

namespace ghostsim::bigworld {

ScriptId Stage::take_hook(EntityId entity, std::string_view callback) {
    const auto hook = std::ranges::find_if(hooks, [&](const Hook& candidate) {
        return candidate.entity == entity && candidate.callback == callback;
    });
    if (hook == hooks.end()) {
        return no_script;
    }
    const ScriptId script = hook->script;
    hooks.erase(hook);
    return script;
}

std::uint32_t Stage::method_named(std::string_view name) {
    auto known = std::ranges::find(method_names, name);
    if (known == method_names.end()) {
        known = method_names.insert(known, name);
    }
    return static_cast<std::uint32_t>(known - method_names.begin());
}

}  // namespace ghostsim::bigworld
