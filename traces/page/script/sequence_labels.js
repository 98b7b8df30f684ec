// The words of the sequence diagram, row by row.

import {none} from "./data.js";
import {html, icon} from "./dom.js";
import {clamp} from "./sorted.js";
import {formatTime} from "./wording.js";

/** @import {SequenceFrame} from "./sequence_view.js" */

/** About what a letter of a note takes, to tell on which side the note has room. */
const letterWidth = 6.4;

/**
 * @param {SequenceFrame} frame
 * @param {number} row
 */
function messageWords({layout, cursor}, row) {
    const {steps, texts, nodes, entities} = layout.data;
    const step = layout.steps[row];
    const isSend = layout.markOf(row) === "send";
    const peer = nodes[steps.peer[step]] ?? "another node";
    const asides = [];
    if (steps.entity[step] !== none && steps.entity[step] !== cursor.entity) {
        asides.push(`for ${entities[steps.entity[step]]}`);
    }
    if (!isSend) {
        asides.push(`from ${peer}`);
    } else if (!(layout.partners[row] > row && !layout.isNamed(layout.partners[row]))) {
        asides.push(`to ${peer}${steps.link[step] === 0 ? ", never received" : ""}`);
    }
    return [texts[steps.label[step]], html("small", {}, asides.map((aside) => ` ${aside}`).join(""))];
}

/**
 * Sets the label beside its lifeline: on the preferred side, unless only the other has room.
 * @param {SequenceFrame} frame
 * @param {HTMLElement} label
 * @param {{x: number, side: number, gap: number}} where
 */
function setBeside({gutter, width}, label, {x, side, gap}) {
    const edge = clamp(x, gutter, width);
    /** @param {number} way */
    const room = (way) => (way > 0 ? width - edge : edge - gutter) - gap - 4;
    const needed = (label.textContent?.length ?? 0) * letterWidth + 28;
    const way = room(side) < needed && room(-side) > room(side) ? -side : side;
    label.style[way > 0 ? "left" : "right"] = `${(way > 0 ? edge : width - edge) + gap}px`;
    label.style.maxWidth = `${room(way)}px`;
    return label;
}

/**
 * @param {SequenceFrame} frame
 * @param {number} row
 */
function rowLabel(frame, row) {
    const {layout} = frame;
    const {steps, texts, nodes} = layout.data;
    const step = layout.steps[row];
    const mark = layout.markOf(row);
    const x = frame.xOf(steps.node[step]);
    const isMessage = mark === "send" || mark === "receive";
    const label = html("div",
        {class: `label ${isMessage ? "message" : "note"} is-${mark}`, title: texts[steps.sentence[step]]},
        ...isMessage ? messageWords(frame, row) : [icon(mark), html("span", {}, texts[steps.label[step]])]);
    if (mark === "violation" || Number.isNaN(x)) {
        label.classList.add("across");
        label.style.left = `${frame.gutter}px`;
        return label;
    }
    if (x < frame.gutter || x > frame.width) {
        label.prepend(html("b", {}, `${nodes[steps.node[step]]}: `));
    }
    const hasArrow = isMessage || mark === "drop";
    return setBeside(frame, label,
        {x, side: hasArrow ? frame.sideOfPeer(row) : 1, gap: mark === "drop" ? 24 : 12});
}

/**
 * @param {SequenceFrame} frame
 * @param {number} row
 */
function sequenceRow(frame, row) {
    const {layout, cursor} = frame;
    const {t} = layout.data.steps;
    const step = layout.steps[row];
    const state = step === cursor.step ? " current" : step > cursor.step ? " future" : "";
    const element = html("div", {class: `row${state}`});
    element.style.top = `${layout.tops[row] - frame.top}px`;
    element.style.height = `${layout.heightOf(row)}px`;
    if (layout.pauseBefore(row) > 0) {
        element.append(html("div", {class: "pause"}, `+${formatTime(layout.pauseBefore(row))}`));
    }
    if (layout.isNamed(row)) {
        const above = frame.rows.findLast((other) => other < row && layout.isNamed(other));
        const time = formatTime(t[step]);
        if (above === undefined || formatTime(t[layout.steps[above]]) !== time) {
            element.append(html("div", {class: "time"}, time));
        }
        element.append(rowLabel(frame, row));
    }
    return element;
}

/** @param {SequenceFrame} frame */
export function sequenceLabels(frame) {
    return frame.rows.map((row) => sequenceRow(frame, row));
}
