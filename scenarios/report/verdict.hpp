#pragma once

#include <cstdint>
#include <string_view>

namespace ghostsim::report {

enum class Verdict : std::uint8_t { pass, fail, inconclusive };

constexpr std::string_view name_of(Verdict verdict) {
    if (verdict == Verdict::inconclusive) {
        return "inconclusive";
    }
    return verdict == Verdict::pass ? "pass" : "fail";
}

}  // namespace ghostsim::report
