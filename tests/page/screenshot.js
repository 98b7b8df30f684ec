// node screenshot.js PAGE PICTURE: how the page opens on a laptop. tools/draw-docs calls it.

import {launchBrowser, visit} from "./browser.js";

const [file, path] = process.argv.slice(2);
const browser = await launchBrowser();
const page = await browser.newPage({viewport: {width: 1366, height: 740}});
await visit(page, file);
await page.screenshot({path});
await browser.close();
