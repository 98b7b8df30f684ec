// That the page can be read: no overlaps, no clipped panels, and enough contrast.

import assert from "node:assert/strict";
import {test} from "node:test";

import {drawn, laptop} from "./browser.js";
import {render, scenarioFile, scenariosIn} from "./program.js";
import {crossing, lostBounce, nineCells, overtaking} from "./stories.js";
import {useTab} from "./tab.js";

const tab = useTab();

/** Runs in the page. */
function overlappingLabels() {
    const boxesOf = (selector) =>
        [...document.querySelectorAll(selector)]
            .filter((element) => element.checkVisibility())
            .map((element) => ({
                ...element.getBoundingClientRect().toJSON(),
                text: element.textContent,
            }));
    const groups = [
        document.all.map.labels,
        boxesOf(".row .label, .row .time"),
        boxesOf(".head"),
        boxesOf("header > *, #violation > *, .panel, footer .reading > *, .transport"),
    ];
    const share = (one, other, start, size) =>
        Math.min(one[start] + one[size], other[start] + other[size]) -
            Math.max(one[start], other[start]) >
        0.5;
    return groups.flatMap((boxes) =>
        boxes.length === 0
            ? ["a view is empty"]
            : boxes.flatMap((one, index) =>
                  boxes
                      .slice(0, index)
                      .filter(
                          (other) =>
                              share(one, other, "x", "width") && share(one, other, "y", "height"),
                      )
                      .map((other) => `${one.text} / ${other.text}`),
              ),
    );
}

test("no label overlaps another, in the examples, on nine cells or in the findings", async () => {
    const findings = scenariosIn("findings");
    // Opening them all takes a minute.
    const some = findings.filter((_, index) => process.env.ALL_FINDINGS || index % 16 === 0);
    for (const input of [crossing, overtaking, lostBounce, scenarioFile(nineCells), ...some]) {
        await tab.open(render(input, "html"));
        assert.deepEqual(await tab.page.evaluate(overlappingLabels), [], input);
        await tab.press("e");
        const last = Number(await tab.page.getAttribute("#scrubber", "max"));
        await tab.fill("#scrubber", String(Math.floor(last * 0.8)));
        assert.deepEqual(await tab.page.evaluate(overlappingLabels), [], input);
    }
});

test("it fits a laptop's screen whole, and a phone's width", async () => {
    await tab.open(render(lostBounce, "html"));
    const size = () =>
        tab.page.$eval("html", ({scrollWidth, scrollHeight, clientWidth}) => ({
            scrollWidth,
            scrollHeight,
            clientWidth,
        }));
    assert.deepEqual(await size(), {
        scrollWidth: laptop.width,
        scrollHeight: laptop.height,
        clientWidth: laptop.width,
    });
    const width = () => tab.page.$eval("#sequence", (box) => box.clientWidth);
    assert.ok((await width()) < laptop.width / 2);
    await tab.click("#sequence-panel .enlarge");
    assert.ok((await width()) > laptop.width * 0.9);
    await tab.click("#sequence-panel .enlarge");

    await tab.page.setViewportSize({width: 420, height: 800});
    await drawn(tab.page);
    const phone = await size();
    assert.equal(phone.scrollWidth, phone.clientWidth);
    await tab.page.setViewportSize(laptop);
});

/** Runs in the page: WCAG's contrast of each colour that text has, against each background. */
function contrasts() {
    const style = getComputedStyle(document.body);
    const luminance = (name) =>
        style
            .getPropertyValue(`--${name}`)
            .match(/\w\w/g)
            .map((digits) => Number.parseInt(digits, 16) / 255)
            .map((level) => (level <= 0.04045 ? level / 12.92 : ((level + 0.055) / 1.055) ** 2.4))
            .reduce((sum, level, index) => sum + level * [0.2126, 0.7152, 0.0722][index], 0.05);
    const inks = ["ink", "faint", "accent", "real", "ghost", "buffer", "fault", "violation"];
    return {
        isDark: luminance("panel") < luminance("ink"),
        weak: inks.filter((ink) =>
            ["panel", "sunken"].some(
                (ground) => Math.abs(Math.log(luminance(ink) / luminance(ground))) < Math.log(4.5),
            ),
        ),
    };
}

test("it follows the system's theme or the button, with enough contrast in both", async () => {
    await tab.page.emulateMedia({colorScheme: "dark"});
    await tab.open(render(lostBounce, "html"));
    const picture = () => tab.page.$eval("#map", (canvas) => canvas.toDataURL());
    const dark = await picture();
    assert.deepEqual(await tab.page.evaluate(contrasts), {isDark: true, weak: []});
    await tab.click("#theme");
    assert.deepEqual(await tab.page.evaluate(contrasts), {isDark: false, weak: []});
    assert.notEqual(await picture(), dark);
});
