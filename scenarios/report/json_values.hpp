#pragma once

#include <cstdint>
#include <string>

#include <nlohmann/json.hpp>

// For the sources of this folder only: nlohmann/json is slow to compile.

namespace ghostsim::report {

using Json = nlohmann::ordered_json;

/// `amount / unit`, as an integer where it is whole.
inline Json scaled(std::int64_t amount, std::int64_t unit) {
    if (amount % unit == 0) {
        return amount / unit;
    }
    return static_cast<double>(amount) / static_cast<double>(unit);
}

/// A file's name need not be UTF-8, but JSON must be.
inline std::string json_line(const Json& value) {
    return value.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace ghostsim::report
