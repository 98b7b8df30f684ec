#pragma once

#include <algorithm>
#include <string>

#include <nlohmann/json.hpp>
#include <pugixml.hpp>

#include <ghostsim/tests/support/catch.hpp>
#include <ghostsim/tests/tools/sandbox.hpp>

namespace ghostsim::tests {

using Json = nlohmann::json;

/// The hero jumps from A to B.
inline Json crossing() {
    return Json::parse(R"({
      "name": "a jump",
      "config": {"ghostDistance": 50},
      "spaces": {"world": {"cells": {"A": [0, 0, 200, 200], "B": [200, 0, 400, 200]}}},
      "entities": {"hero": {"space": "world", "at": [20, 100],
                            "properties": {"hp": 100, "bag": ["axe", 2]}}},
      "steps": [{"move": {"entity": "hero", "to": [210, 90.5]}}, {"wait": "1s"}]
    })");
}

inline Json crossing_with(const char* patch) {
    Json scenario = crossing();
    scenario.merge_patch(Json::parse(patch));
    return scenario;
}

/// A folder with a good scenario and three bad ones.
struct Scenarios : Sandbox {
    Scenarios() {
        write("good.json", crossing().dump());
        write("broken.json", crossing_with(R"({"mutants": ["MUT-19"]})").dump());
        write("untrue.json",
              crossing_with(R"({"steps": [{"assert": {"real": {"hero": "B"}}}]})").dump());
        write("typo.json", crossing_with(R"({"sead": 1})").dump());
    }

    /// The output of a command that must end with that status.
    [[nodiscard]] std::string output_of(const std::string& command, int status = 0) const {
        const Finished finished = shell(command);
        INFO(command << '\n' << finished.out << finished.err);
        REQUIRE(finished.status == status);
        return finished.out;
    }

    [[nodiscard]] Json json_of(const std::string& command, int status = 0) const {
        const std::string output = output_of(command + " --json", status);
        REQUIRE(std::ranges::count(output, '\n') == 1);
        return Json::parse(output);
    }

    [[nodiscard]] std::string in_xml(const std::string& file, const char* xpath) const {
        pugi::xml_document document;
        REQUIRE(document.load_string(read(file).c_str()));
        return pugi::xpath_query(xpath).evaluate_string(document);
    }
};

}  // namespace ghostsim::tests
