// What traces/page/data.cpp hands over. Ids index the lists of names, and -1 is none.

/**
 * @typedef {"minor" | "send" | "receive" | "drop" | "resend" | "real" | "ghost" | "buffer" |
 *     "fault" | "plain" | "crash" | "cut" | "violation"} Mark
 * @typedef {"cause" | "subject" | "all"} Show Which steps are shown.
 * @typedef {"process" | "cell" | "real" | "ghost" | "version" | "missing" | "destroyed" | "haunt" |
 *     "stored" | "base" | "route" | "seat" | "view" | "cut" | "flight"} SpanKind
 */

/**
 * @template {string} Name
 * @typedef {Record<Name, Int32Array | Float64Array>} Table
 */

/**
 * A step is a fact or a violation. `link` is how many steps away the other end of its message is,
 * or 0 if the page lacks that; `isPaired` is whether the trace has it.
 * A span, a place or an area holds from step `begin` until just before step `end`.
 * @typedef {Table<"t" | "node" | "peer" | "entity" | "event" | "sentence" | "label" | "mark" |
 *     "link" | "isPaired" | "isCause">} Steps
 * @typedef {Table<"begin" | "end" | "kind" | "node" | "peer" | "entity" | "name" | "words">} Spans
 * @typedef {Table<"begin" | "end" | "entity" | "node" | "space" | "x" | "z">} Places
 * @typedef {Table<"begin" | "end" | "node" | "space" | "x0" | "z0" | "x1" | "z1" | "range">} Areas
 */

/**
 * @typedef {object} Data
 * @property {string} title
 * @property {string} caption What a reader must know about the filters and the clock.
 * @property {boolean} hasGlobalClock
 * @property {{step: number, entity: number, show: Show}} opening
 * @property {{step: number, property: string, message: string}[]} violations
 * @property {string[]} nodes
 * @property {string[]} entities
 * @property {string[]} spaces
 * @property {string[]} events
 * @property {string[]} texts
 * @property {Mark[]} marks
 * @property {SpanKind[]} kinds
 * @property {Steps} steps
 * @property {Spans} spans
 * @property {Places} places
 * @property {Areas} areas
 */

export const none = -1;

const firstDigit = "?".charCodeAt(0);
const digitBase = 32;
const digitMask = digitBase - 1;

/**
 * The reverse of traces/page/table.cpp.
 * @param {string} text
 * @param {number} rows
 */
function decodeColumn(text, rows) {
    /** @type {Int32Array | Float64Array} */
    let column = new Int32Array(rows);
    let isWide = false;
    for (let row = 0, at = 0, value = 0; row < rows; row++) {
        let digit = text.charCodeAt(at++) - firstDigit;
        const isFall = digit & 1;
        let size = (digit & digitMask) >> 1;
        for (let weight = digitBase / 2; digit >= digitBase; weight *= digitBase) {
            digit = text.charCodeAt(at++) - firstDigit;
            size += (digit & digitMask) * weight;
        }
        value += isFall ? -size : size;
        if (!isWide && value !== (value | 0)) {
            isWide = true;
            column = new Float64Array(column);
        }
        column[row] = value;
    }
    return column;
}

/**
 * @param {string} json
 * @returns {Data}
 */
export function parseData(json) {
    const data = JSON.parse(json);
    for (const [name, {rows, columns}] of Object.entries(data.tables)) {
        data[name] = Object.fromEntries(
            Object.entries(columns).map(([key, text]) => [key, decodeColumn(text, rows)]),
        );
    }
    delete data.tables;
    return data;
}
