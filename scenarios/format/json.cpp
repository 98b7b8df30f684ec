#include <algorithm>

#include <fmt/format.h>

#include <ghostsim/model/input_error.hpp>
#include <ghostsim/scenarios/format/json.hpp>
#include <ghostsim/scenarios/format/json_text.hpp>

namespace ghostsim::scenarios::format {
namespace {

constexpr std::size_t excerpt_size_max = 200;
constexpr std::size_t path_size_max = 400;

bool is_plain(std::string_view key) {
    return !key.empty() && key.size() <= excerpt_size_max &&
           std::ranges::none_of(key, [](unsigned char letter) {
               return letter <= ' ' || letter == '.' || letter == '[' || letter == '"';
           });
}

std::string path_of(const Json& json) {
    if (json.parent == nullptr) {
        return "";
    }
    const std::string above = path_of(*json.parent);
    if (above.size() > path_size_max) {
        return above.ends_with("...") ? above : above + "...";
    }
    if (json.parent->is(Json::Kind::list)) {
        const auto& items = json.parent->children;
        return fmt::format("{}[{}]", above, std::ranges::find(items, &json) - items.begin());
    }
    if (!is_plain(json.key)) {
        return fmt::format("{}[{}]", above, excerpt(json.key));
    }
    return above.empty() ? json.key : above + "." + json.key;
}

std::string describe(const Json& json) {
    switch (json.kind) {
        case Json::Kind::text:
            return "the text " + excerpt(json.scalar);
        case Json::Kind::list:
            return json.children.empty() ? "an empty list"
                                         : fmt::format("a list of {}", json.children.size());
        case Json::Kind::object:
            return json.children.empty() ? "an empty object" : "an object";
        default:
            return json.scalar;
    }
}

}  // namespace

std::string Json::place() const {
    std::string text = origin->name;
    if (origin->rank == 0) {
        text += fmt::format(":{}", line);
    }
    return parent == nullptr ? text : text + ": " + path_of(*this);
}

void Json::fail(std::string_view cause) const {
    throw InputError(fmt::format("{}: {}", place(), cause));
}

void Json::fail_type(std::string_view wanted) const {
    fail(fmt::format("expected {}, found {}", wanted, describe(*this)));
}

const Json& Json::last_changed() const {
    const Json* last = this;
    for (const Json* child : children) {
        if (const Json& part = child->last_changed(); part.origin->rank > last->origin->rank) {
            last = &part;
        }
    }
    return *last;
}

const std::string& Json::text() const {
    if (!is(Kind::text)) {
        fail_type("text in quotes");
    }
    return scalar;
}

std::span<const Json* const> Json::items() const {
    if (!is(Kind::list)) {
        fail_type("a list");
    }
    return children;
}

std::span<const Json* const> Json::members() const {
    if (!is(Kind::object)) {
        fail_type("an object");
    }
    return children;
}

const Json* Json::find(std::string_view name) const {
    const auto all = members();
    const auto found = std::ranges::lower_bound(all, name, {}, &Json::key);
    return found != all.end() && (*found)->key == name ? *found : nullptr;
}

const Json& Json::at(std::string_view name) const {
    const Json* member = find(name);
    if (member == nullptr) {
        fail("missing key " + in_quotes(name));
    }
    return *member;
}

std::span<const Json* const> Json::members_of(std::string_view name) const {
    const Json* member = find(name);
    return member == nullptr ? std::span<const Json* const>{} : member->members();
}

std::vector<const Json*> Json::one_or_many() const {
    if (is(Kind::list)) {
        return {children.begin(), children.end()};
    }
    return {this};
}

std::string Json::compact() const {
    if (is(Kind::list)) {
        return list_text(children, [](const Json* item) { return item->compact(); });
    }
    if (is(Kind::object)) {
        ObjectText object;
        for (const Json* member : children) {
            object.add(member->key, member->compact());
        }
        return object.str();
    }
    return is(Kind::text) ? in_quotes(scalar) : scalar;
}

std::string excerpt(std::string_view text) {
    return in_quotes(text.substr(0, excerpt_size_max)) +
           (text.size() > excerpt_size_max ? "..." : "");
}

}  // namespace ghostsim::scenarios::format
