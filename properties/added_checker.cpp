#include <utility>

#include <ghostsim/properties/added_checker.hpp>

namespace ghostsim::properties {
namespace {

struct PropertyRoll {
    std::vector<std::unique_ptr<AddedChecker>> added;
    std::vector<PropertyInfo> all{built_in_properties.begin(), built_in_properties.end()};
};

PropertyRoll& property_roll() {
    static PropertyRoll roll;
    return roll;
}

}  // namespace

const std::vector<PropertyInfo>& all_properties() {
    return property_roll().all;
}

std::span<const std::unique_ptr<AddedChecker>> added_checkers() {
    return property_roll().added;
}

void set_added_checkers(std::vector<std::unique_ptr<AddedChecker>> checkers) {
    PropertyRoll& roll = property_roll() = {.added = std::move(checkers)};
    for (const auto& checker : roll.added) {
        roll.all.push_back(checker->info());
    }
}

}  // namespace ghostsim::properties
