// node benchmark.js: a page of a million facts. tools/bench-page calls it.

import {readFileSync, statSync, writeFileSync} from "node:fs";
import {pathToFileURL} from "node:url";

import {drawn, laptop, launchBrowser} from "./browser.js";
import {freshFile, ghostsim, render, scenarioFile} from "./program.js";
import {nineCells} from "./stories.js";

const rounds = 5;
const seeks = 200;

const quantile = (values, share) =>
    values.toSorted((left, right) => left - right)[Math.floor((values.length - 1) * share)];
const megabytes = (file) => `${Math.round(statSync(file).size / 1e6)} MB`;

async function timed(act) {
    const start = performance.now();
    await act();
    return performance.now() - start;
}

/** The least that any page could do: hold the trace as text, and parse it once. */
function peerPage(trace) {
    const file = freshFile("html");
    const facts = readFileSync(trace, "utf8").trim().replaceAll("\n", ",");
    writeFileSync(
        file,
        `<!doctype html><body><script id="data" type="application/json">[${facts}]
        </script><script>const start = performance.now(); JSON.parse(data.text);
        self.parsing = performance.now() - start; document.body.ariaBusy = "false"</script>`,
    );
    return file;
}

/** Runs in the page: seeks once in each frame, and notes how long each frame is. */
async function scrub(count) {
    const scrubber = document.all.scrubber;
    const nextFrame = () => new Promise(requestAnimationFrame);
    const lengths = [];
    await nextFrame();
    for (let seek = 1, before = performance.now(); seek <= count; seek++) {
        // The golden ratio spreads the seeks over the trace, each far from the last.
        scrubber.valueAsNumber = Math.floor(scrubber.max * ((seek * 0.618034) % 1));
        scrubber.dispatchEvent(new Event("input"));
        await nextFrame();
        lengths.push(performance.now() - before);
        before = performance.now();
    }
    return lengths;
}

async function measure(file, act) {
    const browser = await launchBrowser();
    const page = await browser.newPage({viewport: laptop});
    page.setDefaultTimeout(0);
    const opening = await timed(async () => {
        await page.goto(pathToFileURL(file).href);
        await page.waitForSelector("body[aria-busy=false]", {state: "attached"});
        await drawn(page);
    });
    const results = {opening, version: browser.version(), ...(await act(page))};
    await browser.close();
    return results;
}

async function usePage(page) {
    const frames = await page.evaluate(scrub, seeks);
    const search = await timed(async () => {
        await page.fill("#search", "takes over");
        await drawn(page);
    });
    return {frames, search, steps: (await page.textContent("#now-step")).split(" ").at(-1)};
}

const trace = freshFile("jsonl");
const crowd = {...nineCells, crowd: {count: 200, speed: 12}, steps: [{wait: "130s"}]};
ghostsim("run", scenarioFile(crowd), "--trace", trace);
let large;
const writing = await timed(() => {
    large = render(trace, "html", "--all");
});
const small = render(scenarioFile({...crowd, steps: [{wait: "1s"}]}), "html", "--all");
const peer = peerPage(trace);

// Taking turns spreads the machine's slow moments over all three.
const runs = {large: [], small: [], peer: []};
for (let round = 1; round <= rounds; round++) {
    process.stderr.write(`Round ${round} of ${rounds}\n`);
    runs.large.push(await measure(large, usePage));
    runs.small.push(await measure(small, usePage));
    runs.peer.push(await measure(peer, (page) => page.evaluate(() => ({parsing: self.parsing}))));
}

const median = (kind, key) =>
    Math.round(
        quantile(
            runs[kind].flatMap((run) => run[key]),
            0.5,
        ),
    );
const slow = (kind) =>
    Math.round(
        quantile(
            runs[kind].flatMap((run) => run.frames),
            0.95,
        ),
    );
const [{steps, version}] = runs.large;
console.log(`Chromium ${version}, headless, without a GPU; medians of ${rounds} rounds
Trace:  ${steps} facts, ${megabytes(trace)}
Page:   ${megabytes(large)}, written in ${Math.round(writing)} ms
Open:   ${median("large", "opening")} ms; a page that only parses the trace takes \
${median("peer", "opening")} ms, of which JSON.parse is ${median("peer", "parsing")} ms
Scrub:  ${median("large", "frames")} ms a frame, 95% within ${slow("large")} ms; with \
${runs.small[0].steps} facts, ${median("small", "frames")} ms and ${slow("small")} ms
Search: ${median("large", "search")} ms`);
