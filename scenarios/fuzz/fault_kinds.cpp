#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ghostsim/model/input_error.hpp>
#include <ghostsim/scenarios/fuzz/fault_kinds.hpp>

namespace ghostsim::scenarios {

FaultKinds::FaultKinds(std::span<const std::string> names) {
    if (names.empty()) {
        kinds_.set();
    }
    for (const std::string& name : names) {
        const auto* const found = std::ranges::find(fault_kind_names, name);
        if (found == fault_kind_names.end()) {
            throw InputError(fmt::format("--faults {}: no such kind of fault; there are {}", name,
                                         fmt::join(fault_kind_names, ", ")));
        }
        kinds_.set(found - fault_kind_names.begin());
    }
}

}  // namespace ghostsim::scenarios
