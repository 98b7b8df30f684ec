import {none} from "./data.js";
import {html, part, svg} from "./dom.js";
import {Scroller} from "./scroller.js";
import {sequenceRow} from "./sequence_labels.js";
import {SequenceLayout} from "./sequence_layout.js";
import {arrowsInView, sequenceLines} from "./sequence_lines.js";
import {clamp, lastAtMost} from "./sorted.js";
import {formatTime} from "./wording.js";

/**
 * @import {Cursor} from "./cursor.js"
 * @import {World} from "./world.js"
 */

/**
 * The part of the diagram that is in view.
 * @typedef {object} SequenceFrame
 * @property {SequenceLayout} layout
 * @property {Cursor} cursor
 * @property {number[]} rows
 * @property {number} top
 * @property {number} width
 * @property {number} height
 * @property {number} gutter The times are left of this.
 * @property {(node: number) => number} xOf NaN for a node without a lifeline.
 * @property {(row: number) => {x: number, y: number}} pointOf Where the row meets its lifeline.
 * @property {(row: number) => number} sideOfPeer -1 for left, 1 for right.
 */

const columnWidthLeast = 62;
const digitWidth = 7;

/** The space-time diagram. Only the rows in view exist. */
export class SequenceView {
    /**
     * @param {Cursor} cursor
     * @param {World} world
     */
    constructor(cursor, world) {
        this.cursor = cursor;
        this.world = world;
        this.box = part("sequence", HTMLElement);
        this.heads = part("lifeline-heads", HTMLElement);
        this.scroller = new Scroller(this.box, () => this.drawFrame());
        this.layout = this.layOut();
        this.revealedStep = none;
        const {t} = cursor.data.steps;
        const widest = Math.max(formatTime(t[0]).length, formatTime(t[t.length - 1]).length);
        this.gutter = 10 + digitWidth * widest;
        part("sequence-rows", HTMLElement).addEventListener("click", (event) =>
            cursor.seek(
                this.layout.steps[lastAtMost(this.layout.tops, this.scroller.heightOf(event))],
            ),
        );
    }

    layOut() {
        const {data, scope} = this.cursor;
        const layout = new SequenceLayout(data, scope);
        this.heads.replaceChildren(
            ...layout.nodes.map((id) => {
                const head = html(
                    "button",
                    {class: "head", title: data.nodes[id]},
                    html("b", {}, data.nodes[id]),
                    html("small", {}),
                );
                head.addEventListener("click", () => this.cursor.choose({kind: "node", id}));
                head.addEventListener("focus", () => {
                    this.revealNode(id);
                    this.drawFrame();
                });
                return head;
            }),
        );
        return layout;
    }

    columnWidth() {
        const room = this.box.clientWidth - this.gutter;
        return Math.max(columnWidthLeast, Math.floor(room / Math.max(1, this.layout.nodes.length)));
    }

    /** @param {number} node */
    revealNode(node) {
        const left = this.layout.nodes.indexOf(node) * this.columnWidth();
        if (left >= 0) {
            const right = this.gutter + left + this.columnWidth();
            this.box.scrollLeft = clamp(this.box.scrollLeft, right - this.box.clientWidth, left);
            this.scroller.left = this.box.scrollLeft;
        }
    }

    draw() {
        const {scope, step, data, entity} = this.cursor;
        if (this.layout.scope !== scope) {
            this.layout = this.layOut();
            this.revealedStep = none;
        }
        this.scroller.resize(
            this.gutter + this.layout.nodes.length * this.columnWidth(),
            this.layout.height,
        );
        if (this.revealedStep !== step) {
            this.revealedStep = step;
            const y = this.layout.heightOfStep(step);
            this.scroller.reveal(y - 10, y + 50);
            this.revealNode(data.steps.node[step]);
        }
        part("shaded-for", HTMLElement).textContent =
            entity === none ? "" : `roles of ${data.entities[entity]}`;
        this.drawFrame();
    }

    /** @returns {SequenceFrame} */
    frame() {
        const {
            layout,
            cursor,
            gutter,
            scroller: {top},
        } = this;
        const {
            view: {width, height},
            left: scrollLeft,
        } = this.scroller;
        const columnWidth = this.columnWidth();
        const xs = new Map(
            layout.nodes.map((node, column) => [
                node,
                Math.round(gutter + (column + 0.5) * columnWidth - scrollLeft),
            ]),
        );
        const first = Math.max(0, lastAtMost(layout.tops, top));
        const length = lastAtMost(layout.tops, top + height) + 1 - first;
        /** @param {number} node */
        const xOf = (node) => xs.get(node) ?? NaN;
        const {node: nodeOf, peer: peerOf} = cursor.data.steps;
        /** @param {number} row */
        const pointOf = (row) => ({
            x: xOf(nodeOf[layout.steps[row]]),
            y: layout.anchorOf(row) - top,
        });
        /** @param {number} row */
        const sideOfPeer = (row) => {
            const partner = layout.markOf(row) === "drop" ? none : layout.partners[row];
            const x = partner === none ? xOf(peerOf[layout.steps[row]]) : pointOf(partner).x;
            return x < pointOf(row).x ? -1 : 1;
        };
        const rows = Array.from({length}, (_, offset) => first + offset);
        return {layout, cursor, rows, top, width, height, gutter, xOf, pointOf, sideOfPeer};
    }

    drawFrame() {
        const frame = this.frame();
        const {layout, rows, top, width} = frame;
        const spans = this.world.spansWithin(
            layout.steps[rows[0] - 1] ?? 0,
            layout.steps[rows[0] + rows.length] ?? this.cursor.count,
        );
        const y = layout.heightOfStep(this.cursor.step) - top;
        const arrows = arrowsInView(frame);
        this.drawHeads();
        part("sequence-lines", SVGElement).replaceChildren(
            svg("path", {class: "now-line", d: `M${frame.gutter} ${y}H${width}`}),
            ...sequenceLines(frame, spans, arrows),
        );
        part("sequence-rows", HTMLElement).replaceChildren(
            ...rows.map((row) => sequenceRow(frame, row, arrows)),
        );
    }

    drawHeads() {
        const columnWidth = this.columnWidth();
        const {step, entity, subject} = this.cursor;
        const roles = Map.groupBy(
            this.world
                .spansAt(step)
                .filter(
                    (span) =>
                        span.kind === "process" ||
                        (span.entity === entity && ["real", "ghost", "base"].includes(span.kind)),
                ),
            ({node}) => node,
        );
        this.heads.style.marginLeft = `${this.gutter - this.scroller.left}px`;
        this.heads.style.gridAutoColumns = `${columnWidth}px`;
        this.layout.nodes.forEach((node, column) => {
            const head = this.heads.children[column];
            const held = roles.get(node) ?? [];
            head.className = ["head", ...held.map(({kind}) => `is-${kind}`)].join(" ");
            head.ariaPressed = String(subject.kind === "node" && subject.id === node);
            const words = held.map(({name}) => name).join(", ");
            if (head.children[1].textContent !== words) {
                head.children[1].textContent = words;
            }
        });
    }
}
