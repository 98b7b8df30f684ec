// The lines of the sequence diagram: lifelines, what shades them, and arrows.

import {none} from "./data.js";
import {svg} from "./dom.js";
import {clamp} from "./sorted.js";

/**
 * @import {SequenceFrame} from "./sequence_view.js"
 * @import {Span} from "./world.js"
 * @typedef {{row: number, lastRow: number, kind: "whole" | "loop" | "stub" | "dropped",
 *     x0: number, y0: number, x1: number, y1: number}} Arrow
 */

/** Of those that only pass through the view. More would be a grey wash. */
const passingArrowsMost = 24;
const stubLength = 30;

/**
 * @param {SequenceFrame} frame
 * @param {number} row Of the send.
 * @returns {Arrow}
 */
function wholeArrow(frame, row) {
    const lastRow = frame.layout.partners[row];
    const [from, to] = [frame.pointOf(row), frame.pointOf(lastRow)];
    const side = Math.sign(to.x - from.x);
    return {
        row,
        lastRow,
        kind: side === 0 ? "loop" : "whole",
        x0: from.x,
        y0: from.y,
        x1: to.x - 7 * (side || -1),
        y1: to.y,
    };
}

/**
 * A short arrow for a message that is dropped, or whose other end is not drawn.
 * @param {SequenceFrame} frame
 * @param {number} row
 * @returns {Arrow[]}
 */
function stubOf(frame, row) {
    const mark = frame.layout.markOf(row);
    const isLoose = (mark === "send" || mark === "receive") && frame.layout.partners[row] === none;
    if (mark !== "drop" && !isLoose) {
        return [];
    }
    const {x, y} = frame.pointOf(row);
    const [near, far] = [7, stubLength].map((reach) => x + reach * frame.sideOfPeer(row));
    const [x0, x1] = mark === "receive" ? [far, near] : [near, far];
    const y0 = mark === "send" ? y : y - 3;
    return [{row, lastRow: row, kind: isLoose ? "stub" : "dropped", x0, y0, x1, y1: y0 + 3}];
}

/** @param {SequenceFrame} frame */
export function arrowsInView(frame) {
    const {
        layout: {arrows, partners},
        rows,
    } = frame;
    const [first, last] = [rows[0] ?? 0, rows.at(-1) ?? 0];
    let passing = 0;
    return arrows
        .overlapping(first, last)
        .filter((row) => row >= first || partners[row] <= last || passing++ < passingArrowsMost)
        .map((row) => wholeArrow(frame, row))
        .concat(rows.flatMap((row) => stubOf(frame, row)));
}

/**
 * @param {SequenceFrame} frame
 * @param {Arrow} arrow
 */
function arrowPath({layout, cursor}, {row, lastRow, kind, x0, y0, x1, y1}) {
    const [step, lastStep] = [layout.steps[row], layout.steps[lastRow]];
    const entity = layout.data.steps.entity[step];
    const isAside = step > cursor.step || (entity !== none && entity !== cursor.entity);
    const state = [step, lastStep].includes(cursor.step) ? "current" : isAside ? "faint" : "";
    return svg("path", {
        class: `arrow ${kind} ${state}`,
        d: kind === "loop" ? `M${x0} ${y0}h20V${y1}H${x1}` : `M${x0} ${y0}L${x1} ${y1}`,
    });
}

/**
 * @param {SequenceFrame} frame
 * @param {Span} span
 */
function shading(frame, {kind, node, peer, entity, begin, end}) {
    const x = frame.xOf(node);
    const [top, bottom] = [begin, end].map((step) =>
        clamp(frame.layout.heightOfStep(step) - frame.top, -20, frame.height + 20),
    );
    /** @type {(left: number, width: number) => Element[]} */
    const bar = (left, width) => [
        svg("rect", {class: kind, x: x + left, y: top, width, height: bottom - top}),
    ];
    if (kind === "process") {
        return bar(-9, 18);
    }
    if (kind === "cut" && !Number.isNaN(frame.xOf(peer))) {
        const wall = x + (frame.xOf(peer) < x ? -15 : 15);
        return [svg("path", {class: "wall", d: `M${wall} ${top}V${bottom}`})];
    }
    if (entity !== frame.cursor.entity && entity !== none) {
        return [];
    }
    if (kind === "stored") {
        return bar(6, 4);
    }
    if (kind === "base") {
        return bar(-2, 4);
    }
    return kind === "real" || kind === "ghost" ? bar(-5, 10) : [];
}

/**
 * @param {SequenceFrame} frame
 * @param {Span[]} spans Those that hold anywhere in view.
 * @param {Arrow[]} arrows
 */
export function sequenceLines(frame, spans, arrows) {
    /** @param {number} node */
    const isInView = (node) => frame.xOf(node) > frame.gutter && frame.xOf(node) < frame.width;
    const lifelines = frame.layout.nodes
        .filter(isInView)
        .map((node) =>
            svg("path", {class: "lifeline", d: `M${frame.xOf(node)} 0V${frame.height}`}),
        );
    const shades = spans
        .filter(({node}) => isInView(node))
        .sort((left, right) => Number(right.kind === "process") - Number(left.kind === "process"))
        .flatMap((span) => shading(frame, span));
    const origins = frame.rows
        .filter((row) => frame.layout.markOf(row) === "send")
        .map(frame.pointOf)
        .map(({x, y}) => svg("circle", {class: "origin", cx: x, cy: y, r: 3}));
    return [...lifelines, ...shades, ...arrows.map((arrow) => arrowPath(frame, arrow)), ...origins];
}
