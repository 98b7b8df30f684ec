#pragma once

#include <cstdint>

#include <ghostsim/model/bigworld/cellapp/turn.hpp>

// Which entities each Witness has entries for (AOI-2 to AOI-5, AOI-8, AOI-19). Nothing here runs a
// script: callbacks join the turn's notices.
namespace ghostsim::bigworld {

// What happens to any record.
void note_appeared(Turn& turn, Entity& entity);
void note_moved(Turn& turn, Entity& entity);
void note_vanished(Turn& turn, const Entity& entity);

/// Lists a Witness that is new, or has come with the real, and works out what it sees (AOI-19).
void attach_witness(Turn& turn, Entity& viewer);
void detach_witness(Turn& turn, const Entity& viewer);

// What a script can ask of a Witness.
void set_aoi_radius(Turn& turn, Entity& viewer, Distance radius);
Refusal withhold(const Turn& turn, Entity& viewer, EntityId id, bool is_withheld);
Refusal pin(Turn& turn, Entity& viewer, EntityId id, bool is_pinned);

EntityCache* find_entry(Witness& witness, EntityId id);
/// Where a new or requeued entry starts (AOI-17).
std::int64_t lowest_priority(const Witness& witness);
/// Whether the entry should be refreshed, since that copy no longer has the events that it needs.
bool has_missed_events(const Turn& turn, const EntityCache& entry, const Entity& seen);
/// Call this before an entry is deleted.
void report_rules_ended(const Turn& turn, EntityId viewer, const EntityCache& entry);

}  // namespace ghostsim::bigworld
