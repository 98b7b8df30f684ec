#pragma once

#include <string>
#include <string_view>

#include <ghostsim/model/fact.hpp>

namespace ghostsim::traces {

/// Whether the name stands in the sentence, and not just as a part of a word.
bool mentions(std::string_view sentence, std::string_view name);

/// Puts the fact's fields into the pattern. A log may leave out any of them, so there are two
/// kinds.
///  - Nouns get a stand-in: {node} {peer} {entity} {space} {name} {id} {due}.
///  - Phrases bring their own leading space, and vanish: {to} and {from} the peer, {for} the
///    entity, {aside} and {route} in brackets, {at_version} {to_version} {awaiting}.
std::string fill_in(std::string_view pattern, const Fact& fact, const Names& names);

}  // namespace ghostsim::traces
