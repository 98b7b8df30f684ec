// One browser tab for the tests of a file. Any console message or request fails the test.

import assert from "node:assert/strict";
import {after, afterEach, before} from "node:test";
import {pathToFileURL} from "node:url";

import {drawn, laptop, launchBrowser, visit} from "./browser.js";

/** Runs in the page: notes the words and discs that the map's latest picture has, and where. */
function watchTheMap() {
    const pen = CanvasRenderingContext2D.prototype;
    const watch = (method, note) => {
        const original = pen[method];
        pen[method] = function (...values) {
            if (this.canvas.id === "map") {
                note(this, ...values);
            }
            return original.apply(this, values);
        };
    };
    watch("scale", (context) => Object.assign(context.canvas, {labels: [], discs: []}));
    watch("arc", (context, x, y) => context.canvas.discs.push({x, y}));
    watch("fillText", (context, text, x, y) => {
        const {width} = context.measureText(text);
        context.canvas.labels.push({text, x: x - width / 2, y: y - 6, width, height: 12});
    });
}

export function useTab(prepare = async () => {}) {
    let browser;
    const complaints = [];
    const tab = {
        page: undefined,
        async open(file, fragment = "") {
            // The same file would not load anew.
            if (tab.page.url().startsWith(pathToFileURL(file).href)) {
                await tab.page.goto("about:blank");
            }
            await visit(tab.page, file, fragment);
        },
        async press(...keys) {
            for (const key of keys) {
                await tab.page.keyboard.press(key);
            }
            await drawn(tab.page);
        },
        async click(selector, position) {
            await tab.page.click(selector, {position});
            await drawn(tab.page);
        },
        async fill(selector, value) {
            await tab.page.fill(selector, value);
            await drawn(tab.page);
        },
        text: (selector) => tab.page.$eval(selector, (element) => element.textContent),
        texts: (selector) => tab.page.$$eval(selector, (all) => all.map((one) => one.textContent)),
        map: () => tab.page.$eval("#map", ({labels, discs}) => ({labels, discs})),
        mapWords: async () => (await tab.map()).labels.map(({text}) => text),
        /** The inspector's phrases, by their heading. */
        holdings: () =>
            tab.page.$$eval("#holdings .group", (groups) =>
                Object.fromEntries(
                    groups.map(({children: [heading, list]}) => [
                        heading.textContent,
                        [...list.children].map((item) => item.textContent),
                    ]),
                ),
            ),
        takeComplaints: () => complaints.splice(0),
    };
    before(async () => {
        browser = await launchBrowser();
        const context = await browser.newContext({viewport: laptop, offline: true});
        await context.grantPermissions(["clipboard-read", "clipboard-write"]);
        tab.page = await context.newPage();
        await tab.page.addInitScript(watchTheMap);
        tab.page.on("console", (message) => complaints.push(message.text()));
        tab.page.on("pageerror", (error) => complaints.push(error.stack));
        tab.page.on("request", (request) => {
            if (!request.isNavigationRequest() || !request.url().startsWith("file:")) {
                complaints.push(`a request for ${request.url()}`);
            }
        });
        await prepare(tab.page);
    });
    afterEach(() => assert.deepEqual(tab.takeComplaints(), []));
    after(() => browser.close());
    return tab;
}
