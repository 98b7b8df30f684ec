import {freshSheet} from "./canvas.js";
import {icon, onPress, part} from "./dom.js";
import {lastAtMost} from "./sorted.js";
import {formatCount, formatTime} from "./wording.js";

/**
 * @import {Colours} from "./canvas.js"
 * @import {Cursor} from "./cursor.js"
 * @import {Mark} from "./data.js"
 */

/**
 * The graver a fact, the taller its tick.
 * @type {Partial<Record<Mark, {colour: keyof Colours, height: number}>>}
 */
const ticks = {
    ghost: {colour: "ghost", height: 5},
    buffer: {colour: "buffer", height: 7},
    real: {colour: "real", height: 10},
    drop: {colour: "fault", height: 7},
    fault: {colour: "fault", height: 13},
    cut: {colour: "fault", height: 13},
    crash: {colour: "fault", height: 16},
    violation: {colour: "violation", height: 22},
};
const tickWidth = 3;
/** As in the style sheet. */
const thumbWidth = 14;

/** The scrubber, its buttons, and the current fact. It is spaced by order, since a race is brief. */
export class Timeline {
    /** @param {Cursor} cursor */
    constructor(cursor) {
        this.cursor = cursor;
        this.slider = part("scrubber", HTMLInputElement);
        this.canvas = part("ticks", HTMLCanvasElement);
        /** @type {{scope?: Int32Array, look?: string}} */
        this.drawn = {};
        this.slider.addEventListener("input", () =>
            cursor.seek(cursor.scope[this.slider.valueAsNumber]),
        );
        onPress("first", () => cursor.seek(cursor.scope[0]));
        onPress("back", () => cursor.stepOnce(-1));
        onPress("forward", () => cursor.stepOnce(1));
        onPress("last", () => cursor.seek(cursor.scope.at(-1)));
    }

    draw() {
        const {
            data: {steps, texts, marks},
            scope,
            step,
            count,
        } = this.cursor;
        const sentence = texts[steps.sentence[step]];
        const time = formatTime(steps.t[step]);
        this.slider.max = String(Math.max(0, scope.length - 1));
        this.slider.valueAsNumber = lastAtMost(scope, step);
        this.slider.ariaValueText = `${time}: ${sentence}`;
        part("now-time", HTMLElement).textContent = time;
        const now = part("now", HTMLElement);
        if (now.dataset.step !== String(step)) {
            now.dataset.step = String(step);
            now.replaceChildren(icon(marks[steps.mark[step]]), sentence);
            now.title = sentence;
        }
        part("now-step", HTMLElement).textContent =
            `step ${formatCount(step + 1)} of ${formatCount(count)}`;

        const look = `${this.canvas.clientWidth} ${getComputedStyle(this.canvas).color}`;
        if (this.drawn.scope !== scope || this.drawn.look !== look) {
            this.drawn = {scope, look};
            this.drawTicks();
        }
    }

    drawTicks() {
        const {
            data: {steps, marks},
            scope,
        } = this.cursor;
        const {pen, width, height, colours} = freshSheet(this.canvas);
        const tickOfMark = marks.map((mark) => ticks[mark]);
        const pitch = (width - thumbWidth) / Math.max(1, scope.length - 1) / (tickWidth + 1);
        /** @type {Map<number, {colour: keyof Colours, height: number}>} */
        const tallest = new Map();
        scope.forEach((step, index) => {
            const tick = tickOfMark[steps.mark[step]];
            const slot = Math.round(index * pitch);
            if (tick && tick.height > (tallest.get(slot)?.height ?? 0)) {
                tallest.set(slot, tick);
            }
        });
        for (const [slot, tick] of tallest) {
            pen.fillStyle = colours[tick.colour];
            pen.fillRect(
                slot * (tickWidth + 1) + (thumbWidth - tickWidth) / 2,
                height - tick.height,
                tickWidth,
                tick.height,
            );
        }
    }
}
