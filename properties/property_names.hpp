#pragma once

#include <array>
#include <string_view>
#include <vector>

namespace ghostsim::properties {

struct PropertyInfo {
    std::string_view name;
    std::string_view holds_when;
};

// clang-format off
inline constexpr auto built_in_properties = std::to_array<PropertyInfo>({
    {"single-real", "No entity is ever real in two places"},
    {"subsequence-order", "A ghost applies each owner's messages whole, once and in order; a new real starts from the latest state"},
    {"cell-deletion", "A cell is deleted only when removed, empty, acknowledged and with nothing bound for it; a removed cell is deleted in the end"},
    {"entity-survival", "At rest, every entity that was not destroyed has a real, and no destroyed one has"},
    {"ghost-convergence", "At rest, ghosts match the real's haunts and state; destroying the entity would leave no ghost or buffer"},
    {"base-route", "At rest, a Base's cell mailbox names the real's host"},
    {"call-once", "Calls run exactly once, wherever the protocol promises it"},
    {"call-order", "Calls run in order, wherever the protocol promises it"},
    {"callback-order", "Script callbacks come in the promised order"},
    {"state-preserved", "Private properties, timers and controllers survive a move"},
    {"engine-assertion", "Nothing happens that would stop the modelled engine"},
    {"progress", "Once faults end the world comes to rest: every move ends, and nothing is forwarded for ever"},
    {"client-view", "A client gets enters, creates, updates and leaves in a legal order; at rest it has exactly the entities in range, with their current values"},
    {"data-domains", "A property's value appears only in the copies, clients and rows that its flags allow"},
    {"exposed-only", "A client's call runs only if the method is exposed to that client"},
    {"riders-together", "At rest, a rider is in its seat, and real where its vehicle is"},
    {"persistence", "An acknowledged save is never lost, nor overwritten by an older one"},
    {"base-survival", "A Base runs in one place, outlives its BaseApp if it was backed up, and stays destroyed"},
    {"assets-conserved", "No transfer duplicates or loses an asset in storage, even across a crash"},
    {"one-handoff", "One crossing of a border causes one handoff"},
    {"streaming", "A client loads and merges scenery within its limits, whole and once; a preload is done only when all of it is resident"},
});
// clang-format on

/// Those, and then any that a user's program adds.
const std::vector<PropertyInfo>& all_properties();

}  // namespace ghostsim::properties
