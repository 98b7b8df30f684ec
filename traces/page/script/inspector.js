import {none} from "./data.js";
import {html, icon, part} from "./dom.js";
import {formatCount, formatMetres} from "./wording.js";

/**
 * @import {Cursor, Subject} from "./cursor.js"
 * @import {SpanKind} from "./data.js"
 * @import {Span, World} from "./world.js"
 */

const groupsMost = 40;
const itemsMost = 10;

/** @type {Partial<Record<SpanKind, string>>} */
const iconOfKind = {
    real: "real",
    ghost: "ghost",
    stored: "buffer",
    flight: "send",
    cut: "cut",
    process: "fault",
    missing: "missing",
    destroyed: "drop",
};

/**
 * @template Item
 * @param {Item[]} items
 * @param {number} most
 * @param {(item: Item) => HTMLElement} show
 */
function firstFew(items, most, show) {
    const more = items.length - most;
    return [
        ...items.slice(0, most).map(show),
        ...(more > 0 ? [html("li", {class: "quiet"}, `and ${formatCount(more)} more`)] : []),
    ];
}

/** What the chosen entity or node holds, and what the last step changed. */
export class Inspector {
    /**
     * @param {Cursor} cursor
     * @param {World} world
     */
    constructor(cursor, world) {
        this.cursor = cursor;
        this.world = world;
        this.chooser = part("subject", HTMLSelectElement);
        this.drawn = "";

        const {entities, nodes} = cursor.data;
        for (const [kind, label, names] of /** @type {const} */ ([
            ["entity", "Entities", entities],
            ["node", "Nodes", nodes],
        ])) {
            const group = html("optgroup", {label});
            names.forEach((name, id) =>
                group.append(html("option", {value: `${kind} ${id}`}, name)),
            );
            this.chooser.append(group);
        }
        this.chooser.addEventListener("change", () => {
            const [kind, id] = this.chooser.value.split(" ");
            cursor.choose({kind: kind === "entity" ? "entity" : "node", id: Number(id)});
        });
    }

    draw() {
        const {step, subject} = this.cursor;
        this.chooser.value = `${subject.kind} ${subject.id}`;
        const state = `${step} ${this.chooser.value}`;
        if (state === this.drawn) {
            return;
        }
        this.drawn = state;
        const spans = this.world.spansWithin(step - 1, step);
        this.drawChanges(
            spans.filter(({end}) => end === step),
            spans.filter(({begin}) => begin === step),
        );
        this.drawHoldings(spans.filter(({end}) => end > step));
    }

    /**
     * @param {Span[]} ended
     * @param {Span[]} begun
     */
    drawChanges(ended, begun) {
        const {step} = this.cursor;
        const moves = this.world.placesAt(step).filter(({begin}) => begin === step);
        const changes = [
            ...ended.map((span) => ({...span, tag: "del"})),
            ...begun.map((span) => ({...span, tag: "ins"})),
            ...moves.map((place) => ({
                ...place,
                kind: "place",
                words: this.placeWords(place),
                tag: "ins",
            })),
        ];
        const {nodes, entities} = this.cursor.data;
        const items = firstFew(changes, itemsMost, ({kind, node, entity, words, tag}) => {
            const where =
                kind === "flight"
                    ? [entities[entity], "in flight"].join(" ")
                    : [entities[entity], nodes[node]].filter(Boolean).join(" on ");
            return html(
                "li",
                {},
                html("b", {class: "sign"}, tag === "ins" ? "+" : "−"),
                html("span", {}, html("b", {}, `${where}: `), html(tag, {}, words)),
            );
        });
        part("changes", HTMLElement).replaceChildren(
            ...(items.length > 0
                ? items
                : [html("li", {class: "quiet"}, "Nothing changed hands or place.")]),
        );
    }

    /** @param {Span[]} spans */
    drawHoldings(spans) {
        const {
            subject: {kind, id},
            step,
            data,
        } = this.cursor;
        const groupKind = kind === "entity" ? "node" : "entity";
        /** @param {Span} span */
        const isSubjects = (span) =>
            span[kind] === id || (kind === "node" && span.kind === "flight" && span.peer === id);
        const held = spans
            .filter(isSubjects)
            .sort((left, right) => data.kinds.indexOf(left.kind) - data.kinds.indexOf(right.kind));
        const groups = [
            ...Map.groupBy(
                held.filter((span) => span.kind !== "flight"),
                (span) => span[groupKind],
            ),
        ];
        const flights = held.filter((span) => span.kind === "flight");
        const [place] = kind === "entity" ? this.world.path(id, step, 1) : [];
        const shown = [
            ...firstFew(groups, groupsMost, ([other, its]) =>
                this.group(this.nameButton({kind: groupKind, id: other}), its),
            ),
            ...(flights.length > 0 ? [this.group(html("span", {}, "in flight"), flights)] : []),
            ...(place ? [html("li", {class: "quiet"}, `Last seen ${this.placeWords(place)}`)] : []),
        ];
        const holdings = part("holdings", HTMLElement);
        const hadFocus = holdings.querySelector(":focus") !== null;
        holdings.replaceChildren(
            ...(shown.length > 0 ? shown : [html("li", {class: "quiet"}, "Nothing at this step.")]),
        );
        if (hadFocus) {
            holdings.focus();
        }
    }

    /** @param {Subject} other */
    nameButton(other) {
        if (other.id === none) {
            return html("span", {}, "itself");
        }
        const name = this.cursor.nameOf(other);
        const button = html("button", {class: "name", title: name}, name);
        button.addEventListener("click", () => this.cursor.choose(other));
        return button;
    }

    /**
     * @param {HTMLElement} heading
     * @param {Span[]} held
     */
    group(heading, held) {
        return html(
            "li",
            {class: "group"},
            heading,
            html(
                "ul",
                {},
                ...firstFew(held, itemsMost, ({kind, words, begin}) =>
                    html(
                        "li",
                        {class: `is-${kind}${begin === this.cursor.step ? " new" : ""}`},
                        icon(iconOfKind[kind] ?? "minor"),
                        html("span", {}, words),
                    ),
                ),
            ),
        );
    }

    /** @param {{x: number, z: number, space: number}} place */
    placeWords({x, z, space}) {
        const {spaces} = this.cursor.data;
        const where = spaces.length > 1 && space !== none ? ` in ${spaces[space]}` : "";
        return `at [${formatMetres(x)}, ${formatMetres(z)}]${where}`;
    }
}
