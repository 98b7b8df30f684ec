import {icon, onPress, part} from "./dom.js";
import {clamp, lastAtMost} from "./sorted.js";

/** @import {Cursor} from "./cursor.js" */

const factsPerSecond = 4;
/** Up to this many facts, playing one by one takes under a minute. */
const shortScope = 200;
/** A tab in the background gets no frames, and should not leap ahead on its return. */
const frameSecondsMost = 0.25;

/** Moves the cursor by itself: fact by fact, or by the trace's clock. */
export class Player {
    /** @param {Cursor} cursor */
    constructor(cursor) {
        this.cursor = cursor;
        this.button = part("play", HTMLButtonElement);
        this.speed = part("speed", HTMLSelectElement);
        this.frame = 0;
        this.factsDue = 0;
        // Clocks that disagree cannot pace anything.
        this.speed.disabled = !cursor.data.hasGlobalClock;
        this.speed.value = this.speed.disabled || cursor.scope.length <= shortScope ? "facts" : "1";
        onPress("play", () => this.toggle());
    }

    toggle() {
        if (this.frame !== 0) {
            this.pause();
            return;
        }
        if (this.isAtEnd()) {
            this.cursor.seek(this.cursor.scope[0]);
        }
        this.showButton("pause", "Pause");
        this.awaitFrame(performance.now());
    }

    pause() {
        cancelAnimationFrame(this.frame);
        this.frame = 0;
        this.showButton("play", "Play");
    }

    /** @param {number} before */
    awaitFrame(before) {
        this.frame = requestAnimationFrame((now) => {
            this.advance(clamp((now - before) / 1000, 0, frameSecondsMost));
            if (this.isAtEnd()) {
                this.pause();
            } else {
                this.awaitFrame(now);
            }
        });
    }

    /** @param {number} seconds */
    advance(seconds) {
        const {cursor} = this;
        if (this.speed.value === "facts") {
            this.factsDue += seconds * factsPerSecond;
            if (this.factsDue >= 1) {
                this.factsDue %= 1;
                cursor.stepOnce(1);
            }
            return;
        }
        const time = cursor.time + seconds * Number(this.speed.value) * 1e6;
        const step = lastAtMost(cursor.data.steps.t, time);
        cursor.seek(Math.min(step, cursor.scope.at(-1) ?? step), time);
    }

    isAtEnd() {
        return this.cursor.step >= (this.cursor.scope.at(-1) ?? 0);
    }

    /**
     * @param {string} symbol
     * @param {string} label
     */
    showButton(symbol, label) {
        this.button.replaceChildren(icon(symbol));
        this.button.ariaLabel = label;
    }
}
