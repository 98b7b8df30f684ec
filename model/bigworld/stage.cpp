#include <algorithm>

#include <ghostsim/model/bigworld/stage.hpp>

namespace ghostsim::bigworld {

std::uint32_t Stage::method_named(std::string_view name) {
    auto known = std::ranges::find(method_names, name);
    if (known == method_names.end()) {
        known = method_names.insert(known, name);
    }
    return static_cast<std::uint32_t>(known - method_names.begin());
}

}  // namespace ghostsim::bigworld
