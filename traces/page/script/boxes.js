// Rectangles on the screen.

/**
 * @typedef {{x: number, y: number}} Point
 * @typedef {{x: number, y: number, width: number, height: number}} Box
 */

/**
 * @param {Box} box
 * @param {number} by Negative to shrink it.
 * @returns {Box}
 */
export function grown({x, y, width, height}, by) {
    const [across, down] = [Math.max(by, -width / 2), Math.max(by, -height / 2)];
    return {x: x - across, y: y - down, width: width + 2 * across, height: height + 2 * down};
}

/**
 * @param {Point} centre
 * @param {number} width
 * @param {number} height
 * @returns {Box}
 */
export function boxAround({x, y}, width, height = width) {
    return {x: x - width / 2, y: y - height / 2, width, height};
}

/** @param {Box} box */
export function centreOf({x, y, width, height}) {
    return {x: x + width / 2, y: y + height / 2};
}

/**
 * @param {Box} box
 * @param {Point} point
 */
export function nearestIn({x, y, width, height}, point) {
    return {
        x: Math.max(x, Math.min(x + width, point.x)),
        y: Math.max(y, Math.min(y + height, point.y)),
    };
}

/**
 * @param {Box} one
 * @param {Box} other
 */
export function overlaps(one, other) {
    return (
        one.x < other.x + other.width &&
        other.x < one.x + one.width &&
        one.y < other.y + other.height &&
        other.y < one.y + one.height
    );
}

/**
 * @param {Box} outer
 * @param {Box} inner
 */
export function encloses(outer, inner) {
    return (
        inner.x >= outer.x &&
        inner.x + inner.width <= outer.x + outer.width &&
        inner.y >= outer.y &&
        inner.y + inner.height <= outer.y + outer.height
    );
}

/**
 * Cuts the box into that many tiles, which are as near to the aspect as they can be.
 * @param {Box} box
 * @param {number} count
 * @param {number} aspect Width over height.
 * @returns {Box[]}
 */
export function tiles(box, count, aspect) {
    const ideal = Math.sqrt((count * box.width) / box.height / aspect);
    const rows = Math.ceil(count / Math.max(1, Math.min(count, Math.round(ideal))));
    const columns = Math.ceil(count / rows);
    const [width, height] = [box.width / columns, box.height / rows];
    return Array.from({length: count}, (_, index) => ({
        x: box.x + (index % columns) * width,
        y: box.y + Math.floor(index / columns) * height,
        width,
        height,
    }));
}
