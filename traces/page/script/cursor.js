import {none} from "./data.js";
import {clamp, indicesWhere, neighbour} from "./sorted.js";

/**
 * @import {Data, Show} from "./data.js"
 * @typedef {{kind: "entity" | "node", id: number}} Subject
 */

/** Where the reader is, and what they chose to see. Every view draws from this. */
export class Cursor {
    /**
     * @param {Data} data
     * @param {() => void} onChange
     */
    constructor(data, onChange) {
        this.data = data;
        this.onChange = onChange;
        this.count = data.steps.t.length;
        this.step = data.opening.step;
        /** Runs on between two steps while the page plays. */
        this.time = data.steps.t[this.step];
        /** Whose roles shade the lifelines: the entity that was last chosen. */
        this.entity = data.opening.entity;
        /** @type {Subject} */
        this.subject =
            this.entity === none
                ? {kind: "node", id: data.nodes.length > 0 ? 0 : none}
                : {kind: "entity", id: this.entity};
        this.hasCause = data.steps.isCause.includes(1);
        this.shown = data.opening.show;
        this.query = "";
        /** The steps that are shown. */
        this.scope = this.stepsInScope();
    }

    /**
     * @param {number | undefined} step Without one, the cursor stays.
     * @param {number} [time]
     */
    seek(step, time) {
        this.step = clamp(step ?? this.step, 0, this.count - 1);
        this.time = time ?? this.data.steps.t[this.step];
        this.onChange();
    }

    /** @param {1 | -1} direction */
    stepOnce(direction) {
        this.seek(neighbour(this.scope, this.step, direction));
    }

    /**
     * Passes over plain traffic and bookkeeping.
     * @param {1 | -1} direction
     */
    stepToNotable(direction) {
        const {marks, steps} = this.data;
        this.seek(
            neighbour(
                this.scope,
                this.step,
                direction,
                (step) => !["minor", "send", "receive"].includes(marks[steps.mark[step]]),
            ),
        );
    }

    /** Goes round, if there are several. */
    stepToViolation() {
        const steps = this.data.violations.map(({step}) => step);
        this.seek(steps[(steps.indexOf(this.step) + 1) % steps.length]);
    }

    /** @param {Subject} subject */
    choose(subject) {
        this.subject = subject;
        if (subject.kind === "entity") {
            this.entity = subject.id;
        }
        if (this.shown === "subject") {
            this.scope = this.stepsInScope();
        }
        this.onChange();
    }

    /** @param {Show} shown */
    show(shown) {
        this.shown = shown === "cause" && !this.hasCause ? "all" : shown;
        this.scope = this.stepsInScope();
        this.onChange();
    }

    /** @param {string} query */
    search(query) {
        this.query = query;
        this.onChange();
    }

    /** @param {Subject} subject */
    nameOf({kind, id}) {
        return (kind === "entity" ? this.data.entities : this.data.nodes)[id] ?? "";
    }

    stepsInScope() {
        const {steps, marks} = this.data;
        const {kind, id} = this.subject;
        /** @param {number} step */
        const isAboutSubject = (step) =>
            marks[steps.mark[step]] === "cut" ||
            (kind === "entity"
                ? steps.entity[step] === id || marks[steps.mark[step]] === "crash"
                : steps.node[step] === id || steps.peer[step] === id);
        const isShown = {
            cause: (/** @type {number} */ step) => steps.isCause[step] === 1,
            subject: isAboutSubject,
            all: () => true,
        }[this.shown];
        return indicesWhere(
            this.count,
            (step) => isShown(step) || marks[steps.mark[step]] === "violation",
        );
    }
}
