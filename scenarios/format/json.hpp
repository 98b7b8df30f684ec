#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace ghostsim::scenarios::format {

/// The file, or one flag.
struct Origin {
    std::string name;
    /// 0 for the file. A higher rank overrides a lower one.
    std::size_t rank = 0;
};

/// A JSON value that knows where it was written, so that any complaint about it has a place.
struct Json {
    enum class Kind : std::uint8_t { null, flag, number, text, list, object };

    Kind kind = Kind::null;
    /// A text's content, or the canonical spelling of another scalar.
    std::string scalar;
    double number = 0;
    /// An object's members are sorted by key, so the file's order cannot matter.
    std::vector<Json*> children;

    const Json* parent = nullptr;
    /// Its key, if the parent is an object.
    std::string key;
    const Origin* origin = nullptr;
    std::uint32_t line = 0;
    std::uint32_t depth = 0;

    [[nodiscard]] bool is(Kind wanted) const { return kind == wanted; }
    [[nodiscard]] bool is_text(std::string_view text) const {
        return is(Kind::text) && scalar == text;
    }

    /// Such as "walk.json:12: steps[3].offload".
    [[nodiscard]] std::string place() const;
    /// Throws InputError with this value's place.
    [[noreturn]] void fail(std::string_view cause) const;
    /// Fails with "expected `wanted`, found ...".
    [[noreturn]] void fail_type(std::string_view wanted) const;

    /// What to blame when this value's parts do not fit together: the part that the last flag set,
    /// or else the value itself.
    [[nodiscard]] const Json& last_changed() const;

    // Each of these fails on the wrong kind of value.
    [[nodiscard]] const std::string& text() const;
    [[nodiscard]] std::span<const Json* const> items() const;
    [[nodiscard]] std::span<const Json* const> members() const;
    [[nodiscard]] const Json* find(std::string_view name) const;
    [[nodiscard]] const Json& at(std::string_view name) const;
    /// The members of the object under that key; none if the key is absent.
    [[nodiscard]] std::span<const Json* const> members_of(std::string_view name) const;

    /// A list's items, or else the value itself.
    [[nodiscard]] std::vector<const Json*> one_or_many() const;

    /// Equal for equal values, however they were written.
    [[nodiscard]] std::string compact() const;
};

/// A file's JSON, with the command line's changes.
class Document {
public:
    /// Throws InputError on bad syntax, a duplicate key, or an absurd size. `kind` is what the
    /// file should be, such as "a scenario".
    Document(std::string_view text, std::string_view source, std::string_view kind);
    Document(const Document&) = delete;
    Document& operator=(const Document&) = delete;

    [[nodiscard]] const Json& root() const { return values_.front(); }

    /// Puts `value`, which is JSON or else text, at a path such as "steps[2].wait".
    void set(std::string_view path, std::string_view value, std::string flag);

    /// A flag's text, which has no place in the file.
    const Json& loose_text(std::string_view text, std::string flag);

private:
    class Builder;

    const Origin& add_origin(std::string name);
    Json& add_value(const Json* parent, const Origin& origin);
    Json& child_at(Json& parent, std::string_view key, const Origin& origin);

    std::deque<Origin> origins_;
    std::deque<Json> values_;
};

/// As a JSON string.
std::string in_quotes(std::string_view text);

/// The same for a message, cut short if it is very long.
std::string excerpt(std::string_view text);

}  // namespace ghostsim::scenarios::format
