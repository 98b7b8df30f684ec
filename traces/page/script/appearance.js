import {onPress} from "./dom.js";

/**
 * Light or dark, and which panel has the whole window.
 * @param {() => void} redraw
 */
export function manageAppearance(redraw) {
    const root = document.documentElement;
    const system = matchMedia("(prefers-color-scheme: dark)");
    /** @param {boolean} isDark */
    const setTheme = (isDark) => {
        root.dataset.theme = isDark ? "dark" : "light";
        redraw();
    };
    setTheme(system.matches);
    system.addEventListener("change", () => setTheme(system.matches));
    onPress("theme", () => setTheme(root.dataset.theme !== "dark"));

    const resizing = new ResizeObserver(redraw);
    for (const panel of document.querySelectorAll(".panel")) {
        resizing.observe(panel);
        const button = panel.querySelector(".enlarge");
        button?.addEventListener("click", () => {
            button.ariaPressed = String(panel.classList.toggle("enlarged"));
        });
    }
}
