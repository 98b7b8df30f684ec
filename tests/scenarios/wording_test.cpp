#include <string>

#include <ghostsim/scenarios/report/summary.hpp>
#include <ghostsim/scenarios/report/wording.hpp>
#include <ghostsim/tests/support/catch.hpp>

namespace ghostsim::report {
namespace {

TEST_CASE("a suggested command names the same file when it is pasted") {
    const auto pasted = [](std::string_view file) {
        return line("{}", replay_command_line("ghostsim", file));
    };
    CHECK(pasted("out/a.json") == "ghostsim run out/a.json\n");
    CHECK(pasted("it's $(x) 英雄") == "ghostsim run 'it'\\''s $(x) 英雄'\n");
    CHECK(pasted("-x/a.json") == "ghostsim run ./-x/a.json\n");
    CHECK(pasted("a\nb\\n'\t") == "ghostsim run $'a\\nb\\\\n\\'\\x09'\n");
}

TEST_CASE("a name that begins a message opens no list in a summary") {
    const auto summary_with = [](const std::string& message) {
        return markdown_of({.findings = {{.violation = {.message = message}}}}, "ghostsim");
    };
    CHECK(tests::contains(summary_with("- is lost"), "> &#45; is lost\n"));
    CHECK(tests::contains(summary_with("1. is lost"), "> &#49;. is lost\n"));
}

}  // namespace
}  // namespace ghostsim::report
