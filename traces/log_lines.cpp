#include <algorithm>
#include <cmath>
#include <string>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <ghostsim/traces/log_lines.hpp>

namespace ghostsim::traces {
namespace {

constexpr std::size_t line_megabytes_max = 16;
constexpr std::size_t usual_line_size = 4096;
/// Printing a value recurses, so its depth needs a bound.
constexpr std::size_t nesting_max = 200;

/// Fills a value from the parser's events. The parser's own tree keeps the last of two equal keys.
class LineBuilder {
public:
    using Value = nlohmann::json;

    LineBuilder(Value& root, std::size_t line_size) : slot_(&root), line_size_(line_size) {}

    bool null() { return put(nullptr); }
    bool boolean(bool value) { return put(value); }
    bool number_integer(std::int64_t value) { return put(value); }
    bool number_unsigned(std::uint64_t value) { return put(value); }
    bool number_float(double value, const std::string& /*written*/) {
        const bool is_whole = value == std::trunc(value) && std::abs(value) < 0x1p63;
        return is_whole ? put(static_cast<std::int64_t>(value)) : put(value);
    }
    bool string(const std::string& value) { return put(value); }
    static bool binary(const Value::binary_t& /*value*/) { return false; }

    bool start_array(std::size_t /*size*/) { return open(Value::array()); }
    bool start_object(std::size_t /*size*/) { return open(Value::object()); }
    bool end_array() {
        open_.pop_back();
        return true;
    }
    bool end_object() { return end_array(); }

    bool key(const std::string& name) {
        const auto [member, is_new] = open_.back()->get_ref<Value::object_t&>().try_emplace(name);
        if (!is_new) {
            throw InputError(fmt::format("duplicate key {:.200}", Value(name).dump()));
        }
        slot_ = &member->second;
        return true;
    }

    [[nodiscard]] bool parse_error(std::size_t column, const std::string& /*token*/,
                                   const Value::exception& error) const {
        if (dynamic_cast<const Value::out_of_range*>(&error) != nullptr) {
            throw InputError("a number is too large");
        }
        if (column > line_size_) {
            throw UnfinishedLine();
        }
        const bool is_encoding = std::string_view(error.what()).find("UTF-8") != std::string::npos;
        throw InputError(
            fmt::format("not valid {} at column {}", is_encoding ? "UTF-8" : "JSON", column));
    }

private:
    bool put(Value value) {
        if (!open_.empty() && open_.back()->is_array()) {
            slot_ = &open_.back()->emplace_back();
        }
        *slot_ = std::move(value);
        return true;
    }

    bool open(Value container) {
        if (open_.size() > nesting_max) {
            throw InputError(fmt::format("values nest more than {} deep", nesting_max));
        }
        put(std::move(container));
        open_.push_back(slot_);
        return true;
    }

    Value* slot_;
    std::size_t line_size_;
    std::vector<Value*> open_;
};

}  // namespace

LogLines::LogLines(std::istream& in) : in_(&in), buffer_(usual_line_size) {}

std::optional<std::string_view> LogLines::next() {
    constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
    while (std::optional<std::string_view> line = read_any()) {
        if (line->starts_with(byte_order_mark)) {
            line->remove_prefix(byte_order_mark.size());
        }
        // After a power cut a file may end in zeros.
        if (in_->eof()) {
            line = line->substr(0, line->find_last_not_of('\0') + 1);
        }
        if (const std::string_view rest = without_leading_comments(*line); !rest.empty()) {
            return rest;
        }
    }
    if (is_in_comment_) {
        throw InputError("the file ends inside a /* comment");
    }
    return std::nullopt;
}

std::optional<std::string_view> LogLines::read_any() {
    ++number_;
    for (std::size_t size = 0;; in_->clear()) {
        in_->getline(buffer_.data() + size, static_cast<std::streamsize>(buffer_.size() - size));
        size += in_->gcount();
        if (in_->good()) {
            return std::string_view(buffer_.data(), size - 1);
        }
        const bool is_buffer_full = !in_->eof() && size + 1 == buffer_.size();
        if (!is_buffer_full) {
            return size == 0 ? std::nullopt : std::optional(std::string_view(buffer_.data(), size));
        }
        if (buffer_.size() >= line_megabytes_max << 20U) {
            throw InputError(fmt::format("the line is longer than {} MB", line_megabytes_max));
        }
        buffer_.resize(2 * buffer_.size());
    }
}

/// Empty if nothing else is there. Blanks before a value stay, so that columns are right.
std::string_view LogLines::without_leading_comments(std::string_view line) {
    for (;;) {
        if (is_in_comment_) {
            const std::size_t end = line.find("*/");
            if (end == std::string_view::npos) {
                return {};
            }
            line.remove_prefix(end + 2);
        }
        const std::string_view text =
            line.substr(std::min(line.find_first_not_of(" \t\r"), line.size()));
        is_in_comment_ = text.starts_with("/*");
        if (!is_in_comment_) {
            return text.empty() || text.starts_with("//") || text.starts_with('#') ? "" : line;
        }
        line = text.substr(2);
    }
}

nlohmann::json parse_log_line(std::string_view line) {
    if (line.starts_with("\x1F\x8B")) {
        throw InputError("the file is compressed; pipe it through zcat");
    }
    if (line.starts_with("\xFF\xFE") || line.find('\0') != std::string_view::npos) {
        throw InputError("the line has zero bytes, as UTF-16 has; save the file as UTF-8");
    }
    nlohmann::json json;
    LineBuilder builder(json, line.size());
    nlohmann::json::sax_parse(line, &builder, nlohmann::json::input_format_t::json,
                              /*strict=*/true, /*ignore_comments=*/true);
    if (!json.is_object()) {
        throw InputError(fmt::format("expected a JSON object, found {}", json.type_name()));
    }
    return json;
}

}  // namespace ghostsim::traces
