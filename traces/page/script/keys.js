import {part} from "./dom.js";

/**
 * @import {Cursor} from "./cursor.js"
 * @import {FactList} from "./fact_list.js"
 * @import {Player} from "./player.js"
 */

/**
 * Whether the focused control has its own use for the key.
 * @param {KeyboardEvent} event
 */
function isTaken({target, key}) {
    if (!(target instanceof Element)) {
        return false;
    }
    const isVertical = key === "ArrowUp" || key === "ArrowDown";
    return (
        target.closest("dialog[open]") !== null ||
        (target.matches("[type=search]") && !isVertical) ||
        (target.matches("select") && key !== "ArrowLeft" && key !== "ArrowRight") ||
        (target.matches("button, [type=checkbox]") && key === " ")
    );
}

/**
 * The keys that page.html's help lists.
 * @param {Cursor} cursor
 * @param {Player} player
 * @param {FactList} facts
 */
export function listenToKeys(cursor, player, facts) {
    /** @type {(direction: 1 | -1) => (event: KeyboardEvent) => void} */
    const stepping = (direction) => (event) =>
        event.shiftKey ? cursor.stepToNotable(direction) : cursor.stepOnce(direction);
    /** @type {Record<string, (event: KeyboardEvent) => void>} */
    const actions = {
        arrowleft: stepping(-1),
        arrowright: stepping(1),
        arrowup: () => facts.stepToMatch(-1),
        arrowdown: () => facts.stepToMatch(1),
        home: () => cursor.seek(cursor.scope[0]),
        end: () => cursor.seek(cursor.scope.at(-1)),
        " ": () => player.toggle(),
        v: () => cursor.stepToViolation(),
        c: () => cursor.show("cause"),
        o: () => cursor.show("subject"),
        e: () => cursor.show("all"),
        "/": () => facts.field.select(),
        "?": () => part("help", HTMLDialogElement).showModal(),
    };
    addEventListener("keydown", (event) => {
        if (event.key === "Escape" && event.target === facts.field) {
            facts.list.focus();
        }
        const action = actions[event.key.toLowerCase()];
        if (action && !event.ctrlKey && !event.metaKey && !event.altKey && !isTaken(event)) {
            event.preventDefault();
            if (event.key !== " ") {
                player.pause();
            }
            action(event);
        }
    });
}
