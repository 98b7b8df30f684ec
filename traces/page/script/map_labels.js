import {boxAround, encloses, overlaps} from "./boxes.js";

/**
 * @import {Box, Point} from "./boxes.js"
 * @import {Sheet} from "./canvas.js"
 * @typedef {{ink: string, fill?: string, edge?: string, isBold?: boolean,
 *     widthMost?: number}} LabelStyle
 */

const labelHeight = 17;
const labelPadding = 5;
const sidesToTry = [
    [0, -1],
    [0, 1],
    [1, 0],
    [-1, 0],
    [1, -1],
    [-1, -1],
    [1, 1],
    [-1, 1],
];

/** Writes on the map only where there is room, so that no label covers another, or a figure. */
export class MapLabels {
    /**
     * @param {Sheet} sheet
     * @param {Box[]} taken
     */
    constructor(sheet, taken) {
        this.sheet = sheet;
        this.taken = taken;
        /** @type {{box: Box, text: string, style: LabelStyle}[]} */
        this.placed = [];
    }

    /**
     * @param {string} text
     * @param {Point} anchor
     * @param {number[]} gaps How far from the anchor to try, in turn. 0 is on it.
     * @param {Box} within
     * @param {LabelStyle} style
     */
    place(text, anchor, gaps, within, style) {
        const shown = this.shortened(text, style);
        const width = this.sheet.pen.measureText(shown).width + 2 * labelPadding;
        const box = gaps
            .flatMap((gap) =>
                (gap === 0 ? [[0, 0]] : sidesToTry).map(([across, down]) =>
                    boxAround(
                        {
                            x: anchor.x + across * (gap + width / 2),
                            y: anchor.y + down * (gap + labelHeight / 2),
                        },
                        width,
                        labelHeight,
                    ),
                ),
            )
            .find(
                (tried) =>
                    encloses(within, tried) && !this.taken.some((other) => overlaps(tried, other)),
            );
        if (box) {
            this.taken.push(box);
            this.placed.push({box, text: shown, style});
        }
        return box;
    }

    /**
     * Fills a box that is the label's alone.
     * @param {string} text
     * @param {Box} box
     * @param {LabelStyle} style
     */
    put(text, box, style) {
        this.taken.push(box);
        this.placed.push({
            box,
            style,
            text: this.shortened(text, {...style, widthMost: box.width - 6}),
        });
        return box;
    }

    paint() {
        const {pen, colours} = this.sheet;
        pen.textAlign = "center";
        pen.textBaseline = "middle";
        for (const {
            box: {x, y, width, height},
            text,
            style,
        } of this.placed) {
            pen.beginPath();
            pen.roundRect(x, y, width, height, 4);
            pen.fillStyle = style.fill ?? colours.panel;
            pen.fill();
            pen.lineWidth = 1;
            pen.strokeStyle = style.edge ?? "transparent";
            pen.stroke();
            this.setFont(style);
            pen.fillStyle = style.ink;
            pen.fillText(text, x + width / 2, y + height / 2 + 0.5);
        }
    }

    /** @param {LabelStyle} style */
    setFont({isBold}) {
        this.sheet.pen.font = `${isBold ? 700 : 400} 11px ${this.sheet.family}`;
    }

    /**
     * @param {string} text
     * @param {LabelStyle} style
     */
    shortened(text, style) {
        this.setFont(style);
        const letters = [...text].slice(0, 80);
        let shown = text;
        while (
            letters.length > 1 &&
            this.sheet.pen.measureText(shown).width > (style.widthMost ?? 170)
        ) {
            letters.pop();
            shown = `${letters.join("")}…`;
        }
        return shown;
    }
}
