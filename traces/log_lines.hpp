#pragma once

#include <cstdint>
#include <istream>
#include <optional>
#include <string_view>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include <ghostsim/model/input_error.hpp>

// JSON Lines as people save them. Nothing here knows what a line means.

namespace ghostsim::traces {

class LogLines {
public:
    explicit LogLines(std::istream& in);

    /// The next line that is neither blank nor a comment; good until the next call. Throws
    /// InputError if it is too long.
    std::optional<std::string_view> next();
    /// Of the line that `next` last began, from 1.
    [[nodiscard]] std::uint64_t number() const { return number_; }

private:
    std::optional<std::string_view> read_any();
    std::string_view without_leading_comments(std::string_view line);

    std::istream* in_;
    std::vector<char> buffer_;
    std::uint64_t number_ = 0;
    bool is_in_comment_ = false;
};

struct UnfinishedLine : InputError {
    UnfinishedLine() : InputError("the line ends in the middle of a JSON value") {}
};

/// 1.0 becomes 1, wherever it stands. Throws InputError.
nlohmann::json parse_log_line(std::string_view line);

}  // namespace ghostsim::traces
