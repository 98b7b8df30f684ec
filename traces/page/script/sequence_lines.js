// The lines of the sequence diagram: lifelines, what shades them, and arrows.

import {none} from "./data.js";
import {svg} from "./dom.js";
import {clamp} from "./sorted.js";

/**
 * @import {SequenceFrame} from "./sequence_view.js"
 * @import {Span} from "./world.js"
 */

/** Of those that only pass through the view. More would be a grey wash. */
const passingArrowsMost = 60;
const stubLength = 34;

/**
 * @param {SequenceFrame} frame
 * @param {Span} span
 */
function shading(frame, {kind, node, peer, entity, begin, end}) {
    const x = frame.xOf(node);
    /** @param {number} step */
    const yOf = (step) => clamp(frame.layout.heightOfStep(step) - frame.top, -20, frame.height + 20);
    const [top, bottom] = [yOf(begin), yOf(end)];
    /** @type {(left: number, width: number) => Element[]} */
    const bar = (left, width) =>
        [svg("rect", {class: `bar ${kind}`, x: x + left, y: top, width, height: bottom - top, rx: 2})];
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
        return bar(-11, 4);
    }
    return kind === "real" || kind === "ghost" ? bar(-5, 10) : [];
}

/**
 * @param {SequenceFrame} frame
 * @param {number} row
 * @param {number} lastRow
 * @param {string} kind
 * @param {string} d
 */
function arrowPath({layout, cursor}, row, lastRow, kind, d) {
    const [step, lastStep] = [layout.steps[row], layout.steps[lastRow]];
    const isCurrent = cursor.step === step || cursor.step === lastStep;
    const state = isCurrent ? " current" : step > cursor.step ? " future" : "";
    return svg("path", {class: `arrow ${kind}${state}`, d});
}

/**
 * @param {SequenceFrame} frame
 * @param {number} row Of the send.
 */
function wholeArrow(frame, row) {
    const {layout} = frame;
    const landing = layout.partners[row];
    const [x0, x1] = [row, landing].map((end) => frame.xOf(layout.data.steps.node[layout.steps[end]]));
    const [y0, y1] = [row, landing].map((end) => layout.anchorOf(end) - frame.top);
    const side = Math.sign(x1 - x0);
    return arrowPath(frame, row, landing, "whole", side === 0
        ? `M${x0 + 5} ${y0}h22V${y1}h-20`
        : `M${x0 + 5 * side} ${y0}L${x1 - 7 * side} ${y1}`);
}

/**
 * A short arrow for a message that is dropped, or whose other end is not drawn.
 * @param {SequenceFrame} frame
 * @param {number} row
 */
function stub(frame, row) {
    const {layout} = frame;
    const mark = layout.markOf(row);
    const x = frame.xOf(layout.data.steps.node[layout.steps[row]]);
    const y = layout.anchorOf(row) - frame.top;
    const side = frame.sideOfPeer(row);
    const [near, far] = [x + 7 * side, x + stubLength * side];
    if (mark === "drop") {
        return [arrowPath(frame, row, row, "dropped", `M${near} ${y - 3}L${far - 10 * side} ${y}`)];
    }
    if ((mark !== "send" && mark !== "receive") || layout.partners[row] !== none) {
        return [];
    }
    return [arrowPath(frame, row, row, "stub",
        mark === "send" ? `M${near} ${y}L${far} ${y + 3}` : `M${far} ${y - 3}L${near} ${y}`)];
}

/**
 * @param {SequenceFrame} frame
 * @param {Span[]} spans Those that hold anywhere in view.
 */
export function sequenceLines(frame, spans) {
    const {layout, rows, height} = frame;
    /** @param {number} node */
    const isInView = (node) => frame.xOf(node) > 0 && frame.xOf(node) < frame.width + 20;
    const lifelines = layout.nodes.filter(isInView).map((node) =>
        svg("path", {class: "lifeline", d: `M${frame.xOf(node)} 0V${height}`}));
    const shades = spans.filter(({node}) => isInView(node))
        .sort((left, right) => Number(right.kind === "process") - Number(left.kind === "process"))
        .flatMap((span) => shading(frame, span));

    const [first, last] = [rows[0] ?? 0, rows.at(-1) ?? 0];
    let passing = 0;
    const arrows = layout.arrows.overlapping(first, last)
        .filter((row) => row >= first || layout.partners[row] <= last || passing++ < passingArrowsMost)
        .map((row) => wholeArrow(frame, row));
    return [...lifelines, ...shades, ...arrows, ...rows.flatMap((row) => stub(frame, row))];
}
