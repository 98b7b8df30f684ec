#pragma once

#include <string>
#include <vector>

#include <ghostsim/traces/map/subject.hpp>

// What a map says, in any format.

namespace ghostsim::traces::map {

/// Such as "crashed", or "link to C held". None for a process that is well.
std::vector<std::string> troubles_of(NodeId node, const Subject& subject);

/// For an entity without a real: such as "in flight from A to B", or "destroyed".
std::string absence_of(const Entity& entity, const Names& names);

/// Such as "2 updates behind" and "3 messages stored". None for a copy that is up to date.
std::vector<std::string> backlog_of(const Entity& entity, NodeId node);

/// One line on where all of the entity is.
std::string account_of(EntityId id, const Subject& subject);

/// One line for each process that has troubles, those that do not run first.
std::vector<std::string> process_accounts(const Subject& subject);

std::string heading_of(SpaceId space, Distance ghost_distance, const Names& names);

/// Such as "1 real" and "2 reals".
std::string count_of(std::size_t count, std::string_view noun);

}  // namespace ghostsim::traces::map
