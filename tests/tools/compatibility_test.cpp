#include <filesystem>
#include <sstream>
#include <string>

#include <fmt/format.h>

#include <ghostsim/scenarios/scenario_file.hpp>
#include <ghostsim/tests/support/catch.hpp>
#include <ghostsim/tests/tools/scenarios.hpp>
#include <ghostsim/traces/trace.hpp>

// The promises of docs/compatibility.md. If one of these fails, mend the program, not the file.

namespace ghostsim::tests {
namespace {

struct FormatOne : Scenarios {
    FormatOne() { std::filesystem::copy(GHOSTSIM_SOURCE_DIR "/tests/formats/1", folder()); }
};

/// Whether `later` has all that `saved` has. It may have more keys.
bool keeps_all_of(const Json& saved, const Json& later) {
    if (saved.is_primitive() || saved.type() != later.type()) {
        return saved == later;
    }
    if (saved.is_array()) {
        return std::ranges::equal(saved, later, keeps_all_of);
    }
    return std::ranges::all_of(saved.get_ref<const Json::object_t&>(), [&](const auto& member) {
        return later.contains(member.first) && keeps_all_of(member.second, later[member.first]);
    });
}

Json as_lines(const std::string& text) {
    Json lines = Json::array();
    std::istringstream in(text);
    for (std::string line; std::getline(in, line);) {
        lines.push_back(Json::parse(line));
    }
    return lines;
}

TEST_CASE_METHOD(FormatOne, "a scenario of format 1 opens whole, and runs", "[compatibility]") {
    CHECK(json_of("ghostsim run scenario.json").at("entities").at("hero").at("real") == "B");
    const Json saved = Json::parse(read("every_key.json"));
    Json again =
        Json::parse(format_scenario(scenarios::load_scenario(folder() / "every_key.json")));
    CHECK(keeps_all_of(saved, again));
    again["steps"][3]["move"].erase("to");
    CHECK_FALSE(keeps_all_of(saved, again));
}

TEST_CASE_METHOD(FormatOne, "a trace of format 1 opens whole", "[compatibility]") {
    std::ostringstream again;
    write_trace(traces::read_trace(folder() / "trace.jsonl"), again);
    CHECK(keeps_all_of(as_lines(read("trace.jsonl")), as_lines(again.str())));

    const Json violation = json_of("ghostsim check trace.jsonl", 1).at("violations").at(0);
    CHECK(violation.at("property") == "single-real");
    CHECK(violation.at("t") == 4'700'000);
    CHECK(contains(output_of("ghostsim render trace.jsonl -o trace.txt"), "violates single-real"));
}

TEST_CASE_METHOD(FormatOne, "no released flag or name is gone", "[compatibility]") {
    const Json released = Json::parse(read("names.json"));
    REQUIRE(released.size() > 20);
    for (const auto& listing : released.items()) {
        std::string output = output_of("ghostsim " + listing.key());
        std::ranges::replace_if(
            output, [](char letter) { return contains(",\n", {&letter, 1}); }, ' ');
        for (const Json& name : listing.value()) {
            CAPTURE(listing.key(), name);
            CHECK(contains(output, fmt::format(" {} ", name.get<std::string>())));
        }
    }
}

}  // namespace
}  // namespace ghostsim::tests
