// What the page is handed, without a browser.

import assert from "node:assert/strict";
import {existsSync, readFileSync} from "node:fs";
import {test} from "node:test";

import {Intervals} from "../../traces/page/script/intervals.js";
import {World} from "../../traces/page/script/world.js";
import {dataOf, freshFile, ghostsim, render, scenariosIn, traceFile} from "./program.js";
import {lostBounce, overtaking} from "./stories.js";

const sentencesOf = ({steps, texts}) => Array.from(steps.sentence, (text) => texts[text]);

test("at the end of a run, the page has the copies that the model has", () => {
    const folders = ["cluster", "crashes", "offload", "teleport", "vehicles"];
    let compared = 0;
    for (const file of folders.flatMap((folder) => scenariosIn(`library/${folder}`))) {
        const trace = freshFile("jsonl");
        const result = JSON.parse(ghostsim("run", file, "--json", "--trace", trace).stdout);
        if (result.violations.length > 0) {
            continue;
        }
        const data = dataOf(render(trace, "html"));
        const world = new World(data);
        const last = data.steps.t.length - 1;
        data.entities.forEach((name, entity) => {
            const spans = world.spansAt(last).filter((span) => span.entity === entity);
            const hostsOf = (kind) =>
                spans
                    .filter((span) => span.kind === kind)
                    .map(({node}) => data.nodes[node])
                    .sort();
            const {real, ghosts, at} = result.entities[name];
            assert.deepEqual(
                [hostsOf("real"), hostsOf("ghost")],
                [real ? [real] : [], ghosts],
                file,
            );
            if (real) {
                const [{x, z}] = world.path(entity, last, 1);
                assert.deepEqual([x / 1000, z / 1000], at, file);
                compared++;
            }
        });
    }
    assert.ok(compared > 100, `${compared} reals`);
});

test("large and falling numbers come through exactly", () => {
    const times = [-5, 0, 15, 16, 1.7e15, 1.7e15 + 1];
    const {steps, places} = dataOf(
        render(
            traceFile(
                times.map((t, index) => ({
                    t,
                    node: "A",
                    event: "update",
                    entity: "hero",
                    at: [(-1) ** index * 1e9, -index],
                })),
            ),
            "html",
        ),
    );
    assert.deepEqual([...steps.t], times);
    assert.deepEqual([...places.x], [1e12, -1e12, 1e12, -1e12, 1e12, -1e12]);
});

test("filters leave facts out, but not what those did", () => {
    const data = dataOf(render(overtaking, "html", "--from", "340ms", "--node", "C"));
    assert.ok(data.steps.t.every((t) => t >= 340e3));
    assert.deepEqual(
        sentencesOf(data).filter((sentence) => /^[AB] /.test(sentence)),
        [],
    );
    assert.match(data.caption, /From 0.340 s.*Nodes: only C/);
    const reals = new World(data).spansAt(0).filter(({kind}) => kind === "real");
    assert.deepEqual(
        reals.map(({node}) => data.nodes[node]),
        ["B"],
    );

    const traffic = sentencesOf(dataOf(render(overtaking, "html", "--message", "onload"))).filter(
        (sentence) => / (sends|receives) /.test(sentence),
    );
    assert.deepEqual(traffic, [
        "A sends onload for hero to B",
        "B receives onload for hero from A",
    ]);

    const portal = dataOf(render(lostBounce, "html", "--entity", "portal"));
    assert.equal(portal.entities[portal.opening.entity], "portal");
    assert.deepEqual([portal.violations, portal.opening.show], [[], "all"]);
    assert.match(portal.caption, /hides 2 violations/);
    assert.equal(dataOf(render(lostBounce, "html", "--all")).opening.show, "all");
});

test("what cannot be a page is refused, and leaves no file", () => {
    for (const [complaint, ...words] of [
        [/no facts/, traceFile([])],
        [/no node "Z"/, overtaking, "--node", "Z"],
        [/no message "unload"/, overtaking, "--message", "unload"],
        [/states view cannot be a \.html/, overtaking, "--view", "states"],
    ]) {
        const output = freshFile("html");
        const {status, stderr} = ghostsim("render", ...words, "-o", output);
        assert.match(stderr, complaint);
        assert.deepEqual([status, existsSync(output)], [2, false]);
    }
});

test("a run gives the same bytes each time", () => {
    assert.ok(
        readFileSync(render(lostBounce, "html")).equals(readFileSync(render(lostBounce, "html"))),
    );
});

test("intervals are found as a plain search finds them", () => {
    for (const length of [0, 1, 2, 7, 8, 100]) {
        const begins = Array.from({length}, (_, index) => Math.floor(index / 2));
        const ends = begins.map((begin, index) => begin + 1 + ((index * index) % 13));
        const intervals = new Intervals(begins, ends);
        for (let first = -1; first < 70; first++) {
            const last = first + (first & 3);
            assert.deepEqual(
                intervals.overlapping(first, last),
                [...begins.keys()].filter((index) => begins[index] <= last && ends[index] > first),
            );
        }
    }
});
