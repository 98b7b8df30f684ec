// The words of the sequence diagram, row by row.

import {textWidth} from "./canvas.js";
import {none} from "./data.js";
import {html, icon} from "./dom.js";
import {clamp} from "./sorted.js";
import {formatTime} from "./wording.js";

/**
 * @import {Arrow} from "./sequence_lines.js"
 * @import {SequenceFrame} from "./sequence_view.js"
 */

/**
 * @param {SequenceFrame} frame
 * @param {number} row
 */
function labelWords({layout, cursor}, row) {
    const {steps, texts, nodes, entities} = layout.data;
    const step = layout.steps[row];
    const [words, entity, mark] = [
        texts[steps.label[step]],
        steps.entity[step],
        layout.markOf(row),
    ];
    const peer = nodes[steps.peer[step]] ?? "another node";
    const asides = [];
    if (entity !== none && entity !== cursor.entity && !words.includes(entities[entity])) {
        asides.push(`for ${entities[entity]}`);
    }
    if (mark === "receive") {
        asides.push(`from ${peer}`);
    } else if (
        mark === "send" &&
        (layout.partners[row] === none || layout.isNamed(layout.partners[row]))
    ) {
        asides.push(`to ${peer}${steps.isPaired[step] ? "" : ", not received"}`);
    }
    return [words, html("small", {}, ["", ...asides].join(" "))];
}

/**
 * Whether the arrow runs through the box.
 * @param {Arrow} arrow
 * @param {{left: number, right: number, top: number, bottom: number}} box
 */
function crosses({x0, y0, x1, y1}, {left, right, top, bottom}) {
    const xs = [top, bottom].map((y) => x0 + (x1 - x0) * clamp((y - y0) / (y1 - y0), 0, 1));
    return y0 < bottom && y1 > top && Math.min(...xs) < right && Math.max(...xs) > left;
}

/**
 * Sets the label on the side of its lifeline where it is whole, and covers the fewest arrows.
 * @param {SequenceFrame} frame
 * @param {number} row
 * @param {HTMLElement} label
 * @param {Arrow[]} arrows
 */
function setBeside(frame, row, label, arrows) {
    const {layout, gutter, width} = frame;
    const mark = layout.markOf(row);
    const isMessage = mark === "send" || mark === "receive";
    const edge = clamp(frame.pointOf(row).x, gutter, width);
    const needed =
        textWidth(label.textContent ?? "", mark === "fault" || mark === "crash") +
        (isMessage ? 6 : 34);
    const top = layout.tops[row] - frame.top + (mark === "receive" ? 8 : 1);
    const bottom = top + (isMessage ? 14 : 20);
    const towardsPeer = frame.sideOfPeer(row);
    const preferred =
        mark === "receive" ? -towardsPeer : isMessage || mark === "drop" ? towardsPeer : 1;
    const [best] = [preferred, -preferred]
        .map((side) => {
            const gap = mark === "drop" && side === preferred ? 32 : 11;
            const near = edge + side * gap;
            const room = side > 0 ? width - 2 - near : near - gutter;
            const far = near + side * Math.min(needed, room);
            const box = {left: Math.min(near, far), right: Math.max(near, far), top, bottom};
            const covered = arrows.filter((arrow) => crosses(arrow, box)).length;
            return {
                side,
                near,
                room,
                cost:
                    Math.max(0, needed - room) +
                    Math.min(covered, 12) +
                    (side === preferred ? 0 : 1.5),
            };
        })
        .sort((one, other) => one.cost - other.cost);
    label.style[best.side > 0 ? "left" : "right"] =
        `${best.side > 0 ? best.near : width - best.near}px`;
    label.classList.add(best.side > 0 ? "rightwards" : "leftwards");
    label.style.maxWidth = `${best.room}px`;
}

/**
 * @param {SequenceFrame} frame
 * @param {number} row
 * @param {Arrow[]} arrows
 */
function rowLabel(frame, row, arrows) {
    const {layout} = frame;
    const {steps, texts, nodes} = layout.data;
    const step = layout.steps[row];
    const mark = layout.markOf(row);
    const x = frame.xOf(steps.node[step]);
    const isMessage = mark === "send" || mark === "receive";
    const label = html(
        "div",
        {
            class: `label ${isMessage ? "message" : "note"} is-${mark}`,
            title: texts[steps.sentence[step]],
        },
        ...(isMessage
            ? labelWords(frame, row)
            : [icon(mark), html("span", {}, ...labelWords(frame, row))]),
    );
    if (mark === "violation" || mark === "cut" || Number.isNaN(x)) {
        label.classList.add("across");
        label.style.left = `${frame.gutter}px`;
        return label;
    }
    if (x < frame.gutter || x > frame.width) {
        label.prepend(html("b", {}, `${nodes[steps.node[step]]}: `));
    }
    setBeside(frame, row, label, arrows);
    return label;
}

/**
 * @param {SequenceFrame} frame
 * @param {number} row
 * @param {Arrow[]} arrows
 */
export function sequenceRow(frame, row, arrows) {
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
        element.append(rowLabel(frame, row, arrows));
    }
    return element;
}
