import {html, icon, part} from "./dom.js";
import {Scroller} from "./scroller.js";
import {patternOf, stepsMatching, termsOf} from "./search.js";
import {lastAtMost, neighbour} from "./sorted.js";
import {formatCount, formatTime} from "./wording.js";

/** @import {Cursor} from "./cursor.js" */

/** As in the style sheet. */
const factHeight = 38;

/** The facts in sentences, and the search among them. */
export class FactList {
    /** @param {Cursor} cursor */
    constructor(cursor) {
        this.cursor = cursor;
        this.field = part("search", HTMLInputElement);
        this.list = part("facts", HTMLElement);
        this.rows = part("fact-rows", HTMLElement);
        this.scroller = new Scroller(this.list, () => this.drawRows());
        /** @type {Int32Array} */
        this.listed = cursor.scope;
        /** @type {{scope?: Int32Array, query?: string, step?: number}} */
        this.drawn = {};

        this.field.addEventListener("input", () => cursor.search(this.field.value));
        this.field.addEventListener("keydown", (event) => {
            if (event.key === "Enter" && !event.isComposing) {
                this.stepToMatch(event.shiftKey ? -1 : 1, {wraps: true});
            }
        });
        this.rows.addEventListener("click", (event) =>
            cursor.seek(this.listed[Math.floor(this.scroller.heightOf(event) / factHeight)]),
        );
    }

    /** @param {1 | -1} direction */
    stepToMatch(direction, {wraps = false} = {}) {
        this.relist();
        const otherEnd = wraps ? this.listed.at(direction > 0 ? 0 : -1) : undefined;
        this.cursor.seek(neighbour(this.listed, this.cursor.step, direction) ?? otherEnd);
    }

    relist() {
        const {data, scope, query} = this.cursor;
        if (this.drawn.scope === scope && this.drawn.query === query) {
            return;
        }
        this.drawn = {scope, query};
        this.listed = stepsMatching(data, scope, termsOf(query));
        if (this.field.value !== query) {
            this.field.value = query;
        }
        part("fact-count", HTMLElement).textContent =
            this.listed === scope
                ? formatCount(scope.length)
                : `${formatCount(this.listed.length)} of ${formatCount(scope.length)}`;
        const empty = part("no-facts", HTMLElement);
        empty.hidden = this.listed.length > 0;
        empty.textContent =
            this.cursor.shown === "all"
                ? "No fact matches."
                : "None of these facts matches. “Everything” has more.";
    }

    draw() {
        this.relist();
        this.scroller.resize(1, this.listed.length * factHeight);
        if (this.drawn.step !== this.cursor.step) {
            this.drawn.step = this.cursor.step;
            const top = lastAtMost(this.listed, this.cursor.step) * factHeight;
            this.scroller.reveal(top, top + factHeight);
        }
        this.drawRows();
    }

    drawRows() {
        const first = Math.floor(this.scroller.top / factHeight);
        const end = Math.ceil((this.scroller.top + this.scroller.view.height) / factHeight);
        const terms = termsOf(this.cursor.query);
        const pattern = terms.length > 0 ? patternOf(terms) : undefined;
        const visible = Array.from(this.listed.subarray(first, end));
        this.rows.replaceChildren(
            ...visible.map((step, offset) => this.row(step, first + offset, pattern)),
        );
        if (visible.includes(this.cursor.step)) {
            this.list.setAttribute("aria-activedescendant", `fact-${this.cursor.step}`);
        } else {
            this.list.removeAttribute("aria-activedescendant");
        }
    }

    /**
     * @param {number} step
     * @param {number} index
     * @param {RegExp | undefined} pattern
     */
    row(step, index, pattern) {
        const {steps, texts, marks} = this.cursor.data;
        const sentence = texts[steps.sentence[step]];
        const mark = marks[steps.mark[step]];
        const pieces = (pattern ? sentence.split(pattern) : [sentence]).map((piece, place) =>
            place % 2 === 1 ? html("mark", {}, piece) : piece,
        );
        const row = html(
            "div",
            {
                id: `fact-${step}`,
                class: `fact is-${mark}${step > this.cursor.step ? " future" : ""}`,
                role: "option",
                "aria-selected": String(step === this.cursor.step),
                "aria-posinset": index + 1,
                "aria-setsize": this.listed.length,
                title: sentence,
            },
            html("span", {class: "time"}, formatTime(steps.t[step])),
            icon(mark),
            html("span", {class: "sentence"}, ...pieces),
        );
        row.style.top = `${index * factHeight - this.scroller.top}px`;
        return row;
    }
}
