// Numbers as people read them.

/** @param {number} microseconds */
export function formatTime(microseconds) {
    return `${(microseconds / 1e6).toFixed(3)} s`;
}

/** @param {number} millimetres */
export function formatMetres(millimetres) {
    return String(millimetres / 1000);
}

/** @param {number} count */
export function formatCount(count) {
    return count.toLocaleString("en");
}
