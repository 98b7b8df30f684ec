#pragma once

#include <string>
#include <string_view>

#include <ghostsim/scenarios/format/json.hpp>

// Compact JSON text, with keys in the order in which they are added.

namespace ghostsim::scenarios::format {

class ObjectText {
public:
    /// `value` is JSON text.
    ObjectText& add(std::string_view key, std::string_view value) {
        body_.append(body_.empty() ? "" : ",").append(in_quotes(key)).append(":").append(value);
        return *this;
    }
    ObjectText& add_if(bool is_wanted, std::string_view key, std::string_view value) {
        return is_wanted ? add(key, value) : *this;
    }
    ObjectText& add_unless_empty(std::string_view key, const ObjectText& value) {
        return add_if(!value.empty(), key, value.str());
    }

    [[nodiscard]] bool empty() const { return body_.empty(); }
    [[nodiscard]] std::string str() const { return "{" + body_ + "}"; }

private:
    std::string body_;
};

template <class Range, class Write>
std::string list_text(const Range& items, const Write& write) {
    std::string body;
    for (const auto& item : items) {
        body.append(body.empty() ? "" : ",").append(write(item));
    }
    return "[" + body + "]";
}

/// A list of one is written as its item.
template <class Range, class Write>
std::string one_or_many_text(const Range& items, const Write& write) {
    return items.size() == 1 ? write(items.front()) : list_text(items, write);
}

}  // namespace ghostsim::scenarios::format
