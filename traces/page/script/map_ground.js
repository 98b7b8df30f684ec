import {boxAround, centreOf, grown, tiles} from "./boxes.js";
import {none} from "./data.js";

/**
 * @import {Box, Point} from "./boxes.js"
 * @import {Data} from "./data.js"
 * @import {Span, World} from "./world.js"
 */

/**
 * @typedef {{x0: number, z0: number, x1: number, z1: number}} Extent In millimetres.
 * @typedef {{space: number, box: Box, scale: number,
 *     project: (x: number, z: number) => Point}} Field A space on the screen.
 * @typedef {{node: number, space: number, box: Box, margin: number, isChip: boolean}} Home
 *     Where a node is drawn: as a cell, or as a chip below the cells.
 * @typedef {{zoom: number, x: number, y: number}} Camera
 */

const chipPitch = {x: 92, y: 26};
const chipRowsMost = 2;

/** Where the spaces and the nodes are on the map. */
export class MapGround {
    /**
     * @param {Data} data
     * @param {World} world
     */
    constructor(data, world) {
        this.data = data;
        this.world = world;
        /**
         * All that each space ever covers, so that the map holds still.
         * @type {Map<number, Extent>}
         */
        this.extents = new Map();
        const {areas, places, spans, kinds} = data;
        areas.space.forEach((space, row) => {
            const [x, z] = [areas.x0[row], areas.z0[row]];
            this.extents.set(
                space,
                this.extents.get(space) ?? {x0: x, z0: z, x1: x + 1, z1: z + 1},
            );
            this.extend(space, x, z);
            this.extend(space, areas.x1[row], areas.z1[row]);
        });
        places.space.forEach((space, row) => this.extend(space, places.x[row], places.z[row]));

        const hosting = kinds.map((kind) => ["real", "ghost", "cell"].includes(kind));
        const isHost = new Uint8Array(data.nodes.length);
        for (let row = 0; row < spans.node.length; row++) {
            isHost[spans.node[row]] |= Number(hosting[spans.kind[row]]);
        }
        /** The nodes that take part, by name. */
        this.actors = [...data.nodes.keys()]
            .filter(
                (id) => isHost[id] || data.steps.node.includes(id) || data.steps.peer.includes(id),
            )
            .sort((left, right) =>
                data.nodes[left].localeCompare(data.nodes[right], "en", {numeric: true}),
            );
        /** Without geometry, each of these gets a plain box. */
        this.hosts = this.actors.filter((node) => isHost[node]);
        this.settled = new Set(this.extents.size > 0 ? areas.node : this.hosts);
    }

    /**
     * @param {number} space
     * @param {number} x
     * @param {number} z
     */
    extend(space, x, z) {
        const extent = this.extents.get(space);
        if (extent) {
            extent.x0 = Math.min(extent.x0, x);
            extent.z0 = Math.min(extent.z0, z);
            extent.x1 = Math.max(extent.x1, x);
            extent.z1 = Math.max(extent.z1, z);
        }
    }

    /**
     * @param {{width: number, height: number}} size
     * @param {Camera} camera
     * @param {number} step
     * @param {readonly Span[]} spans
     */
    layOut({width, height}, camera, step, spans) {
        const perRow = Math.max(1, Math.floor((width - 12) / chipPitch.x));
        const outsiders = this.actors.length - this.settled.size;
        const chipRows = Math.max(1, Math.min(chipRowsMost, Math.ceil(outsiders / perRow)));
        const stage = {x: 0, y: 0, width, height: Math.max(1, height - chipRows * chipPitch.y - 6)};
        const view = {
            x: camera.x,
            y: camera.y,
            width: width * camera.zoom,
            height: stage.height * camera.zoom,
        };
        const fields = this.fieldsIn(grown(view, -4));
        const cells = this.extents.size > 0 ? this.cellsAt(step, fields) : this.plainCells(view);

        const housed = new Set(cells.map(({node}) => node));
        const busy = new Set(
            spans
                .filter(({kind}) => ["real", "ghost", "flight"].includes(kind))
                .flatMap(({node, peer}) => [node, peer]),
        );
        const homeless = this.actors.filter((node) => !housed.has(node));
        const chosen = new Set(
            homeless
                .toSorted((left, right) => Number(busy.has(right)) - Number(busy.has(left)))
                .slice(0, perRow * chipRows),
        );
        const shelf = homeless.filter((node) => chosen.has(node));
        const columns = Math.ceil(shelf.length / chipRows);
        const chips = shelf.map((node, index) => ({
            node,
            space: none,
            margin: 0,
            isChip: true,
            box: boxAround(
                {
                    x:
                        width / 2 +
                        (((index % columns) - (columns - 1) / 2) * (width - 12)) / columns,
                    y: stage.height + 2 + (Math.floor(index / columns) + 0.5) * chipPitch.y,
                },
                chipPitch.x - 6,
                chipPitch.y - 5,
            ),
        }));
        return {stage, fields, homes: [...cells, ...chips]};
    }

    /**
     * @param {Box} view
     * @returns {Map<number, Field>}
     */
    fieldsIn(view) {
        const extents = [...this.extents];
        const aspect = extents.reduce(
            (sum, [, {x0, z0, x1, z1}]) => sum + (x1 - x0) / (z1 - z0) / extents.length,
            0,
        );
        const titleHeight = extents.length > 1 ? 14 : 0;
        return new Map(
            tiles(view, extents.length, aspect).map((tile, index) => {
                const [space, {x0, z0, x1, z1}] = extents[index];
                const room = grown(
                    {...tile, y: tile.y + titleHeight, height: tile.height - titleHeight},
                    -6,
                );
                const scale = Math.min(room.width / (x1 - x0), room.height / (z1 - z0));
                const box = boxAround(centreOf(room), (x1 - x0) * scale, (z1 - z0) * scale);
                /** @type {Field["project"]} */
                const project = (x, z) => ({
                    x: box.x + (x - x0) * scale,
                    y: box.y + (z1 - z) * scale,
                });
                return [space, {space, box, scale, project}];
            }),
        );
    }

    /**
     * @param {number} step
     * @param {Map<number, Field>} fields
     * @returns {Home[]}
     */
    cellsAt(step, fields) {
        const {node, space, x0, z0, x1, z1, range} = this.data.areas;
        return this.world.areas.overlapping(step).map((row) => {
            const {project, scale} = /** @type {Field} */ (fields.get(space[row]));
            const size = {width: (x1[row] - x0[row]) * scale, height: (z1[row] - z0[row]) * scale};
            return {
                node: node[row],
                space: space[row],
                margin: range[row] * scale,
                isChip: false,
                box: {...project(x0[row], z1[row]), ...size},
            };
        });
    }

    /**
     * @param {Box} view
     * @returns {Home[]}
     */
    plainCells(view) {
        return tiles(grown(view, -4), this.hosts.length, 1).map((tile, index) => ({
            node: this.hosts[index],
            space: none,
            box: grown(tile, -6),
            margin: 0,
            isChip: false,
        }));
    }
}
