#include <algorithm>
#include <charconv>
#include <cmath>
#include <sstream>
#include <tuple>
#include <utility>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <ghostsim/model/input_error.hpp>
#include <ghostsim/scenarios/format/json.hpp>
#include <ghostsim/scenarios/format/limits.hpp>

namespace ghostsim::scenarios::format {
namespace {

using Kind = Json::Kind;

/// One spelling for 1, 1.0 and 1e0.
std::string canonical_number(double value, std::string_view written) {
    if (value == 0) {
        return "0";
    }
    // Going by the digits keeps a 64-bit seed exact, which a double would round.
    const std::size_t point = written.find_first_not_of("-0123456789");
    if (written.find_first_not_of(".0", point) == std::string_view::npos) {
        return std::string(written.substr(0, point));
    }
    return value == std::trunc(value) && std::abs(value) < 0x1p64 ? fmt::format("{:.0f}", value)
                                                                  : fmt::format("{}", value);
}

/// The parser's message without its id, its place and the token, which may be huge or not text.
std::string cause_of(const nlohmann::json::exception& error, const std::string& token) {
    std::string cause = error.what();
    const std::string echo = "; last read: '" + token + "'";
    if (const std::size_t at = cause.find(echo); at != std::string::npos) {
        cause.erase(at, echo.size());
    }
    const std::size_t start = cause.find("syntax error");
    return start == std::string::npos ? "the number is too large" : cause.substr(start);
}

std::string_view advice_on_commas(std::string_view cause) {
    const auto says = [&](std::string_view words) {
        return cause.find(words) != std::string_view::npos;
    };
    if (says("unexpected '}'; expected string") || says("unexpected ']'; expected '['")) {
        return "; is there a comma too many before it?";
    }
    const bool is_value = says("unexpected '{'") || says("unexpected string");
    return is_value && (says("; expected '}'") || says("; expected ']'"))
               ? "; is a comma missing before it?"
               : "";
}

/// Takes the first key off a path. A key of `parent` may itself hold dots.
std::string_view take_key(std::string_view& path, const Json& parent) {
    const bool is_bracketed =
        parent.is(Kind::list) && path.starts_with('[') && path.find(']') != std::string_view::npos;
    std::size_t size =
        is_bracketed ? path.find(']') + 1 : std::min(path.find_first_of(".["), path.size());
    for (const Json* member : parent.children) {
        const std::size_t end = member->key.size();
        if (end > size && path.starts_with(member->key) &&
            (end == path.size() || path[end] == '.' || path[end] == '[')) {
            size = end;
        }
    }
    const std::string_view key = is_bracketed ? path.substr(1, size - 2) : path.substr(0, size);
    path.remove_prefix(size);
    if (path.size() > 1 && path.starts_with('.')) {
        path.remove_prefix(1);
    }
    return key;
}

}  // namespace

/// Fills a value from the parser's events. The parser's own tree has no line numbers, and keeps
/// only the last of two equal keys.
class Document::Builder {
public:
    Builder(Document& document, Json& target, std::string_view text)
        : document_(&document), target_(&target), text_(text), stream_(std::string(text)) {}

    void parse() {
        nlohmann::json::sax_parse(stream_, this, nlohmann::json::input_format_t::json,
                                  /*strict=*/true, /*ignore_comments=*/true);
    }

    bool null() { return scalar(Kind::null, "null"); }
    bool boolean(bool value) { return scalar(Kind::flag, value ? "true" : "false"); }
    bool number_integer(std::int64_t value) {
        return scalar(Kind::number, std::to_string(value), static_cast<double>(value));
    }
    bool number_unsigned(std::uint64_t value) {
        return scalar(Kind::number, std::to_string(value), static_cast<double>(value));
    }
    bool number_float(double value, const std::string& written) {
        return scalar(Kind::number, canonical_number(value, written), value);
    }
    bool string(std::string& value) { return scalar(Kind::text, std::move(value)); }
    static bool binary(const nlohmann::json::binary_t& /*value*/) { return false; }

    bool start_array(std::size_t /*size*/) { return open(Kind::list); }
    bool end_array() {
        open_.pop_back();
        return true;
    }

    bool start_object(std::size_t /*size*/) { return open(Kind::object); }
    bool key(std::string& name) {
        add_child().key = std::move(name);
        return true;
    }
    bool end_object() {
        std::vector<Json*>& members = open_.back()->children;
        std::ranges::sort(members, {},
                          [](const Json* member) { return std::tie(member->key, member->line); });
        if (const auto twin = std::ranges::adjacent_find(members, {}, &Json::key);
            twin != members.end()) {
            twin[1]->fail(fmt::format("duplicate key {}, first given on line {}",
                                      excerpt(twin[0]->key), twin[0]->line));
        }
        open_.pop_back();
        return true;
    }

    bool parse_error(std::size_t /*position*/, const std::string& token,
                     const nlohmann::json::exception& error) {
        const std::string cause = cause_of(error, token);
        if (text_.empty() ||
            (target_->line == 0 && cause.find("unexpected end of input") != std::string::npos)) {
            throw InputError(fmt::format("{}: the file is empty", target_->origin->name));
        }
        const std::uint32_t line = current_line();
        const std::size_t column = counted_ - (text_.substr(0, counted_).rfind('\n') + 1) + 1;
        throw InputError(fmt::format("{}:{}:{}: {}{}", target_->origin->name, line, column, cause,
                                     advice_on_commas(cause)));
    }

private:
    /// The line of the last character but one: after a number, the parser has read one too many.
    std::uint32_t current_line() {
        const auto read =
            static_cast<std::size_t>(stream_.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in));
        for (; counted_ + 1 < std::min(read, text_.size()); ++counted_) {
            line_ += text_[counted_] == '\n' ? 1 : 0;
        }
        return line_;
    }

    Json& add_child() {
        Json& child = document_->add_value(open_.back(), *target_->origin);
        child.line = current_line();
        open_.back()->children.push_back(&child);
        return child;
    }

    Json& next_value() {
        if (open_.empty()) {
            target_->line = current_line();
            return *target_;
        }
        return open_.back()->is(Kind::object) ? *open_.back()->children.back() : add_child();
    }

    bool scalar(Kind kind, std::string spelling, double number = 0) {
        Json& json = next_value();
        json.kind = kind;
        json.scalar = std::move(spelling);
        json.number = number;
        return true;
    }

    bool open(Kind kind) {
        Json& json = next_value();
        json.kind = kind;
        open_.push_back(&json);
        return true;
    }

    Document* document_;
    Json* target_;
    std::string_view text_;
    std::istringstream stream_;
    std::vector<Json*> open_;
    std::size_t counted_ = 0;
    std::uint32_t line_ = 1;
};

Document::Document(std::string_view text, std::string_view source, std::string_view kind) {
    // The parser would take a zero byte for the end, and ignore the rest.
    if (text.find('\0') != std::string_view::npos) {
        throw InputError(
            fmt::format("{}: the file has zero bytes in it; save it as UTF-8", source));
    }
    Builder(*this, add_value(nullptr, add_origin(std::string(source))), text).parse();
    if (!root().is(Kind::object)) {
        root().fail_type(fmt::format("{}, which is an object", kind));
    }
}

void Document::set(std::string_view path, std::string_view value, std::string flag) {
    const Origin& origin = add_origin(std::move(flag));
    Json* target = &values_.front();
    do {
        target = &child_at(*target, take_key(path, *target), origin);
    } while (!path.empty());

    target->origin = &origin;
    target->children.clear();
    if (nlohmann::json::accept(value)) {
        Builder(*this, *target, value).parse();
    } else {
        target->kind = Kind::text;
        target->scalar = value;
    }
}

const Json& Document::loose_text(std::string_view text, std::string flag) {
    Json& json = add_value(nullptr, add_origin(std::move(flag)));
    json.kind = Kind::text;
    json.scalar = text;
    return json;
}

const Origin& Document::add_origin(std::string name) {
    origins_.push_back({.name = std::move(name), .rank = origins_.size()});
    return origins_.back();
}

Json& Document::add_value(const Json* parent, const Origin& origin) {
    if (parent != nullptr && parent->depth >= depth_max) {
        parent->fail(fmt::format("nested more than {} deep", depth_max));
    }
    if (values_.size() >= values_max) {
        throw InputError(fmt::format("{}: more than {} values", origin.name, values_max));
    }
    values_.push_back(
        {.parent = parent, .origin = &origin, .depth = parent == nullptr ? 0 : parent->depth + 1});
    return values_.back();
}

Json& Document::child_at(Json& parent, std::string_view key, const Origin& origin) {
    const auto refuse = [&](std::string_view cause) {
        parent.origin = &origin;
        parent.fail(cause);
    };
    if (key.empty()) {
        refuse("the path has an empty key");
    }
    if (parent.is(Kind::list)) {
        std::size_t index = 0;
        const auto [end, error] = std::from_chars(key.data(), key.data() + key.size(), index);
        if (error != std::errc{} || end != key.data() + key.size() ||
            index >= parent.children.size()) {
            refuse(fmt::format("this list of {} has no item {}; the first is 0",
                               parent.children.size(), excerpt(key)));
        }
        return *parent.children[index];
    }
    if (!parent.is(Kind::object)) {
        refuse(fmt::format("this is a single value, so it has no key {}", excerpt(key)));
    }
    const auto place = std::ranges::lower_bound(parent.children, key, {}, &Json::key);
    if (place != parent.children.end() && (*place)->key == key) {
        return **place;
    }
    Json& child = add_value(&parent, origin);
    child.kind = Kind::object;
    child.key = key;
    parent.children.insert(place, &child);
    return child;
}

std::string in_quotes(std::string_view text) {
    return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace ghostsim::scenarios::format
