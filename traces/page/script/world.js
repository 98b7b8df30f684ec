import {none} from "./data.js";
import {Intervals} from "./intervals.js";
import {lastAtMost} from "./sorted.js";

/**
 * @import {Data, SpanKind} from "./data.js"
 * @typedef {{begin: number, end: number, kind: SpanKind, node: number, peer: number,
 *     entity: number, name: string, words: string}} Span
 * @typedef {{begin: number, entity: number, node: number, space: number, x: number,
 *     z: number}} Place
 */

/** How things stood at any step. The page knows no rule of the protocol: it only looks up. */
export class World {
    /** @param {Data} data */
    constructor(data) {
        this.data = data;
        this.spans = new Intervals(data.spans.begin, data.spans.end);
        this.places = new Intervals(data.places.begin, data.places.end);
        this.areas = new Intervals(data.areas.begin, data.areas.end);
        /**
         * Several views ask for the same step.
         * @type {{step: number, spans: Span[]}}
         */
        this.latest = {step: NaN, spans: []};
        /** @type {{begins: number[], rows: number[]}[]} */
        this.journeys = data.entities.map(() => ({begins: [], rows: []}));
        data.places.entity.forEach((entity, row) => {
            this.journeys[entity].begins.push(data.places.begin[row]);
            this.journeys[entity].rows.push(row);
        });
    }

    /**
     * @param {number} step
     * @returns {readonly Span[]}
     */
    spansAt(step) {
        if (this.latest.step !== step) {
            this.latest = {step, spans: this.spansWithin(step, step)};
        }
        return this.latest.spans;
    }

    /**
     * @param {number} first
     * @param {number} last
     * @returns {Span[]}
     */
    spansWithin(first, last) {
        const {spans, kinds, texts} = this.data;
        return this.spans
            .overlapping(first, last)
            .map((row) => ({
                begin: spans.begin[row],
                end: spans.end[row],
                kind: kinds[spans.kind[row]],
                node: spans.node[row],
                peer: spans.peer[row],
                entity: spans.entity[row],
                name: texts[spans.name[row]],
                words: texts[spans.words[row]],
            }));
    }

    /** @param {number} step */
    placesAt(step) {
        return this.places.overlapping(step).map((row) => this.place(row));
    }

    /**
     * The entity's latest places, oldest first.
     * @param {number} entity
     * @param {number} step
     * @param {number} most
     */
    path(entity, step, most) {
        if (entity === none) {
            return [];
        }
        const {begins, rows} = this.journeys[entity];
        const end = lastAtMost(begins, step) + 1;
        return rows.slice(Math.max(0, end - most), end).map((row) => this.place(row));
    }

    /**
     * @param {number} row
     * @returns {Place}
     */
    place(row) {
        const {begin, entity, node, space, x, z} = this.data.places;
        return {
            begin: begin[row],
            entity: entity[row],
            node: node[row],
            space: space[row],
            x: x[row],
            z: z[row],
        };
    }
}
