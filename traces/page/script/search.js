/** @import {Data} from "./data.js" */

/**
 * The words of a query. Double quotes keep several together.
 * @param {string} query
 */
export function termsOf(query) {
    return [...query.matchAll(/"([^"]+)"|\S+/g)].map(([word, phrase]) => phrase ?? word);
}

/**
 * Matches any of the terms, letter for letter but in either case.
 * @param {string[]} terms
 */
export function patternOf(terms) {
    const literals = terms.map((term) => term.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
    return new RegExp(`(${literals.join("|")})`, "i");
}

/**
 * The steps that have every term in their sentence, or as their event's name.
 * @param {Data} data
 * @param {Int32Array} scope
 * @param {string[]} terms
 */
export function stepsMatching({steps, texts, events}, scope, terms) {
    return terms.reduce((found, term) => {
        const pattern = patternOf([term]);
        const event = events.indexOf(term);
        return found.filter(
            (step) =>
                (event >= 0 && steps.event[step] === event) ||
                pattern.test(texts[steps.sentence[step]]),
        );
    }, scope);
}
