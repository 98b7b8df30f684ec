// The program under test, and files for it. tools/test-page names it in GHOSTSIM.

import {spawnSync} from "node:child_process";
import {mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync} from "node:fs";
import {tmpdir} from "node:os";
import {join} from "node:path";
import {fileURLToPath} from "node:url";

import {parseData} from "../../traces/page/script/data.js";

export const root = fileURLToPath(new URL("../..", import.meta.url));

const scratch = mkdtempSync(join(tmpdir(), "ghostsim-page-"));
process.on("exit", () => rmSync(scratch, {recursive: true}));
let files = 0;

export function freshFile(extension) {
    return join(scratch, `${files++}.${extension}`);
}

export function ghostsim(...words) {
    const result = spawnSync(process.env.GHOSTSIM ?? join(root, "build/release/ghostsim"), words, {
        encoding: "utf8",
        maxBuffer: 1 << 28,
    });
    if (result.error) {
        throw result.error;
    }
    return result;
}

export function render(input, extension, ...flags) {
    const output = freshFile(extension);
    const {status, stderr} = ghostsim("render", input, "-o", output, ...flags);
    if (status !== 0) {
        throw new Error(`render ${input} ${flags.join(" ")} ended with ${status}: ${stderr}`);
    }
    return output;
}

export function scenario(name) {
    return join(root, "scenarios", `${name}.json`);
}

export function scenariosIn(folder) {
    return readdirSync(join(root, "scenarios", folder))
        .filter((name) => name.endsWith(".json"))
        .map((name) => join(root, "scenarios", folder, name));
}

export function scenarioFile(content) {
    const file = freshFile("json");
    writeFileSync(file, JSON.stringify(content));
    return file;
}

export function traceFile(facts, header = {clock: "global"}) {
    const file = freshFile("jsonl");
    const lines = [{format: "ghostsim-trace", version: 1, ...header}, ...facts];
    writeFileSync(file, lines.map((line) => JSON.stringify(line)).join("\n"));
    return file;
}

/** What a page hands its script. */
export function dataOf(pageFile) {
    return parseData(readFileSync(pageFile, "utf8").match(/<script id="data".*?>([^<]*)/)[1]);
}
