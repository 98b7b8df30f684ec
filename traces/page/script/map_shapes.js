// The shapes of the map. Each kind of thing has its own, so that colour is only a help.

import {grown} from "./boxes.js";

/**
 * @import {Box, Point} from "./boxes.js"
 * @import {Sheet} from "./canvas.js"
 * @import {Figure} from "./map_figures.js"
 * @import {Home} from "./map_ground.js"
 * @typedef {{colour: string, width?: number, dashes?: number[], opacity?: number}} Stroke
 */

/**
 * @param {Sheet} sheet
 * @param {Stroke} stroke
 */
function strokePath({pen}, {colour, width = 1, dashes = [], opacity = 1}) {
    Object.assign(pen, {strokeStyle: colour, lineWidth: width, globalAlpha: opacity});
    pen.setLineDash(dashes);
    pen.stroke();
    pen.setLineDash([]);
    pen.globalAlpha = 1;
}

/**
 * @param {Sheet} sheet
 * @param {string} colour
 */
function fillPath({pen}, colour, opacity = 1) {
    Object.assign(pen, {fillStyle: colour, globalAlpha: opacity});
    pen.fill("evenodd");
    pen.globalAlpha = 1;
}

/**
 * @param {Sheet} sheet
 * @param {Box[]} boxes
 */
function traceBoxes({pen}, ...boxes) {
    pen.beginPath();
    boxes.forEach(({x, y, width, height}) => pen.rect(x, y, width, height));
}

/**
 * @param {Sheet} sheet
 * @param {Box} box
 * @param {() => void} paint
 */
export function paintWithin(sheet, box, paint) {
    sheet.pen.save();
    traceBoxes(sheet, box);
    sheet.pen.clip();
    paint();
    sheet.pen.restore();
}

/**
 * @param {Sheet} sheet
 * @param {Point[]} points
 * @param {Stroke} stroke
 */
export function paintLine(sheet, points, stroke) {
    sheet.pen.beginPath();
    points.forEach(({x, y}) => sheet.pen.lineTo(x, y));
    strokePath(sheet, stroke);
}

/**
 * A cell whose process does not run is hatched.
 * @param {Sheet} sheet
 * @param {Home} home
 * @param {boolean} isStill
 */
export function paintCell(sheet, {box}, isStill) {
    traceBoxes(sheet, box);
    fillPath(sheet, sheet.colours.sunken);
    if (isStill) {
        paintWithin(sheet, box, () => {
            const {x, y, width, height} = box;
            const pitch = Math.max(9, (width + height) / 200);
            for (let along = 0; along < width + height; along += pitch) {
                paintLine(
                    sheet,
                    [
                        {x: x + along, y},
                        {x: x + along - height, y: y + height},
                    ],
                    {colour: sheet.colours.fault, opacity: 0.45},
                );
            }
        });
    }
}

/**
 * The band around a cell in which a real has a ghost in it.
 * @param {Sheet} sheet
 * @param {Home} home
 * @param {number} opacity
 */
export function paintMargin(sheet, {box, margin}, opacity) {
    traceBoxes(sheet, grown(box, margin), box);
    fillPath(sheet, sheet.colours.ghost, opacity);
    traceBoxes(sheet, grown(box, margin));
    strokePath(sheet, {colour: sheet.colours.ghost, dashes: [4, 4], opacity: 0.55});
}

/**
 * @param {Sheet} sheet
 * @param {Home} home
 * @param {boolean} isChosen
 */
export function paintBorder(sheet, {box}, isChosen) {
    traceBoxes(sheet, box);
    strokePath(
        sheet,
        isChosen ? {colour: sheet.colours.accent, width: 3} : {colour: sheet.colours.faint},
    );
}

/**
 * A real is a disc, a ghost a hollow diamond, and a missing real a broken ring.
 * @param {Sheet} sheet
 * @param {Figure[]} figures
 * @param {number} radius
 */
export function paintFigures(sheet, figures, radius) {
    const {pen, colours} = sheet;
    const width = radius > 4 ? 2 : 1;
    for (const {
        x,
        y,
        span: {kind},
    } of figures) {
        pen.beginPath();
        if (kind === "ghost") {
            pen.moveTo(x, y - radius);
            pen.lineTo(x + radius, y);
            pen.lineTo(x, y + radius);
            pen.lineTo(x - radius, y);
            pen.closePath();
        } else {
            pen.arc(x, y, radius, 0, 2 * Math.PI);
        }
        // A crowd's figures are too small for a second coat to show.
        if (kind === "real" || width > 1) {
            fillPath(sheet, kind === "real" ? colours.real : colours.panel);
        }
        if (kind !== "real") {
            strokePath(
                sheet,
                kind === "ghost"
                    ? {colour: colours.ghost, width}
                    : {colour: colours.fault, width, dashes: [3, 2]},
            );
        }
    }
}

/**
 * An arc from one node to another, bent so that the way back is another arc.
 * @param {Point} from
 * @param {Point} to
 * @param {number} lift How far its middle rises besides.
 * @returns {(share: number) => Point}
 */
export function arcBetween(from, to, lift) {
    const [across, down] = [to.x - from.x, to.y - from.y];
    const bend = Math.min(0.12, 10 / Math.hypot(across, down));
    return (share) => {
        const swell = 4 * share * (1 - share);
        return {
            x: from.x + across * share + down * bend * swell,
            y: from.y + down * share - (across * bend + lift) * swell,
        };
    };
}

/**
 * @param {Sheet} sheet
 * @param {(share: number) => Point} arc
 * @param {Stroke} stroke
 */
export function paintArc(sheet, arc, stroke) {
    paintLine(
        sheet,
        Array.from({length: 17}, (_, index) => arc(index / 16)),
        stroke,
    );
}

/**
 * A dart that points along the arc.
 * @param {Sheet} sheet
 * @param {(share: number) => Point} arc
 * @param {number} share
 * @param {string} colour
 * @param {number} size
 */
export function paintMessage(sheet, arc, share, colour, size) {
    const [at, ahead] = [arc(share), arc(share + 0.01)];
    const {pen} = sheet;
    pen.save();
    pen.translate(at.x, at.y);
    pen.rotate(Math.atan2(ahead.y - at.y, ahead.x - at.x));
    pen.beginPath();
    [
        [7, 0],
        [-6, 5.5],
        [-3, 0],
        [-6, -5.5],
    ].forEach(([x, y]) => pen.lineTo(x * size, y * size));
    fillPath(sheet, colour);
    pen.restore();
}

/**
 * @param {Sheet} sheet
 * @param {Point} at
 */
export function paintCross(sheet, {x, y}) {
    for (const slant of [-5, 5]) {
        paintLine(
            sheet,
            [
                {x: x - 5, y: y - slant},
                {x: x + 5, y: y + slant},
            ],
            {colour: sheet.colours.fault, width: 2.5},
        );
    }
}
