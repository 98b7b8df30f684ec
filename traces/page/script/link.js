// Keeps the address's fragment and the cursor alike, so that an address is a link to a moment.

/** @import {Cursor, Subject} from "./cursor.js" */

/** Browsers refuse a page that rewrites its address at every frame. */
const quietMilliseconds = 150;

/** @param {Cursor} cursor */
function fragmentOf(cursor) {
    const fields = new URLSearchParams({step: String(cursor.step + 1), show: cursor.shown});
    /** @type {Subject} */
    const shaded = {kind: "entity", id: cursor.entity};
    for (const subject of [shaded, cursor.subject].filter(({id}) => id >= 0)) {
        fields.set(subject.kind, cursor.nameOf(subject));
    }
    if (cursor.query !== "") {
        fields.set("q", cursor.query);
    }
    return `#${fields}`;
}

/**
 * What the fragment lacks, or names wrongly, stays as it is.
 * @param {Cursor} cursor
 */
function followFragment(cursor) {
    const fields = new URLSearchParams(location.hash.slice(1));
    const {entities, nodes, steps} = cursor.data;
    for (const [kind, names] of /** @type {const} */ ([
        ["entity", entities],
        ["node", nodes],
    ])) {
        const id = names.findIndex((name) => name === fields.get(kind));
        if (id >= 0) {
            cursor.choose({kind, id});
        }
    }
    const shown = fields.get("show");
    if (shown === "cause" || shown === "subject" || shown === "all") {
        cursor.show(shown);
    }
    cursor.search(fields.get("q") ?? "");
    const step = Number.parseInt(fields.get("step") ?? "", 10);
    const time = Math.round(Number.parseFloat(fields.get("t") ?? "") * 1e6);
    if (!Number.isNaN(step)) {
        cursor.seek(step - 1);
    } else if (!Number.isNaN(time)) {
        cursor.seek(steps.t.findLastIndex((t) => t <= time));
    }
}

export class Link {
    /** @param {Cursor} cursor */
    constructor(cursor) {
        this.cursor = cursor;
        this.timer = 0;
        addEventListener("hashchange", () => followFragment(cursor));
        if (location.hash !== "") {
            followFragment(cursor);
        }
    }

    draw() {
        clearTimeout(this.timer);
        this.timer = setTimeout(() => this.address(), quietMilliseconds);
    }

    address() {
        history.replaceState(null, "", new URL(fragmentOf(this.cursor), location.href));
        return location.href;
    }
}
