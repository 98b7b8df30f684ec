#include <fmt/format.h>

#include <ghostsim/model/lists.hpp>
#include <ghostsim/scenarios/format/schema_parts.hpp>

namespace ghostsim::scenarios::format::schema {

Schema described(Schema schema, std::string_view description) {
    return schema.add("description", in_quotes(description));
}

Field must(std::string_view key, Schema schema, std::string_view description) {
    return {key, described(std::move(schema), description), true};
}

Field may(std::string_view key, Schema schema, std::string_view description) {
    return {key, described(std::move(schema), description)};
}

Fields joined(Fields first, const Fields& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

Schema defined(std::string_view name) {
    return Schema().add("$ref", fmt::format("\"#/definitions/{}\"", name));
}

Schema typed(std::string_view type) {
    return Schema().add("type", in_quotes(type));
}

Schema whole(std::int64_t least, std::int64_t most) {
    return typed("integer")
        .add("minimum", std::to_string(least))
        .add_if(most < INT64_MAX, "maximum", std::to_string(most));
}

Schema number(std::string_view least, std::string_view most) {
    return typed("number").add("minimum", least).add("maximum", most);
}

Schema one_of(Choices names) {
    std::vector<std::string_view> distinct;
    for (const std::string_view name : names) {
        if (!contains(distinct, name)) {
            distinct.push_back(name);
        }
    }
    return Schema().add("enum", list_text(distinct, in_quotes));
}

Schema one_of(std::initializer_list<std::string_view> names) {
    return one_of(Choices(names));
}

Schema either(const std::vector<Schema>& alternatives) {
    return Schema().add("anyOf", list_text(alternatives, std::mem_fn(&Schema::str)));
}

Schema or_null(const Schema& schema) {
    return either({schema, typed("null")});
}

Schema list_of(const Schema& item, std::size_t least) {
    return typed("array")
        .add("items", item.str())
        .add_if(least > 0, "minItems", std::to_string(least));
}

Schema tuple_of(const Schema& item, std::size_t size) {
    return list_of(item, size).add("maxItems", std::to_string(size));
}

Schema one_or_many(const Schema& item, std::size_t least) {
    return either({item, list_of(item, least)});
}

Schema object(const Fields& fields) {
    ObjectText by_key;
    std::vector<std::string_view> required;
    for (const Field& field : fields) {
        by_key.add(field.key, field.schema.str());
        if (field.is_required) {
            required.push_back(field.key);
        }
    }
    return typed("object")
        .add("properties", by_key.str())
        .add_if(!required.empty(), "required", list_text(required, in_quotes))
        .add("additionalProperties", "false");
}

Schema by_name(const Schema& value) {
    return typed("object")
        .add("propertyNames", R"({"minLength":1})")
        .add("additionalProperties", value.str());
}

Schema having(std::initializer_list<std::string_view> keys) {
    return Schema().add("required", list_text(keys, in_quotes));
}

Schema with_any(Schema schema, std::initializer_list<std::string_view> keys) {
    return schema.add("anyOf",
                      list_text(keys, [](std::string_view key) { return having({key}).str(); }));
}

Schema non_empty(Schema schema) {
    return schema.add("minProperties", "1");
}

}  // namespace ghostsim::scenarios::format::schema
