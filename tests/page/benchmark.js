// The page of a million facts, beside two peers. tools/bench-page calls it.

import {readFileSync, statSync, writeFileSync} from "node:fs";
import {pathToFileURL} from "node:url";

import {drawn, laptop, launchBrowser} from "./browser.js";
import {freshFile, ghostsim, render, scenarioFile} from "./program.js";
import {nineCells} from "./stories.js";

const rounds = 3;
const seeks = 50;

const crowdFor = (wait) =>
    scenarioFile({...nineCells, crowd: {count: 200, speed: 12}, steps: [{wait}]});
const megabytes = (file) => `${Math.round(statSync(file).size / 1e6)} MB`;

/** The least that any page could do: hold the trace as text, and give it to JSON.parse. */
function parsingPage(scenario) {
    const [trace, file] = [freshFile("jsonl"), freshFile("html")];
    ghostsim("run", scenario, "--trace", trace);
    const facts = readFileSync(trace, "utf8").trim().replaceAll("\n", ",");
    writeFileSync(
        file,
        `<!doctype html><script id="data" type="application/json">[${facts}]</script>
        <script>JSON.parse(data.text)</script>`,
    );
    return file;
}

/** Runs in the page: seeks once in each frame. */
async function scrub(count) {
    const scrubber = document.all.scrubber;
    for (let seek = 1; seek <= count; seek++) {
        // The golden ratio spreads the seeks over the trace, each far from the last.
        scrubber.valueAsNumber = Math.floor(scrubber.max * ((seek * 0.618034) % 1));
        scrubber.dispatchEvent(new Event("input"));
        await new Promise(requestAnimationFrame);
    }
}

const results = new Map();

async function measure(name, file, isViewer) {
    const browser = await launchBrowser();
    const page = await browser.newPage({viewport: laptop});
    page.setDefaultTimeout(0);
    const session = await page.context().newCDPSession(page);
    await session.send("Performance.enable", {timeDomain: "threadTicks"});
    // The main thread's CPU time, which other load on the machine hardly changes.
    const busy = async () =>
        1000 *
        (await session.send("Performance.getMetrics")).metrics.find(
            (metric) => metric.name === "TaskDuration",
        ).value;
    const time = async (task, times, act) => {
        const [cpu, clock] = [await busy(), performance.now()];
        await act();
        await drawn(page);
        const spent = {
            clock: (performance.now() - clock) / times,
            cpu: ((await busy()) - cpu) / times,
        };
        const key = `${task} ${name}`;
        results.set(key, [...(results.get(key) ?? []), spent]);
    };
    await time("Open", 1, () => page.goto(pathToFileURL(file).href));
    let size = megabytes(file);
    if (isViewer) {
        await time("Seek in", seeks, () => page.evaluate(scrub, seeks));
        await time("Search", 1, () => page.fill("#search", "takes over"));
        size += `, ${await page.textContent("#all-count")} facts`;
    }
    process.stderr.write(`${name}: ${size}, in Chromium ${browser.version()}\n`);
    await browser.close();
}

const long = crowdFor("110s");
const large = render(long, "html", "--all");
const small = render(crowdFor("2s"), "html", "--all");
const peer = parsingPage(long);

// Taking turns spreads the machine's slow moments over all three.
for (let round = 0; round < rounds; round++) {
    await measure("the long run", large, true);
    await measure("the short run", small, true);
    await measure("the long run with only JSON.parse", peer, false);
}

const median = (runs, key) =>
    Math.round(runs.map((run) => run[key]).sort((left, right) => left - right)[rounds >> 1]);
console.table(
    Object.fromEntries(
        [...results]
            .sort()
            .map(([task, runs]) => [
                task,
                {"main thread, ms": median(runs, "cpu"), "clock, ms": median(runs, "clock")},
            ]),
    ),
);
