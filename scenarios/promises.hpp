#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <ghostsim/model/protocol.hpp>

namespace ghostsim::scenarios {

/// How much of one property a protocol promises.
struct Promise {
    enum class Kind : std::uint8_t { whole, part, none, none_under_crash, not_applicable };

    Kind kind = Kind::whole;
    /// Empty for the whole.
    std::string why;

    [[nodiscard]] bool is_made() const { return kind == Kind::whole || kind == Kind::part; }
};

std::string_view name_of(Promise::Kind kind);

Promise promise_of(const Protocol& protocol, std::string_view property, bool has_crash = false);

/// Those that it promises wholly or in part.
std::vector<std::string_view> promised_properties(const Protocol& protocol);

/// Why the protocol does not promise what lapsed.
std::string_view excuse_for(const Violation& lapse, const Protocol& protocol);

}  // namespace ghostsim::scenarios
