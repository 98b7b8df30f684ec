#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string_view>

#include <ghostsim/model/violation.hpp>
#include <ghostsim/model/world_spec.hpp>
#include <ghostsim/sim/faults.hpp>

namespace ghostsim::sim {
class Strategy;
}

namespace ghostsim {

class Cluster;

enum class SwitchKind : std::uint8_t {
    /// A protective rule of the original design. On in both profiles.
    guard,
    /// Not in the original design. On in `repaired` only.
    repair,
};

/// A rule that a mutant can turn off.
struct SwitchInfo {
    /// Its id in docs/protocol/: "MUT-4", "FIX-2".
    std::string_view id;
    /// The name of the mutant that turns it off.
    std::string_view mutant;
    SwitchKind kind;
    /// What the rule does while it is on.
    std::string_view summary;
    /// Why no property fails without the rule, if it only saves time or a repair does its work.
    std::string_view harmless_because = {};
    /// Its id on another page, if it has one.
    std::string_view alias = {};
};

/// Bit i stands for a protocol's i-th switch.
using Switches = std::bitset<192>;

enum class OptionKind : std::uint8_t {
    count,
    /// 0 or 1; `true` or `false` in a file.
    flag,
    /// Microseconds; with a unit in a file.
    duration,
    /// Millimetres; metres in a file.
    distance,
    /// Millionths; from 0 to 1 in a file.
    fraction,
};

struct OptionInfo {
    /// With its section, as in "cellApp/ghostDistance". The section may be left out in a file
    /// unless `needs_section`.
    std::string_view name;
    OptionKind kind;
    std::int64_t fallback;
    std::int64_t least;
    std::int64_t most;
    std::string_view summary;
    bool needs_section = false;
};

/// Values of an option that generated runs try, in so many percent of them.
struct Trial {
    std::string_view option;
    std::uint32_t percent;
    std::array<std::int64_t, 3> values;
};

struct ClusterSetup {
    /// Must outlive the cluster, its copies and their facts.
    const WorldSpec* world = nullptr;
    Switches switched_off;
    sim::NetworkLevel level = sim::NetworkLevel::packet;
    std::shared_ptr<const sim::Strategy> strategy;
};

/// All that the rest of ghostsim knows about a protocol.
struct Protocol {
    std::string_view name;
    std::string_view summary;
    /// The nodes that every world has besides its CellApps.
    std::span<const std::string_view> built_in_nodes;
    std::span<const SwitchInfo> switches;
    std::span<const OptionInfo> options;
    /// In the order of the bits of sim::MessageKinds.
    std::span<const std::string_view> messages;
    /// In the order of sim::TimerId.
    std::span<const std::string_view> timers;
    /// Besides these, each ghosted property has a callback "set_NAME".
    std::span<const std::string_view> callbacks;
    /// Those of them that run on a Base.
    std::span<const std::string_view> base_callbacks;
    /// Those of a whole process, which are facts and have no scripts.
    std::span<const std::string_view> process_callbacks;
    /// Rare branches, whose hits are counted.
    std::span<const std::string_view> probes;
    /// Those of them that sit inside a repair. They mark where a bug was, so they guide no search.
    std::span<const std::string_view> repair_probes;

    /// What it does not promise. A violation of that is a lapse, which fails no run.
    std::span<const Waiver> waivers;
    /// Whether its promises hold when a CellApp crashes. If not, `fuzz` crashes none unless asked.
    bool survives_crashes = true;
    /// The steps on entities and cells that it has, by name, if it lacks many. Generated runs then
    /// keep to these steps, and to the options of `trials`.
    std::span<const std::string_view> steps;
    std::span<const Trial> trials;
    /// Written against docs/library.md, by a user's program. Nothing is known of its rules, so
    /// `explore` takes no two of its CellApps for twins.
    bool is_added = false;

    /// Throws InputError if the options contradict one another.
    void (*check_config)(const Config& config) = [](const Config& /*config*/) {};
    std::function<std::unique_ptr<Cluster>(const ClusterSetup& setup)> make_cluster;
};

}  // namespace ghostsim
