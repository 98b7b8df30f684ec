#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include <ghostsim/model/fact.hpp>
#include <ghostsim/properties/books.hpp>

namespace ghostsim::properties {

/// One property as it was declared, and its latest value.
struct DefinedProperty {
    std::string_view name;
    bool is_on_base = false;
    bool reaches_ghosts = false;
    bool reaches_own_client = false;
    bool reaches_other_clients = false;
    bool is_persistent = false;
    std::string_view flags;
    /// Other clients need it only if they are nearer than this. 0 is any distance.
    Distance detail_distance = 0;
    std::int64_t version = 0;
    std::uint64_t state = 0;
};

struct DefinedMethod {
    std::string_view name;
    std::string_view exposure;
    /// A broadcast of it may be skipped, for distance or for a later one.
    bool may_be_skipped = false;
};

/// What the `*.declare` and `property.set` facts say about one entity.
struct Definition {
    Distance appeal_radius = 0;
    bool is_server_only = false;
    std::vector<DefinedProperty> properties;
    std::vector<DefinedMethod> methods;

    void on(const Fact& fact);
    /// Null if it was never declared.
    [[nodiscard]] const DefinedProperty* property(std::string_view name) const {
        return find_by(properties, &DefinedProperty::name, name);
    }
};

}  // namespace ghostsim::properties
