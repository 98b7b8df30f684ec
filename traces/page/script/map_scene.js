import {boxAround, centreOf} from "./boxes.js";
import {crowdSize, placeFigures} from "./map_figures.js";
import {MapLabels} from "./map_labels.js";
import {
    arcBetween,
    paintArc,
    paintBorder,
    paintCell,
    paintCross,
    paintFigures,
    paintLine,
    paintMargin,
    paintMessage,
    paintWithin,
} from "./map_shapes.js";
import {clamp} from "./sorted.js";

/**
 * @import {Point} from "./boxes.js"
 * @import {Sheet} from "./canvas.js"
 * @import {Cursor, Subject} from "./cursor.js"
 * @import {Figure} from "./map_figures.js"
 * @import {Camera, Home, MapGround} from "./map_ground.js"
 * @import {Span, World} from "./world.js"
 */

const linksMost = 48;
const dartsPerLinkMost = 6;
const namedLinksMost = 3;
/** Chips stand in a row, so an arc between two would run under the others. */
const chipArcLift = 30;
const namedFiguresMost = 14;
const pathsMost = 300;
const pathPlaces = {chosen: 600, other: 40};

/** One picture of the map, at the cursor. */
export class MapScene {
    /**
     * @param {Sheet} sheet
     * @param {{cursor: Cursor, world: World, ground: MapGround, camera: Camera}} view
     */
    constructor(sheet, {cursor, world, ground, camera}) {
        this.sheet = sheet;
        this.cursor = cursor;
        this.world = world;
        this.spans = world.spansAt(cursor.step);
        this.layout = ground.layOut(sheet, camera, cursor.step, this.spans);
        this.figures = placeFigures(
            this.layout,
            this.spans,
            world.placesAt(cursor.step),
            cursor.entity,
        );
        this.isCrowded = this.figures.length > crowdSize;
        this.chosen = this.figures.filter(({span}) => span.entity === cursor.entity);
        this.labels = new MapLabels(
            sheet,
            (this.isCrowded ? this.chosen : this.figures).map((figure) => boxAround(figure, 16)),
        );
        this.stillness = new Map(
            this.spans.filter(({kind}) => kind === "process").map(({node, name}) => [node, name]),
        );
        /** @type {{home: Home, at: Point}[]} */
        this.badges = [];
    }

    paint() {
        const {stage, homes} = this.layout;
        this.nameSpaces();
        this.badges = homes.map((home) => ({home, at: centreOf(this.nameNode(home) ?? home.box)}));
        paintWithin(this.sheet, stage, () => {
            this.paintCells();
            this.paintPaths();
        });
        this.paintCuts();
        this.nameFigures(this.chosen);
        const traffic = this.paintTraffic();
        for (const {words, at} of traffic.slice(0, this.isCrowded ? 0 : namedLinksMost)) {
            this.labels.place(words, at, [9, 18, 30], stage, {
                ink: this.sheet.colours.accent,
                edge: this.sheet.colours.accent,
            });
        }
        const others = this.figures.filter(
            ({span}) => span.kind !== "ghost" && span.entity !== this.cursor.entity,
        );
        this.nameFigures(others.length <= namedFiguresMost ? others : []);
        // A crowd lies under the labels. Other figures may stand on a chip.
        const rest = this.figures.filter(({span}) => span.entity !== this.cursor.entity);
        paintFigures(this.sheet, this.isCrowded ? rest : [], 2.5);
        this.labels.paint();
        paintFigures(this.sheet, this.isCrowded ? [] : rest, 4.5);
        paintFigures(this.sheet, this.chosen, 7);
    }

    /**
     * @param {Point} point
     * @returns {Subject | undefined}
     */
    subjectAt(point) {
        /** @param {Figure} figure */
        const distance = ({x, y}) => Math.hypot(x - point.x, y - point.y);
        const [figure] = this.figures
            .filter((near) => distance(near) < 10)
            .sort((left, right) => distance(left) - distance(right));
        const home = this.layout.homes.findLast(
            ({box: {x, y, width, height}}) =>
                point.x >= x && point.x < x + width && point.y >= y && point.y < y + height,
        );
        return figure
            ? {kind: "entity", id: figure.span.entity}
            : home && {kind: "node", id: home.node};
    }

    nameSpaces() {
        const {fields, stage} = this.layout;
        for (const {space, box} of fields.size > 1 ? fields.values() : []) {
            this.labels.place(
                this.cursor.data.spaces[space],
                {x: centreOf(box).x, y: box.y - 10},
                [0, 4],
                stage,
                {ink: this.sheet.colours.faint, widthMost: box.width},
            );
        }
    }

    /** @param {Home} home */
    nameNode({node, box, isChip}) {
        const {colours} = this.sheet;
        const stillness = this.stillness.get(node);
        const text = this.cursor.data.nodes[node] + (stillness ? `: ${stillness}` : "");
        const style = this.isChosenNode(node)
            ? {ink: colours.panel, fill: colours.accent}
            : stillness
              ? {ink: colours.fault, edge: colours.fault}
              : {ink: colours.ink, edge: colours.faint};
        return isChip
            ? this.labels.put(text, box, style)
            : this.labels.place(text, centreOf(box), [0, 6, 14, 24], this.layout.stage, {
                  ...style,
                  isBold: true,
                  widthMost: Math.max(50, box.width - 14),
              });
    }

    /** @param {number} node */
    isChosenNode(node) {
        return this.cursor.subject.kind === "node" && this.cursor.subject.id === node;
    }

    paintCells() {
        const cells = this.layout.homes.filter(({isChip}) => !isChip);
        const chosen = cells.filter(({node}) => this.isChosenNode(node));
        cells.forEach((cell) => paintCell(this.sheet, cell, this.stillness.has(cell.node)));
        for (const {space, box} of this.layout.fields.values()) {
            const margined = (chosen.length > 0 ? chosen : cells).filter(
                (cell) => cell.space === space,
            );
            paintWithin(this.sheet, box, () =>
                margined.forEach((cell) =>
                    paintMargin(this.sheet, cell, 0.2 / Math.max(2, margined.length)),
                ),
            );
        }
        cells.forEach((cell) => paintBorder(this.sheet, cell, false));
        chosen.forEach((cell) => paintBorder(this.sheet, cell, true));
    }

    paintPaths() {
        const {colours} = this.sheet;
        const shown = this.figures.length > pathsMost ? this.chosen : this.figures;
        const walkers = new Set(shown.map(({span}) => span.entity));
        for (const entity of walkers) {
            const isChosen = entity === this.cursor.entity;
            const path = this.world.path(
                entity,
                this.cursor.step,
                pathPlaces[isChosen ? "chosen" : "other"],
            );
            const space = path.at(-1)?.space;
            const field = space === undefined ? undefined : this.layout.fields.get(space);
            const lastElsewhere = path.findLastIndex((place) => place.space !== space);
            paintLine(
                this.sheet,
                path.slice(lastElsewhere + 1).flatMap(({x, z}) => field?.project(x, z) ?? []),
                {colour: colours.real, width: isChosen ? 2 : 1, opacity: 0.6},
            );
        }
        for (const ghost of this.chosen.filter(({span}) => span.kind === "ghost")) {
            paintLine(this.sheet, [this.chosen[0], ghost], {colour: colours.ghost, dashes: [2, 3]});
        }
    }

    /** @param {Span} link */
    arcOf({node, peer}) {
        const [from, to] = [node, peer].map((end) =>
            this.badges.find(({home}) => home.node === end),
        );
        return (
            from &&
            to &&
            arcBetween(from.at, to.at, from.home.isChip && to.home.isChip ? chipArcLift : 0)
        );
    }

    /** A link that is cut both ways is drawn once. */
    paintCuts() {
        const cuts = Map.groupBy(
            this.spans.filter(({kind}) => kind === "cut"),
            ({node, peer}) => `${Math.min(node, peer)} ${Math.max(node, peer)}`,
        );
        for (const [cut] of [...cuts.values()].slice(0, linksMost)) {
            const arc = this.arcOf(cut);
            if (arc) {
                paintArc(this.sheet, arc, {colour: this.sheet.colours.fault, dashes: [2, 4]});
                paintCross(this.sheet, arc(0.5));
                this.labels.taken.push(boxAround(arc(0.5), 12));
            }
        }
    }

    /** Draws the messages in flight, and says what to call each link's traffic. */
    paintTraffic() {
        const {colours} = this.sheet;
        /** @param {Span} span */
        const isChosen = ({entity}) => Number(entity === this.cursor.entity);
        const flights = this.spans
            .filter(({kind}) => kind === "flight")
            .sort((left, right) => isChosen(right) - isChosen(left));
        const links = Map.groupBy(flights, ({node, peer}) => `${node} ${peer}`);
        return [...links.values()].slice(0, linksMost).flatMap((link) => {
            const arc = this.arcOf(link[0]);
            if (!arc) {
                return [];
            }
            const colour = isChosen(link[0]) ? colours.accent : colours.faint;
            const isAside = this.isCrowded && !isChosen(link[0]);
            const shares = link.slice(0, dartsPerLinkMost).map((span) => this.shareFlown(span));
            paintArc(this.sheet, arc, {colour, opacity: isAside ? 0.15 : 0.6});
            shares.forEach((share) =>
                paintMessage(this.sheet, arc, share, colour, isAside ? 0.5 : 1),
            );
            if (isAside) {
                return [];
            }
            this.labels.taken.push(...shares.map((share) => boxAround(arc(share), 12)));
            const more = link.length > 1 ? ` +${link.length - 1}` : "";
            return [{words: link[0].name + more, at: arc(shares[0])}];
        });
    }

    /**
     * By the clock where that tells, and always clear of both ends.
     * @param {Span} flight
     */
    shareFlown({begin, end}) {
        const {
            data: {
                steps: {t},
                hasGlobalClock,
            },
            time,
            step,
        } = this.cursor;
        const share =
            hasGlobalClock && t[end] > t[begin]
                ? (time - t[begin]) / (t[end] - t[begin])
                : (step - begin) / (end - begin);
        return 0.25 + 0.5 * clamp(share, 0, 1);
    }

    /** @param {Figure[]} figures */
    nameFigures(figures) {
        const {colours} = this.sheet;
        const {entities, nodes} = this.cursor.data;
        for (const figure of figures.slice(0, namedFiguresMost)) {
            const {kind, entity, node} = figure.span;
            const isChosen = entity === this.cursor.entity;
            const role = kind === "missing" ? "no real" : `${kind} on ${nodes[node]}`;
            const isFirst = figure === this.chosen[0];
            const text =
                kind === "ghost" && !isFirst
                    ? role
                    : isChosen || kind === "missing"
                      ? `${entities[entity]}: ${role}`
                      : entities[entity];
            const ink =
                kind === "missing"
                    ? colours.fault
                    : kind === "ghost"
                      ? colours.ghost
                      : isChosen
                        ? colours.real
                        : colours.faint;
            this.labels.place(text, figure, isChosen ? [9, 16, 26] : [8, 12], this.layout.stage, {
                ink,
                isBold: isChosen && kind !== "ghost",
            });
        }
    }
}
