#include <array>

#include <fmt/format.h>

#include <ghostsim/properties/property_names.hpp>
#include <ghostsim/scenarios/promises.hpp>

namespace ghostsim::scenarios {

std::string_view name_of(Promise::Kind kind) {
    constexpr auto words =
        std::to_array<std::string_view>({"promised", "partly promised", "not promised",
                                         "not promised under a crash", "does not apply"});
    return words.at(index_of(kind));
}

Promise promise_of(const Protocol& protocol, std::string_view property, bool has_crash) {
    Promise promise;
    for (const Waiver& waiver : protocol.waivers) {
        if (waiver.property != property) {
            continue;
        }
        if (waiver.clause.empty()) {
            return {waiver.is_reported ? Promise::Kind::none : Promise::Kind::not_applicable,
                    std::string(waiver.why)};
        }
        promise.kind = Promise::Kind::part;
        promise.why +=
            fmt::format("{}{}: {}", promise.why.empty() ? "" : "; ", waiver.clause, waiver.why);
    }
    if (has_crash && !protocol.survives_crashes) {
        return {Promise::Kind::none_under_crash, "Nothing is promised under a crash"};
    }
    return promise;
}

std::vector<std::string_view> promised_properties(const Protocol& protocol) {
    std::vector<std::string_view> promised;
    for (const properties::PropertyInfo& property : properties::all_properties()) {
        if (promise_of(protocol, property.name).is_made()) {
            promised.push_back(property.name);
        }
    }
    return promised;
}

std::string_view excuse_for(const Violation& lapse, const Protocol& protocol) {
    for (const Waiver& waiver : protocol.waivers) {
        if (waiver.property == lapse.property &&
            (waiver.clause.empty() || waiver.clause == lapse.clause)) {
            return waiver.why;
        }
    }
    return {};
}

}  // namespace ghostsim::scenarios
