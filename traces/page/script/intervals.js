import {lastAtMost} from "./sorted.js";

/** Finds what holds at a step without replaying the steps before it. */
export class Intervals {
    /**
     * @param {ArrayLike<number>} begins Ascending.
     * @param {ArrayLike<number>} ends Each just past its interval.
     */
    constructor(begins, ends) {
        this.begins = begins;
        this.leaves = 2 ** Math.ceil(Math.log2(ends.length + 1));
        /** A binary tree in an array. Each branch has the latest end below it. */
        this.latestEnd = new Int32Array(2 * this.leaves).fill(-1);
        this.latestEnd.set(ends, this.leaves);
        for (let branch = this.leaves - 1; branch > 0; branch--) {
            this.latestEnd[branch] = Math.max(
                this.latestEnd[2 * branch],
                this.latestEnd[2 * branch + 1],
            );
        }
    }

    /**
     * The indices, ascending, of those that hold anywhere from `first` to `last`.
     * @param {number} first
     * @param {number} last
     */
    overlapping(first, last = first) {
        const lastBegun = lastAtMost(this.begins, last);
        /** @type {number[]} */
        const found = [];
        /** @type {(branch: number, from: number, size: number) => void} */
        const visit = (branch, from, size) => {
            if (from > lastBegun || this.latestEnd[branch] <= Math.max(first, -1)) {
                return;
            }
            if (size === 1) {
                found.push(from);
                return;
            }
            visit(2 * branch, from, size / 2);
            visit(2 * branch + 1, from + size / 2, size / 2);
        };
        visit(1, 0, this.leaves);
        return found;
    }
}
