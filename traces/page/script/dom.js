// Builds elements. Text only ever goes in as text, never as markup.

/** @typedef {Record<string, string | number>} Attributes */

/**
 * @template {Element} Made
 * @param {Made} made
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
function fill(made, attributes, children) {
    for (const [name, value] of Object.entries(attributes)) {
        made.setAttribute(name, String(value));
    }
    made.append(...children);
    return made;
}

/**
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
export function html(tag, attributes, ...children) {
    return fill(document.createElement(tag), attributes, children);
}

/**
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {Node[]} children
 */
export function svg(tag, attributes, ...children) {
    return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** @type {Map<string, Element>} */
const icons = new Map();

/**
 * A copy of the symbol's shapes, which is much faster to draw than a `use` of it.
 * @param {string} name A symbol of page.html.
 */
export function icon(name) {
    const made =
        icons.get(name) ??
        svg(
            "svg",
            {class: `icon ${name}`, viewBox: "0 0 16 16", "aria-hidden": "true"},
            ...part(`icon-${name}`, SVGElement).cloneNode(true).childNodes,
        );
    icons.set(name, made);
    return made.cloneNode(true);
}

/**
 * @template {Element} Kind
 * @param {string} id
 * @param {new () => Kind} kind
 */
export function part(id, kind) {
    const found = document.getElementById(id);
    if (!(found instanceof kind)) {
        throw new TypeError(`the page has no ${kind.name} called ${id}`);
    }
    return found;
}

/**
 * @param {string} id
 * @param {() => void} act
 */
export function onPress(id, act) {
    part(id, HTMLButtonElement).addEventListener("click", act);
}
