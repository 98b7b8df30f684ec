import {icon, onPress, part} from "./dom.js";
import {formatCount, formatTime} from "./wording.js";

/**
 * @import {Cursor} from "./cursor.js"
 * @import {Link} from "./link.js"
 */

const shows = /** @type {const} */ (["cause", "subject", "all"]);
const noticeMilliseconds = 2500;

/** The title, the verdict, and the choices that concern the whole page. */
export class Header {
    /**
     * @param {Cursor} cursor
     * @param {Link} link
     */
    constructor(cursor, link) {
        const {title, caption, steps, violations} = cursor.data;
        this.cursor = cursor;
        this.link = link;
        document.title = `${title} · ghostsim`;
        Object.assign(part("title", HTMLElement), {textContent: title, title});
        Object.assign(part("caption", HTMLElement), {textContent: caption, title: caption});
        part("violation", HTMLElement).hidden = violations.length === 0;
        part("no-violation", HTMLElement).hidden = violations.length > 0;
        part("show-cause", HTMLElement).hidden = !cursor.hasCause;
        const causes = steps.isCause.filter((isCause) => isCause === 1).length + violations.length;
        part("cause-count", HTMLElement).textContent = formatCount(causes);
        part("all-count", HTMLElement).textContent = formatCount(cursor.count);

        shows.forEach((shown) => onPress(`show-${shown}`, () => cursor.show(shown)));
        onPress("jump", () => cursor.stepToViolation());
        onPress("copy-link", () => this.copyLink());
        onPress("show-help", () => part("help", HTMLDialogElement).showModal());
    }

    draw() {
        const {
            data: {violations, steps},
            step,
            subject,
        } = this.cursor;
        for (const shown of shows) {
            part(`show-${shown}`, HTMLElement).ariaPressed = String(shown === this.cursor.shown);
        }
        part("subject-name", HTMLElement).textContent = `Only ${this.cursor.nameOf(subject)}`;
        if (violations.length === 0) {
            return;
        }
        const current = violations.findIndex((violation) => violation.step === step);
        const told = Math.max(0, current);
        const violation = violations[told];
        const count = violations.length > 1 ? ` (${told + 1} of ${violations.length})` : "";
        part("violation-title", HTMLElement).textContent =
            `${violation.property} is violated at ${formatTime(steps.t[violation.step])}${count}`;
        part("violation-message", HTMLElement).textContent = violation.message;
        part("jump-words", HTMLElement).textContent =
            current >= 0 && violations.length > 1 ? "Next violation" : "Jump to violation";
    }

    async copyLink() {
        const address = this.link.address();
        const notice = part("notice", HTMLElement);
        try {
            await navigator.clipboard.writeText(address);
            notice.replaceChildren(icon("link"), "Copied a link to this moment.");
        } catch {
            notice.replaceChildren(icon("link"), "The address bar has the link to this moment.");
        }
        setTimeout(() => notice.replaceChildren(), noticeMilliseconds);
    }
}
