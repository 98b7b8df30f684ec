// Traces and scenarios that several tests share.

import {scenario} from "./program.js";

export const crossing = scenario("library/basics/border_crossing");
export const overtaking = scenario("library/basics/set_real_overtakes");
export const lostBounce = scenario("library/basics/stock_bounce_loses_entity");

export const nineCells = {
    seed: 3,
    config: {ghostDistance: 40},
    network: {latency: ["5ms", "40ms"], drop: 0.02},
    spaces: {world: {grid: [3, 3], size: [600, 600]}},
    entities: {hero: {at: [120, 120], client: true}},
    crowd: {count: 24, speed: 12},
    steps: [{move: {entity: "hero", to: [480, 440], speed: 40}}, {wait: "4s"}],
};

export const hostileNames = [
    'say "hi" it\'s',
    "back\\slash\\N",
    "</script><b>",
    "<!--<script>",
    "a#b;c&amp;d",
    "two\nlines",
    "英雄",
    "end",
    "{{data}} $& `x`",
    "<img src=x>",
    "%%{init}%%",
    "a:b->>c",
];

/** As ghostsim shows a name. */
export function printed(name) {
    return name.replaceAll("\n", "\\n");
}

/** An offload and a violation, in which the name is a node's, an entity's and all else. */
export function storyNamed(name) {
    const [node, entity, space, message] = [name, name, name, name];
    return [
        {t: 0, node, event: "cell.add", space},
        {t: 0, node, event: "cell.area", space, rect: [0, 0, 100, 100], range: 10},
        {t: 0, node: "B", event: "cell.area", space, rect: [100, 0, 200, 100], range: 10},
        {t: 1000, node, event: "real.gain", entity, cause: "create", space, at: [50, 20]},
        {t: 2000, node, event: "send", entity, message, to: "B", id: 1},
        {t: 3000, node: "B", event: "receive", entity, message, from: node, id: 1},
        {t: 3000, node: "B", event: "real.gain", entity, cause: "offload", from: node},
        {t: 3000, node: "B", event: "violation", entity, property: "single-real", message},
    ];
}

/** Twenty entities go round four nodes. Each round of one entity is five facts. */
export function relay(rounds) {
    const nodes = ["A", "B", "C", "D"];
    return Array.from({length: rounds}, (_, round) => {
        const lap = Math.floor(round / 20);
        const [from, to] = [nodes[lap % 4], nodes[(lap + 1) % 4]];
        const entity = `walker${round % 20}`;
        const [t, id, message, cause] = [round * 1000, round + 1, "onload", "offload"];
        return [
            {t, node: from, event: "update", entity, version: lap, at: [lap % 100, round % 20]},
            {t, node: from, event: "send", entity, message, to, id},
            {t, node: from, event: "real.lose", entity, cause, to},
            {t: t + 500, node: to, event: "receive", entity, message, from, id},
            {t: t + 500, node: to, event: "real.gain", entity, cause, from, version: lap},
        ];
    }).flat();
}
