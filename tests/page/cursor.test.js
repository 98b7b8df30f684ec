// Moving through a trace: keys, the scrubber, search, playing and links.

import assert from "node:assert/strict";
import {test} from "node:test";

import {drawn} from "./browser.js";
import {render} from "./program.js";
import {crossing, lostBounce, overtaking} from "./stories.js";
import {useTab} from "./tab.js";

const tab = useTab();
const bounce = render(lostBounce, "html");
const race = render(overtaking, "html");

const stepNumber = async () => Number((await tab.text("#now-step")).match(/\d+/)[0]);
const shown = () => tab.text("#scope [aria-pressed=true]");

test("a failure opens at its violation, in words, with only its cause shown", async () => {
    await tab.open(bounce);
    assert.match(await tab.text("#violation-title"), /^entity-survival is violated at 0\.\d+ s/);
    assert.match(await tab.text("#violation-message"), /^hero is lost/);
    assert.match(await tab.text("#now"), /^entity-survival is violated: hero is lost/);
    assert.match(await shown(), /^Cause/);
    assert.ok((await tab.texts("#sequence .note")).some((note) => /discards onload/.test(note)));

    await tab.fill("#search", "creates portal");
    assert.deepEqual(await tab.texts(".fact"), []);
    assert.match(await tab.text("#no-facts"), /Everything/);
    await tab.click("#show-all");
    assert.deepEqual(await tab.texts(".fact .sentence"), ["A creates portal as a real"]);
});

test("a run without a violation says so, and has no cause to show", async () => {
    await tab.open(race);
    assert.equal(await tab.page.isVisible("#no-violation"), true);
    assert.equal(await tab.page.isVisible("#violation"), false);
    assert.equal(await tab.page.isVisible("#show-cause"), false);
    const step = await stepNumber();
    await tab.press("v", "c");
    assert.equal(await stepNumber(), step);
    assert.match(await shown(), /^Everything/);
});

test("the keys step back and forth, and every view follows", async () => {
    await tab.open(bounce);
    await tab.press("Shift+ArrowLeft", "Shift+ArrowLeft");
    const sentence = "A discards onload for hero from B";
    assert.equal(await tab.text("#now"), sentence);
    assert.equal(await tab.text(".fact[aria-selected=true] .sentence"), sentence);
    assert.match(await tab.text(".row.current"), /discards onload/);
    await tab.press("ArrowLeft", "ArrowLeft");
    assert.equal(await tab.text("#now"), "B sends onload for hero to A");
    assert.ok((await tab.mapWords()).includes("onload"));
    await tab.press("ArrowRight", "ArrowRight");
    assert.equal(await tab.text("#now"), sentence);

    await tab.press("e", "Home", "ArrowLeft");
    assert.equal(await stepNumber(), 1);
    await tab.press("End", "ArrowRight");
    assert.match(await tab.text("#now-step"), /^step (\d+) of \1$/);
});

test("the jump goes round the violations", async () => {
    await tab.open(bounce, "#step=1");
    await tab.click("#jump");
    assert.match(await tab.text("#now"), /^entity-survival/);
    await tab.press("v");
    assert.match(await tab.text("#violation-title"), /^progress .*\(2 of 2\)$/);
    await tab.press("v");
    assert.match(await tab.text("#now"), /^entity-survival/);
});

test("the scrubber, a fact and a row of the diagram each move the cursor", async () => {
    await tab.open(race);
    await tab.fill("#scrubber", "99");
    assert.equal(await stepNumber(), 100);
    await tab.fill("#search", '"takes over hero"');
    await tab.click(".fact");
    assert.equal(await tab.text("#now"), "B takes over hero from A");
    await tab.press("ArrowRight");
    await tab.click(".label[title='B takes over hero from A']");
    assert.equal(await tab.text("#now"), "B takes over hero from A");
});

test("a search wants every word, takes event names, and is no pattern", async () => {
    await tab.open(race);
    await tab.press("/");
    await tab.page.keyboard.type("GHOSTSETREAL ghost.play");
    await tab.press("Enter");
    const replay = "C replays the stored ghostSetReal for hero from B";
    assert.deepEqual(await tab.texts(".fact .sentence"), [replay]);
    assert.deepEqual(await tab.texts(".fact mark"), ["ghostSetReal"]);
    assert.equal(await tab.text("#now"), replay);
    await tab.fill("#search", ".* (");
    assert.match(await tab.text("#fact-count"), /^0 of/);
});

test("playing walks the hero across the map, and stops at the end", async () => {
    await tab.open(render(crossing, "html"));
    const [start] = (await tab.map()).discs;
    await tab.page.selectOption("#speed", "10");
    await tab.press(" ");
    await tab.page.waitForSelector("#play[aria-label=Play]");
    await drawn(tab.page);
    assert.match(await tab.text("#now-step"), /^step ([\d,]+) of \1$/);
    assert.ok((await tab.map()).discs[0].x > start.x + 100);
    assert.ok((await tab.mapWords()).includes("hero: real on B"));
});

test("playing fact by fact goes on until a key steps", async () => {
    await tab.open(race, "#step=10");
    await tab.click("#play");
    assert.equal(await tab.page.getAttribute("#play", "aria-label"), "Pause");
    await tab.page.waitForFunction(() => /^step 1[2-9]/.test(document.all["now-step"].textContent));
    await tab.press("Home");
    assert.equal(await tab.page.getAttribute("#play", "aria-label"), "Play");
    assert.equal(await stepNumber(), 1);
});

test("a copied link brings back the moment and the choices", async () => {
    const look = async () => [
        await stepNumber(),
        await shown(),
        await tab.holdings(),
        await tab.texts(".fact"),
    ];
    await tab.open(bounce);
    const opening = await look();
    await tab.click(".head[title=B]");
    await tab.press("o", "ArrowLeft", "ArrowLeft");
    await tab.fill("#search", "onload");
    const chosen = await look();
    assert.notDeepEqual(chosen, opening);
    await tab.click("#copy-link");
    const link = await tab.page.evaluate(() => navigator.clipboard.readText());
    assert.equal(link, tab.page.url());

    await tab.open(bounce, new URL(link).hash);
    assert.deepEqual(await look(), chosen);
    await tab.open(bounce, "#step=x&show=%&entity=nobody&t=");
    assert.deepEqual(await look(), opening);
});

test("a link by time, and --at, open at the last fact until then", async () => {
    const stored = "C stores ghostedDataUpdate for hero from B for later";
    await tab.open(race, "#t=0.6");
    assert.equal(await tab.text("#now"), stored);
    await tab.open(render(overtaking, "html", "--at", "600ms"));
    assert.equal(await tab.text("#now"), stored);
    await tab.page.evaluate(() => location.assign("#step=3"));
    await tab.page.waitForFunction(() => /^step 3 /.test(document.all["now-step"].textContent));
});

test("the tab key reaches every control, and each has a name", async () => {
    await tab.open(bounce);
    const controls = "button, select, input";
    const total = await tab.page.$$eval(controls, (all) => {
        addEventListener("focusin", ({target}) => target.toggleAttribute("data-reached", true));
        return all.length;
    });
    await tab.press(...Array(total + 10).fill("Tab"));
    const missed = await tab.page.$$eval(controls, (all) =>
        all
            .filter((one) => one.checkVisibility())
            .filter(
                (one) =>
                    !one.matches("[data-reached]") ||
                    !(one.ariaLabel ?? one.labels[0]?.textContent ?? one.textContent),
            )
            .map((one) => one.outerHTML),
    );
    assert.deepEqual(missed, []);
    await tab.open(bounce);
    await tab.press("?");
    assert.equal(await tab.page.isVisible("#help"), true);
    await tab.press("Escape");
    assert.equal(await tab.page.isVisible("#help"), false);
});
