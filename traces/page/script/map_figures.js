// Where each copy of an entity stands on the map.

import {boxAround, centreOf, encloses, grown, nearestIn} from "./boxes.js";

/**
 * @import {Box, Point} from "./boxes.js"
 * @import {Field, Home} from "./map_ground.js"
 * @import {Place, Span} from "./world.js"
 * @typedef {Point & {span: Span}} Figure A real, a ghost, or the last place of a missing real.
 */

/** With more figures than this, they shrink, and may touch. */
export const crowdSize = 24;
const figureGap = 17;
const figureOrder = ["real", "missing", "ghost"];

/**
 * The nearest spot that is clear of the figures, inside the box if it has one.
 * @param {Point} wanted
 * @param {Box} box
 * @param {Figure[]} figures
 */
function clearSpot(wanted, box, figures) {
    for (let turn = 0; turn < 60; turn++) {
        const reach = figureGap * Math.ceil(turn / 8);
        const angle = (turn * Math.PI) / 4;
        const spot = {x: wanted.x + reach * Math.sin(angle), y: wanted.y - reach * Math.cos(angle)};
        if (
            (turn === 0 || encloses(box, boxAround(spot, 0))) &&
            figures.every(({x, y}) => Math.hypot(x - spot.x, y - spot.y) >= figureGap - 1)
        ) {
            return spot;
        }
    }
    return wanted;
}

/**
 * A real stands where it is. A ghost stands in its own node's cell, as near to there as it can.
 * @param {{fields: Map<number, Field>, homes: Home[], stage: Box}} ground
 * @param {readonly Span[]} spans
 * @param {Place[]} places
 * @param {number} favourite This entity's figures never make way.
 */
export function placeFigures({fields, homes, stage}, spans, places, favourite) {
    const placeOf = new Map(places.map((place) => [place.entity, place]));
    const homesOf = Map.groupBy(homes, ({node}) => node);
    const copies = spans
        .filter(({kind}) => figureOrder.includes(kind))
        .sort(
            (left, right) =>
                Number(right.entity === favourite) - Number(left.entity === favourite) ||
                figureOrder.indexOf(left.kind) - figureOrder.indexOf(right.kind),
        );
    /** @type {Figure[]} */
    const figures = [];
    for (const span of copies) {
        const place = placeOf.get(span.entity);
        const at = place && fields.get(place.space)?.project(place.x, place.z);
        const own = homesOf.get(span.node);
        const home = own?.find(({space}) => space === place?.space) ?? own?.[0];
        const isSpread = copies.length <= crowdSize || span.entity === favourite;
        let room = stage;
        let wanted = at;
        if (home?.isChip && (span.kind !== "missing" || !at)) {
            wanted = {x: home.box.x + 9, y: home.box.y - 4};
        } else if (home && (span.kind === "ghost" || !at || place?.node !== span.node)) {
            room = grown(home.box, isSpread ? -12 : -4);
            const {x, y} = centreOf(room);
            wanted = nearestIn(room, at ?? {x, y: y + room.height / 4});
        }
        if (wanted) {
            figures.push({...(isSpread ? clearSpot(wanted, room, figures) : wanted), span});
        }
    }
    return figures;
}
