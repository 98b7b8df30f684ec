#pragma once

#include <cstdint>
#include <string_view>
#include <tuple>
#include <vector>

#include <ghostsim/model/action.hpp>
#include <ghostsim/model/cluster.hpp>

namespace ghostsim {

/// The scripts that wait for a callback, and the running of any script.
class Hooks {
public:
    /// The action must outlive the hook.
    void add(const action::On& on);
    /// The script that waited longest for this callback, if any.
    ScriptId take(EntityId entity, std::string_view callback);
    void clear() { waiting_.clear(); }
    [[nodiscard]] bool empty() const { return waiting_.empty(); }

    /// Performs the script's actions until one is refused, and says why that was.
    template <class Perform>
    Refusal run(const Script& script, std::uint64_t handler, const Perform& perform) {
        if (!may_run_in(handler)) {
            return "scripts set each other off without end";
        }
        ++depth_;
        Refusal refusal;
        for (auto action = script.begin(); action != script.end() && !refusal; ++action) {
            if (const auto* on = std::get_if<action::On>(&*action)) {
                add(*on);
            } else {
                refusal = perform(*action);
            }
        }
        --depth_;
        return refusal;
    }

    template <class Self>
    static auto fields(Self& self) {
        return std::tie(self.waiting_);
    }

private:
    struct Hook {
        EntityId entity = no_entity;
        std::string_view callback;
        ScriptId script = no_script;
        bool is_lasting = false;

        friend bool operator==(const Hook&, const Hook&) = default;
    };

    bool may_run_in(std::uint64_t handler);

    std::vector<Hook> waiting_;
    // These mean nothing between handlers, so they are no part of the state.
    std::uint64_t handler_ = 0;
    std::uint32_t runs_ = 0;
    std::uint32_t depth_ = 0;
};

}  // namespace ghostsim
