// Lists of ascending numbers.

/**
 * The index of the last item that is not above the value, or -1.
 * @param {ArrayLike<number>} sorted
 * @param {number} value
 */
export function lastAtMost(sorted, value) {
    let low = 0;
    let high = sorted.length;
    while (low < high) {
        const middle = (low + high) >>> 1;
        if (sorted[middle] <= value) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low - 1;
}

/**
 * The nearest item beyond the value in that direction that is wanted.
 * @param {ArrayLike<number>} sorted Integers.
 * @param {number} value
 * @param {1 | -1} direction
 * @param {(item: number) => boolean} isWanted
 */
export function neighbour(sorted, value, direction, isWanted = () => true) {
    let index = direction > 0 ? lastAtMost(sorted, value) + 1 : lastAtMost(sorted, value - 1);
    for (; index >= 0 && index < sorted.length; index += direction) {
        if (isWanted(sorted[index])) {
            return sorted[index];
        }
    }
    return undefined;
}

/**
 * @param {number} count
 * @param {(index: number) => boolean} isWanted
 */
export function indicesWhere(count, isWanted) {
    const indices = new Int32Array(count);
    let found = 0;
    for (let index = 0; index < count; index++) {
        if (isWanted(index)) {
            indices[found++] = index;
        }
    }
    return indices.slice(0, found);
}

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
export function clamp(value, least, most) {
    return Math.max(least, Math.min(most, value));
}
