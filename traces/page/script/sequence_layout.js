import {none} from "./data.js";
import {Intervals} from "./intervals.js";
import {lastAtMost} from "./sorted.js";

/** @import {Data, Mark} from "./data.js" */

/** @type {Partial<Record<Mark, number>>} */
const rowHeights = {send: 21, receive: 10, violation: 62};
const noteHeight = 22;
const namedReceiveHeight = 22;
/** An arrow over more rows than this repeats its name where it lands. */
const shortArrowRows = 4;
const pauseHeight = 18;
const pauseMicroseconds = 250e3;
const sequenceMargin = 8;

/**
 * The sequence diagram's rows and columns. Each row has one label at most, so none overlap, and
 * heights show order, not duration.
 */
export class SequenceLayout {
    /**
     * @param {Data} data
     * @param {Int32Array} scope
     */
    constructor(data, scope) {
        const {steps, marks} = data;
        this.data = data;
        this.scope = scope;
        /** The step of each row. */
        this.steps = scope.filter((step) => marks[steps.mark[step]] !== "minor");
        const rowOfStep = new Int32Array(steps.t.length).fill(none);
        this.steps.forEach((step, row) => {
            rowOfStep[step] = row;
        });
        /** The row of the other end of each row's message, if that is drawn. */
        this.partners = this.steps.map((step) =>
            steps.link[step] === 0 ? none : rowOfStep[step + steps.link[step]],
        );

        this.tops = new Float64Array(this.steps.length);
        let top = sequenceMargin;
        for (let row = 0; row < this.steps.length; row++) {
            this.tops[row] = top + (this.pauseBefore(row) > 0 ? pauseHeight : 0);
            top = this.tops[row] + this.heightOf(row);
        }
        this.height = top + sequenceMargin;

        const rows = this.steps.map((_, row) => row);
        /** Each row is an interval as long as the arrow that leaves it, or an empty one. */
        this.arrows = new Intervals(
            rows,
            this.partners.map((partner, row) => (partner > row ? partner + 1 : none)),
        );
        this.nodes = this.nodesInOrder();
    }

    /** @param {number} row */
    markOf(row) {
        return this.data.marks[this.data.steps.mark[this.steps[row]]];
    }

    /** @param {number} row */
    isNamed(row) {
        return (
            this.markOf(row) !== "receive" ||
            this.partners[row] === none ||
            row - this.partners[row] > shortArrowRows
        );
    }

    /** @param {number} row */
    heightOf(row) {
        const mark = this.markOf(row);
        return mark === "receive" && this.isNamed(row)
            ? namedReceiveHeight
            : (rowHeights[mark] ?? noteHeight);
    }

    /**
     * Where the row touches its lifeline. A message's name is above its start and below its end.
     * @param {number} row
     */
    anchorOf(row) {
        const mark = this.markOf(row);
        return this.tops[row] + (mark === "send" ? 17 : mark === "receive" ? 5 : noteHeight / 2);
    }

    /**
     * The same for any step. One without a row falls between two.
     * @param {number} step
     */
    heightOfStep(step) {
        const row = lastAtMost(this.steps, step);
        if (step >= this.data.steps.t.length) {
            return this.height;
        }
        if (row < 0) {
            return 0;
        }
        return this.steps[row] === step ? this.anchorOf(row) : this.tops[row] + this.heightOf(row);
    }

    /**
     * How long nothing was drawn before this row, if that is long.
     * @param {number} row
     */
    pauseBefore(row) {
        const {
            hasGlobalClock,
            steps: {t},
        } = this.data;
        const pause = row > 0 && hasGlobalClock ? t[this.steps[row]] - t[this.steps[row - 1]] : 0;
        return pause >= pauseMicroseconds ? pause : 0;
    }

    /** Those that hold copies come first, since the story is mostly theirs. */
    nodesInOrder() {
        const {steps, nodes, marks} = this.data;
        const isDrawn = new Uint8Array(nodes.length);
        const hostsReals = new Uint8Array(nodes.length);
        for (const step of this.steps) {
            const mark = marks[steps.mark[step]];
            isDrawn[steps.node[step]] = 1;
            if (mark === "send" || mark === "receive") {
                isDrawn[steps.peer[step]] = 1;
            }
            hostsReals[steps.node[step]] |= Number(mark === "real");
        }
        this.data.areas.node.forEach((node) => {
            hostsReals[node] = 1;
        });
        return nodes
            .map((_, node) => node)
            .filter((node) => isDrawn[node])
            .sort(
                (left, right) =>
                    hostsReals[right] - hostsReals[left] ||
                    nodes[left].localeCompare(nodes[right], "en", {numeric: true}),
            );
    }
}
