#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include <ghostsim/model/violation.hpp>

namespace ghostsim::check {

/// A violation that the logs prove, or one that they leave open.
struct Finding {
    /// Its `entity` is not set, since ids do not last.
    Violation violation;
    std::optional<std::string> entity;
    /// Of the fact at which it came to light, such as "a.jsonl:12".
    std::string place;
    /// That fact's position in the likeliest order.
    std::uint64_t position = 0;
    bool is_at_rest = false;
    /// The protocol does not promise it.
    bool is_lapse = false;
    /// Unless it is proven: why not, and what to log.
    std::string doubt;
};

}  // namespace ghostsim::check
