#pragma once

#include <ghostsim/scenarios/shrink/trials.hpp>

// Each pass proposes one family of candidates. None needs to be right: Trials runs them.

namespace ghostsim::scenarios::shrinking {

// remove_steps.cpp

/// Forced placement first, so that a failure that can do without it does.
void remove_steps(Trials& trials);
/// Two steps that are needed only by each other, such as a `ghost` and its `unghost`.
void remove_step_pairs(Trials& trials);
/// Removes scripts' actions, and takes them as steps of their own.
void shrink_scripts(Trials& trials);

// shrink_world.cpp

/// Removes crowds, entities, spaces, CellApps and options.
void remove_world_parts(Trials& trials);
/// Lets one entity, space or CellApp do the work of two, and removes cells.
void merge_world_parts(Trials& trials);
/// Removes properties, and gives entities the defaults.
void simplify_entities(Trials& trials);

// simplify_steps.cpp

/// Leaves out optional fields, narrows links, and rounds numbers.
void simplify_steps(Trials& trials);

// steady_timing.cpp

/// Turns waits into `settle`, `deliver` or `until`, and delays into holds.
void steady_timing(Trials& trials);

// shortcuts.cpp

/// Begins the story later, with the entities where its first steps left them.
void skip_opening(Trials& trials);
/// Leaves out one hop of a journey, and re-aims the rest.
void skip_hops(Trials& trials);
/// Turns a forced offload into a move across the border.
void unforce(Trials& trials);

// rearrange.cpp

/// A random walk among failing scenarios of about the same size, in search of a smaller one.
void rearrange(Trials& trials);

// remove_luck.cpp

/// Takes out the network's chances that the failure can do without.
void calm_network(Trials& trials);
/// Replaces the network's chances by steps that do what they did.
void spell_out_network(Trials& trials);
/// Replaces them by a few faults that are picked at random, in case those do as well.
void guess_faults(Trials& trials);
/// Lists a crowd's walkers as entities, and replaces wandering by jumps or a walk.
void direct_wanderers(Trials& trials);

// settle_ties.cpp

/// Adds or changes steps so that the scenario also fails under a seed that spares it.
bool settle_tie(Trials& trials, std::uint64_t seed);

}  // namespace ghostsim::scenarios::shrinking
