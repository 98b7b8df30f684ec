#include <fmt/format.h>

#include <ghostsim/model/lists.hpp>
#include <ghostsim/scenarios/format/json.hpp>
#include <ghostsim/scenarios/starter.hpp>

namespace ghostsim::scenarios {
namespace {

/// The parts of the starter that depend on how the protocol moves an entity.
struct Journey {
    std::string_view name;
    std::string_view world;
    std::string_view step;
};

constexpr Journey border_crossing{
    .name = "hero crosses a border",
    .world = R"(// CellApps A and B each have a rectangle [x0, z0, x1, z1], in metres.
  "spaces": {
    "world": {"cells": {"A": [0, 0, 200, 200], "B": [200, 0, 400, 200]}}
  },
  // These exist, and the world is at rest, before the first step.
  "entities": {
    "hero": {"at": [180, 100], "client": true, "properties": {"hp": 100}}
  },)",
    .step = R"(// Walk over the border at x = 200, at 10 m/s.
    {"move": {"entity": "hero", "to": [240, 100], "speed": 10}},)"};

constexpr Journey teleportation{
    .name = "hero teleports to another CellApp",
    .world = R"(// CellApps A and B each have a space: a rectangle [x0, z0, x1, z1], in metres.
  "spaces": {
    "town": {"cells": {"A": [0, 0, 200, 200]}},
    "cave": {"cells": {"B": [0, 0, 200, 200]}}
  },
  // These exist, and the world is at rest, before the first step.
  "entities": {
    "hero": {"space": "town", "at": [180, 100], "client": true, "properties": {"hp": 100}},
    "troll": {"space": "cave", "at": [50, 50]}
  },)",
    .step = R"(// Go to where troll is.
    {"teleport": {"entity": "hero", "near": "troll"}},)"};

constexpr std::string_view starter_text = R"({{
  // `run` replays this file, `render` draws it, and `shrink` makes it small once it fails.
  // `sweep` tries it with other values, and `fuzz` keeps only its config and geometry.
  "name": "{name}",
  "protocol": {protocol},
  // For a race from production, write "stock": the design as it was shipped, defects included.
  "profile": "repaired",
  // It decides the network's luck.
  "seed": 1,

  // The engine's options; see `list options`. `--set config.NAME=VALUE` overrides one, and
  // `--config` reads them from the engine's own XML.
  "config": {{}},
  // Durations have a unit. "drop", "duplicate" and "reorder" are probabilities.
  "network": {{"latency": ["1ms", "30ms"], "drop": 0.05}},

  {world}

  // These run in order; see `list steps`. Time passes only in "wait", "until" and "settle".
  "steps": [
    {step}
    // Run until a fact matches this pattern; see `list events`.
    {{"until": {{"event": "real.lose", "entity": "hero", "node": "A"}}}},

    // The move is under way, so this is the place for a race. Try one of these:
    // {{"call": {{"entity": "hero", "name": "heal", "from": "base"}}}},
    // {{"crash": "B"}},
    {{"hold": {{"from": "A", "to": "B"}}}},
    {{"wait": "200ms"}},
    {{"release": {{"from": "A", "to": "B"}}}},

    {{"settle": true}},
    // Every property is checked anyway. An assert adds what you expect of this story.
    {{"assert": {{"real": {{"hero": "B"}}}}}}
  ]

  // To keep a bug as a test, add a comma above and name the property that it breaks:
  // "expect": {{"violation": "single-real"}}
}}
)";

}  // namespace

std::string starter_scenario(const Protocol& protocol) {
    const auto has = [&](std::string_view step) { return contains(protocol.steps, step); };
    const Journey& journey = has("teleport") && !has("offload") ? teleportation : border_crossing;
    return fmt::format(starter_text, fmt::arg("name", journey.name),
                       fmt::arg("protocol", format::in_quotes(protocol.name)),
                       fmt::arg("world", journey.world), fmt::arg("step", journey.step));
}

std::string with_schema(std::string scenario, std::string_view schema_file) {
    return scenario.insert(scenario.find('{') + 1,
                           fmt::format("\n  \"$schema\": {},", format::in_quotes(schema_file)));
}

}  // namespace ghostsim::scenarios
