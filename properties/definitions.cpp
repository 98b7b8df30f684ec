#include <array>

#include <ghostsim/properties/definitions.hpp>

namespace ghostsim::properties {
namespace {

// BASE-15. Spelled out here, since a checker shares nothing with what it judges.
// clang-format off
constexpr auto domains = std::to_array<DefinedProperty>({
    {.is_on_base = true, .flags = "BASE"},
    {.is_on_base = true, .reaches_own_client = true, .flags = "BASE_AND_CLIENT"},
    {.flags = "CELL_PRIVATE"},
    {.reaches_ghosts = true, .flags = "CELL_PUBLIC"},
    {.reaches_own_client = true, .flags = "OWN_CLIENT"},
    {.reaches_ghosts = true, .reaches_own_client = true, .flags = "CELL_PUBLIC_AND_OWN"},
    {.reaches_ghosts = true, .reaches_other_clients = true, .flags = "OTHER_CLIENTS"},
    {.reaches_ghosts = true, .reaches_own_client = true, .reaches_other_clients = true, .flags = "ALL_CLIENTS"},
});
// clang-format on

}  // namespace

void Definition::on(const Fact& fact) {
    if (fact.event == Event::entity_declare) {
        appeal_radius = fact.range;
        is_server_only = fact.route == flags::server_only;
    } else if (fact.event == Event::method_declare) {
        ensure_entry(methods, &DefinedMethod::name, fact.name) = {
            fact.name, fact.route, fact.range > 0 || fact.is_latest_only};
    } else if (fact.event == Event::property_set) {
        if (DefinedProperty* changed = find_by(properties, &DefinedProperty::name, fact.name)) {
            changed->version = fact.version;
            changed->state = fact.state;
        }
    } else if (const auto* domain = std::ranges::find(domains, fact.route, &DefinedProperty::flags);
               domain != domains.end()) {
        DefinedProperty& declared = ensure_entry(properties, &DefinedProperty::name, fact.name) =
            *domain;
        declared.name = fact.name;
        declared.is_persistent = fact.is_persistent;
        declared.detail_distance = fact.range;
        declared.state = fact.state;
    }
}

}  // namespace ghostsim::properties
