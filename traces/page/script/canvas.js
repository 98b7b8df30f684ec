// A canvas that is sharp, and has the style sheet's colours.

const colourNames = /** @type {const} */ ([
    "panel",
    "sunken",
    "ink",
    "faint",
    "rule",
    "accent",
    "real",
    "ghost",
    "buffer",
    "fault",
    "violation",
]);

/**
 * @typedef {Record<(typeof colourNames)[number], string>} Colours
 * @typedef {{pen: CanvasRenderingContext2D, width: number, height: number, colours: Colours,
 *     family: string}} Sheet
 */

/**
 * Clears the canvas, and scales it so that a unit is a CSS pixel.
 * @param {HTMLCanvasElement} canvas
 * @returns {Sheet}
 */
export function freshSheet(canvas) {
    const {clientWidth: width, clientHeight: height} = canvas;
    const [across, down] = [width, height].map((size) => Math.round(size * devicePixelRatio));
    if (canvas.width !== across || canvas.height !== down) {
        Object.assign(canvas, {width: across, height: down});
    }
    const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    pen.reset();
    pen.scale(devicePixelRatio, devicePixelRatio);
    const style = getComputedStyle(canvas);
    const colours = /** @type {Colours} */ (
        Object.fromEntries(colourNames.map((name) => [name, style.getPropertyValue(`--${name}`)]))
    );
    return {pen, width, height, colours, family: style.fontFamily};
}

/** @type {CanvasRenderingContext2D | undefined} */
let ruler;

/**
 * How wide a label of the diagram is. Asking the element would lay the page out for each.
 * @param {string} text
 * @param {boolean} isBold
 */
export function textWidth(text, isBold) {
    if (ruler === undefined) {
        ruler = /** @type {CanvasRenderingContext2D} */ (
            document.createElement("canvas").getContext("2d")
        );
        ruler.font = `12px ${getComputedStyle(document.body).fontFamily}`;
    }
    return ruler.measureText(text).width * (isBold ? 1.15 : 1);
}
