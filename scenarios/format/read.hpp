#pragma once

#include <span>
#include <string>
#include <vector>

#include <ghostsim/scenarios/format/json.hpp>
#include <ghostsim/scenarios/scenario.hpp>
#include <ghostsim/scenarios/scenario_file.hpp>

// The parts of a scenario file. Each reader throws InputError at the first thing that is wrong.

namespace ghostsim::scenarios::format {

/// `spaces`, `apps`, `entities` and `placement`.
WorldSpec read_world(const Json& root, const Protocol& protocol);
/// The entities that have a client, walkers included. Ids of nodes follow from these.
std::vector<std::string> read_player_names(const Json& root);
void read_listed_entities(const Json& root, WorldSpec& world);
std::vector<Crowd> read_crowds(const Json& root, const WorldSpec& world);

/// The keys that an entity, a crowd and a type have in common, over those of the `type` named.
EntitySpec read_kind(const Json& json, const Json& root);
/// Fails unless `json` has only such keys, and these.
void allow_kind_keys(const Json& json, std::vector<std::string_view> others);
/// Each of `types`, used or not.
void check_types(const Json& root);
/// A member's key.
const std::string& name_of(const Json& member);

std::int64_t read_option(const Json& json, const OptionInfo& option);
/// With `foreign`, the options of other protocols are checked and listed there, and are no error.
Config read_config(const Json& json, const Protocol& protocol, std::vector<std::string>* foreign);
/// Fails on an option that stands outside `config`.
void refuse_stray_options(const Json& root);
void read_network(const Json& json, Scenario& scenario);

/// What reading the steps needs, and gathers along the way.
struct StepContext {
    const Protocol* protocol = nullptr;
    /// Gains a script for each `do`.
    WorldSpec* world = nullptr;
    std::vector<std::string> methods_called;
    /// The `name` of each pattern that may mean a method, which a later step may be first to call.
    std::vector<const Json*> names_to_check;
};

std::vector<Step> read_steps(const Json& json, const Protocol& protocol, WorldSpec& world);

/// See parse_shared_scenario.
std::vector<Step> read_shared_steps(const Json& json, const Protocol& protocol, WorldSpec& world,
                                    std::vector<Omissions::Part>& unread);

/// The only member of a step, whose key is one of all_steps().
const Json& read_step_member(const Json& json);

struct ActionKind {
    StepInfo info;
    Action (*read)(const Json& json, StepContext& context);
};
/// In the order of the alternatives of Action.
std::span<const ActionKind> all_actions();

/// Every key that some pattern may have.
std::vector<std::string_view> pattern_keys();
/// Whether every event has it.
bool is_common_key(std::string_view key);
/// The values of `route`, `place` or `flags`.
std::vector<std::string_view> spellings_of(std::string_view key);
/// The values of the event's `cause` or `reason`. Empty where that is free text.
std::vector<std::string_view> fixed_names_of(Event event);

Pattern read_pattern(const Json& json, StepContext& context);
/// Call this once every step has been read.
void check_pattern_names(const StepContext& context);

step::Assert read_assert(const Json& json, StepContext& context);

/// The file's crowds, however many it has.
std::vector<const Json*> crowds_in(const Json& root);

/// Fails if the entities would be too heavy. It builds none of them.
void check_bulk(const Json& root);
/// Fails if the run would be too long.
void check_length(const Json& steps, const Scenario& scenario);

}  // namespace ghostsim::scenarios::format
