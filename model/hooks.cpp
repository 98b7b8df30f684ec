#include <algorithm>

#include <ghostsim/model/hooks.hpp>
#include <ghostsim/model/lists.hpp>

namespace ghostsim {
namespace {

// They stand for the recursion limit of the engine's interpreter.
constexpr std::uint32_t script_depth_max = 100;
constexpr std::uint32_t scripts_in_handler_max = 100'000;

}  // namespace

void Hooks::add(const action::On& on) {
    const Hook hook{on.entity, on.callback, on.script, on.is_lasting};
    if (!hook.is_lasting || !contains(waiting_, hook)) {
        waiting_.push_back(hook);
    }
}

ScriptId Hooks::take(EntityId entity, std::string_view callback) {
    const auto found = std::ranges::find_if(waiting_, [&](const Hook& candidate) {
        return candidate.entity == entity && candidate.callback == callback;
    });
    if (found == waiting_.end()) {
        return no_script;
    }
    const Hook hook = *found;
    waiting_.erase(found);
    if (hook.is_lasting) {
        waiting_.push_back(hook);
    }
    return hook.script;
}

bool Hooks::may_run_in(std::uint64_t handler) {
    if (handler != handler_ && depth_ == 0) {
        handler_ = handler;
        runs_ = 0;
    }
    // Too deep once, no more scripts run: one that branches would dive again and again.
    runs_ = depth_ < script_depth_max ? runs_ + 1 : scripts_in_handler_max + 1;
    return runs_ <= scripts_in_handler_max;
}

}  // namespace ghostsim
