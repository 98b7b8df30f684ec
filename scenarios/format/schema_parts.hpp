#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <ghostsim/scenarios/format/choices.hpp>
#include <ghostsim/scenarios/format/json_text.hpp>

// The words in which the schema of scenario files is written. tests/tools/schema_test.cpp keeps it
// in step with the readers.

namespace ghostsim::scenarios::format::schema {

using Schema = ObjectText;

struct Field {
    std::string_view key;
    Schema schema;
    bool is_required = false;
};
using Fields = std::vector<Field>;

Schema described(Schema schema, std::string_view description);
Field must(std::string_view key, Schema schema, std::string_view description);
Field may(std::string_view key, Schema schema, std::string_view description);
Fields joined(Fields first, const Fields& second);

/// One of the definitions.
Schema defined(std::string_view name);
Schema typed(std::string_view type);
Schema whole(std::int64_t least, std::int64_t most);
/// The bounds are JSON.
Schema number(std::string_view least, std::string_view most);
/// Each name once, in the order given.
Schema one_of(Choices names);
Schema one_of(std::initializer_list<std::string_view> names);
Schema either(const std::vector<Schema>& alternatives);
Schema or_null(const Schema& schema);

Schema list_of(const Schema& item, std::size_t least = 0);
Schema tuple_of(const Schema& item, std::size_t size);
Schema one_or_many(const Schema& item, std::size_t least = 0);

/// With no other keys.
Schema object(const Fields& fields);
/// With any names for keys.
Schema by_name(const Schema& value);
/// Holds for what has all of these keys.
Schema having(std::initializer_list<std::string_view> keys);
/// The object must have at least one of these keys.
Schema with_any(Schema schema, std::initializer_list<std::string_view> keys);
Schema non_empty(Schema schema);

/// What any protocol lists there.
template <class Project>
std::vector<std::string_view> across(const auto& protocols, Project names_in) {
    std::vector<std::string_view> names;
    for (const auto* protocol : protocols) {
        const auto& own = std::invoke(names_in, *protocol);
        names.insert(names.end(), own.begin(), own.end());
    }
    return names;
}

/// `step`, `pattern` and what only they refer to.
void define_steps(ObjectText& definitions);

}  // namespace ghostsim::scenarios::format::schema
