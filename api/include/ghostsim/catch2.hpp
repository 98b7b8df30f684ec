#pragma once

#include <string>
#include <utility>

#if __has_include(<catch2/catch_test_macros.hpp>)
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers.hpp>
#else
#include <catch2/catch.hpp>
#endif

#include <ghostsim/testing.hpp>

// For Catch2 2 and 3: CHECK_THAT(fuzz(registry, 1000), Passes()). A failure prints the account.

namespace ghostsim::api {

namespace detail {
#if __has_include(<catch2/catch_test_macros.hpp>)
using ResultMatcher = Catch::Matchers::MatcherBase<Result>;
#else
using ResultMatcher = Catch::MatcherBase<Result>;
#endif
}  // namespace detail

class Passes final : public detail::ResultMatcher {
public:
    bool match(const Result& result) const override { return result.passed; }
    std::string describe() const override { return "passes"; }
};

class Violates final : public detail::ResultMatcher {
public:
    explicit Violates(std::string property) : property_(std::move(property)) {}

    bool match(const Result& result) const override { return result.violates(property_); }
    std::string describe() const override { return "violates " + property_; }

private:
    std::string property_;
};

}  // namespace ghostsim::api
