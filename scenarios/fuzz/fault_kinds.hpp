#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include <ghostsim/sim/node_id.hpp>

namespace ghostsim::scenarios {

enum class FaultKind : std::uint8_t { network, partition, crash, pause, slow, drift, retire };

/// In the order of FaultKind.
inline constexpr auto fault_kind_names = std::to_array<std::string_view>(
    {"network", "partition", "crash", "pause", "slow", "drift", "retire"});

class FaultKinds {
public:
    FaultKinds() = default;
    /// No name is every kind. Throws InputError for an unknown one.
    explicit FaultKinds(std::span<const std::string> names);

    [[nodiscard]] bool has(FaultKind kind) const { return kinds_[sim::index_of(kind)]; }
    void set(FaultKind kind, bool is_on) { kinds_[sim::index_of(kind)] = is_on; }
    /// Whether any of them can end a process, or have it declared dead.
    [[nodiscard]] bool are_mortal() const { return (kinds_ >> 1U).any(); }

private:
    std::bitset<fault_kind_names.size()> kinds_;
};

}  // namespace ghostsim::scenarios
