// Mermaid itself reads and draws the .mmd files.

import assert from "node:assert/strict";
import {readFileSync} from "node:fs";
import {join} from "node:path";
import {test} from "node:test";

import {
    freshFile,
    ghostsim,
    render,
    root,
    scenarioFile,
    scenariosIn,
    traceFile,
} from "./program.js";
import {hostileNames, nineCells, printed, relay, storyNamed} from "./stories.js";
import {useTab} from "./tab.js";

const tab = useTab(async (page) => {
    await page.addScriptTag({path: join(root, "node_modules/mermaid/dist/mermaid.min.js")});
    await page.evaluate(() => self.mermaid.initialize({startOnLoad: false}));
});
const views = ["sequence", "states"];

const source = (input, ...flags) => readFileSync(render(input, "mmd", ...flags), "utf8");

/** The kind of diagram, or the parser's complaint. */
const parse = (text) =>
    tab.page.evaluate(
        (diagram) =>
            self.mermaid.parse(diagram).then(
                ({diagramType}) => diagramType,
                ({message}) => message,
            ),
        text,
    );

/** The words of the drawing. Spaces are left out, since lines break at them. */
const drawnWords = (text) =>
    tab.page.evaluate(async (diagram) => {
        const drawing = new DOMParser().parseFromString(
            (await self.mermaid.render("drawing", diagram)).svg,
            "text/html",
        );
        drawing.querySelectorAll("style").forEach((style) => style.remove());
        return drawing.body.textContent.replace(/\s/g, "");
    }, text);

const kinds = {sequence: /^sequence$/, states: /^(stateDiagram|flowchart(-v2)?)$/};

test("the parser refuses a broken diagram", async () => {
    assert.match(await parse("sequenceDiagram\n    A->>end: x\n"), /Parse error/);
});

test("the parser accepts both views of the examples, nine cells and every finding", async () => {
    const inputs = [
        ...scenariosIn("library/basics"),
        scenarioFile(nineCells),
        ...scenariosIn("findings"),
    ];
    for (const input of inputs) {
        for (const view of views) {
            assert.match(
                await parse(source(input, "--view", view)),
                kinds[view],
                `${view} of ${input}`,
            );
        }
    }
});

test("hostile names are drawn whole", async () => {
    for (const name of hostileNames) {
        const trace = traceFile(storyNamed(name), {clock: "global", title: name});
        const shown = printed(name).replace(/\s/g, "");
        const sequence = await drawnWords(source(trace));
        assert.ok(sequence.includes(`${shown}creates${shown}asareal`), `${name} in ${sequence}`);
        for (const words of [sequence, await drawnWords(source(trace, "--view", "states"))]) {
            assert.ok(words.includes(`violated:${shown}`), `${name} in ${words}`);
        }
    }
});

test("a trace too large for Mermaid is cut to fit, and names the filters", async () => {
    const long = (name) => `${name}${" # long".repeat(20)}`;
    const facts = relay(400).map((fact) => ({...fact, entity: long(fact.entity)}));
    const output = freshFile("mmd");
    const {status, stderr} = ghostsim("render", traceFile(facts), "-o", output);
    assert.equal(status, 0);
    assert.match(stderr, /--(entity|from)/);
    const text = readFileSync(output, "utf8");
    assert.ok(text.length > 30_000 && text.length <= 50_000, `${text.length} characters`);
    const words = await drawnWords(text);
    assert.match(words, /--(entity|from).*walker0#long/);
    assert.match(await drawnWords(text + "    n0->>n1: x\n".repeat(1500)), /Maximumtextsize/);
});
