import {html} from "./dom.js";
import {clamp} from "./sorted.js";

/** Browsers cap an element's height, Firefox at about twice this. */
const tallestElement = 8e6;

/** A native scroll bar for content of any height, of which only the visible part exists. */
export class Scroller {
    /**
     * @param {HTMLElement} box Its first child stays in view, and is drawn into.
     * @param {() => void} onScroll
     */
    constructor(box, onScroll) {
        this.box = box;
        this.spacer = html("div", {class: "spacer"});
        box.append(this.spacer);
        this.height = 0;
        /** As of the last resize. Asking the element would lay the page out again. */
        this.view = {width: 0, height: 0};
        /** In the content's pixels, which may be finer than the scroll bar's. */
        this.top = 0;
        this.knownScrollTop = 0;
        this.left = 0;
        box.addEventListener("scroll", () => {
            const {scrollTop, scrollLeft} = box;
            // Whoever scrolls by script has drawn already.
            if (scrollTop === this.knownScrollTop && scrollLeft === this.left) {
                return;
            }
            if (scrollTop !== this.knownScrollTop) {
                this.top = scrollTop / this.scale();
            }
            this.knownScrollTop = scrollTop;
            this.left = scrollLeft;
            onScroll();
        });
    }

    /**
     * @param {number} width
     * @param {number} height
     */
    resize(width, height) {
        this.height = height;
        this.spacer.style.width = `${width}px`;
        this.spacer.style.height = `${Math.min(height, tallestElement)}px`;
        this.view = {width: this.box.clientWidth, height: this.box.clientHeight};
        this.left = this.box.scrollLeft;
        this.scrollTo(this.top);
    }

    /**
     * Scrolls no more than it takes to show that stretch with some of what surrounds it.
     * @param {number} top
     * @param {number} bottom
     */
    reveal(top, bottom) {
        const view = this.view.height;
        const margin = Math.max(0, (view - (bottom - top)) / 4);
        this.scrollTo(clamp(this.top, bottom + margin - view, top - margin));
    }

    /** @param {number} top */
    scrollTo(top) {
        this.top = Math.round(clamp(top, 0, this.height - this.view.height));
        this.box.scrollTop = this.top * this.scale();
        this.knownScrollTop = this.box.scrollTop;
    }

    /**
     * Where the pointer is, in the content.
     * @param {MouseEvent} event
     */
    heightOf(event) {
        return event.clientY - this.box.getBoundingClientRect().top + this.top;
    }

    scale() {
        const view = this.view.height;
        return this.height > tallestElement ? (tallestElement - view) / (this.height - view) : 1;
    }
}
