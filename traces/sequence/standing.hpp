#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include <ghostsim/model/fact.hpp>

namespace ghostsim::traces::sequence {

/// What a node has of one entity.
enum class Role : std::uint8_t { absent, real, ghost, base };

std::string_view name_of(Role role);

/// The role after a fact of that node about that entity.
Role role_after(Role role, const Fact& fact);

enum class Health : std::uint8_t { running, still, down };

/// The process's health after a fact of its node.
Health health_after(Health health, const Fact& fact);

/// How a node stands, with regard to one entity.
struct Standing {
    Role role = Role::absent;
    Health health = Health::running;
    /// How many of the entity's messages wait in its buffer.
    std::size_t stored = 0;

    /// A fact of that node.
    void read(const Fact& fact, EntityId entity);
};

}  // namespace ghostsim::traces::sequence
