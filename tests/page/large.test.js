// That the work of a seek does not grow with the trace. tools/bench-page measures the time.

import assert from "node:assert/strict";
import {test} from "node:test";

import {World} from "../../traces/page/script/world.js";
import {drawn} from "./browser.js";
import {dataOf, render, traceFile} from "./program.js";
import {relay} from "./stories.js";
import {useTab} from "./tab.js";

const tab = useTab();
// Enough that the list is taller than an element may be.
const facts = 250_000;
const large = render(traceFile(relay(facts / 5)), "html", "--all");

test("a seek reads what holds then, and not what came before", () => {
    const world = new World(dataOf(large));
    let reads = 0;
    world.spans.latestEnd = new Proxy(world.spans.latestEnd, {
        get(tree, branch) {
            reads++;
            return tree[branch];
        },
    });
    for (const step of [1004, facts / 2 + 4, facts - 1]) {
        reads = 0;
        const spans = world.spansAt(step);
        assert.equal(spans.filter(({kind}) => kind === "real").length, 20);
        assert.ok(reads > 0 && reads < 2000, `${reads} reads at step ${step}`);
    }
});

test("the document stays small wherever the cursor is", async () => {
    await tab.open(large);
    for (const step of [facts / 2, facts - 5, 1000]) {
        await tab.fill("#scrubber", String(step + 4));
        const sentence = await tab.text("#now");
        assert.match(sentence, new RegExp(`takes over walker${(step / 5) % 20} `));
        assert.equal(await tab.text(".fact[aria-selected=true] .sentence"), sentence);
        assert.equal(await tab.page.getAttribute(".row.current .label", "title"), sentence);
        assert.ok((await tab.page.locator("*").count()) < 1200);
    }
});

test("the scroll bar reaches the last fact, and a search finds the rare one", async () => {
    await tab.open(large);
    await tab.page.$eval("#facts", (list) => list.scrollTo(0, list.scrollHeight));
    await drawn(tab.page);
    await tab.click(".fact:last-child");
    assert.equal(await tab.text("#now-step"), "step 250,000 of 250,000");
    await tab.fill("#search", '"walker7 to version 2345"');
    assert.equal(await tab.text("#fact-count"), "1 of 250,000");
});
