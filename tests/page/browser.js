// Debian's Chromium, or another on PATH, driven by playwright-core.

import {execFileSync} from "node:child_process";
import {pathToFileURL} from "node:url";

import {chromium} from "playwright-core";

export function launchBrowser() {
    // tools/setup.sh has looked for the same names.
    const executablePath = execFileSync(
        "sh",
        ["-c", "command -v chromium || command -v chromium-browser || command -v google-chrome"],
        {encoding: "utf8"},
    ).trim();
    return chromium.launch({
        executablePath,
        args: ["--disable-gpu", "--disable-quic", "--disable-lcd-text"],
        ignoreDefaultArgs: ["--hide-scrollbars"],
    });
}

/** What is left of a small laptop's screen inside a browser. */
export const laptop = {width: 1366, height: 680};

/** Waits until the page has drawn what was last asked of it. */
export function drawn(page) {
    return page.evaluate(
        () => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))),
    );
}

export async function visit(page, file, fragment = "") {
    await page.goto(pathToFileURL(file).href + fragment);
    await drawn(page);
}
