import {freshSheet} from "./canvas.js";
import {onPress, part} from "./dom.js";
import {MapGround} from "./map_ground.js";
import {MapScene} from "./map_scene.js";
import {clamp} from "./sorted.js";

/**
 * @import {Point} from "./boxes.js"
 * @import {Cursor} from "./cursor.js"
 * @import {World} from "./world.js"
 */

const zoomMost = 64;
/** A pointer that moves less than this has clicked. */
const dragPixels = 4;

/** The map's canvas, and what the pointer does on it. */
export class MapView {
    /**
     * @param {Cursor} cursor
     * @param {World} world
     */
    constructor(cursor, world) {
        this.cursor = cursor;
        this.world = world;
        this.ground = new MapGround(cursor.data, world);
        this.camera = {zoom: 1, x: 0, y: 0};
        this.canvas = part("map", HTMLCanvasElement);
        /** @type {MapScene | undefined} */
        this.scene = undefined;
        this.dragged = 0;
        part("no-geometry", HTMLElement).hidden = this.ground.extents.size > 0;

        onPress("zoom-in", () => this.zoom(2, this.focus()));
        onPress("zoom-out", () => this.zoom(0.5, this.focus()));
        this.canvas.addEventListener(
            "wheel",
            (event) => {
                event.preventDefault();
                this.zoom(2 ** (-event.deltaY / 300), {x: event.offsetX, y: event.offsetY});
            },
            {passive: false},
        );
        this.canvas.addEventListener("pointerdown", () => {
            this.dragged = 0;
        });
        this.canvas.addEventListener("pointermove", (event) => this.follow(event));
        this.canvas.addEventListener("click", (event) => {
            const subject = this.subjectUnder(event);
            if (subject && this.dragged < dragPixels) {
                cursor.choose(subject);
            }
        });
    }

    draw() {
        this.scene = new MapScene(freshSheet(this.canvas), this);
        this.scene.paint();
    }

    /** @param {MouseEvent} event */
    subjectUnder({offsetX: x, offsetY: y}) {
        return this.scene?.subjectAt({x, y});
    }

    /** @param {PointerEvent} event */
    follow(event) {
        if (event.buttons === 1) {
            this.dragged += Math.hypot(event.movementX, event.movementY);
            this.aim(
                this.camera.zoom,
                this.camera.x + event.movementX,
                this.camera.y + event.movementY,
            );
        }
        const subject = this.subjectUnder(event);
        this.canvas.title = subject ? this.cursor.nameOf(subject) : "";
        this.canvas.style.cursor = subject ? "pointer" : "";
    }

    /** The buttons zoom in on the chosen entity. */
    focus() {
        return (
            this.scene?.chosen[0] ?? {
                x: this.canvas.clientWidth / 2,
                y: this.canvas.clientHeight / 2,
            }
        );
    }

    /**
     * @param {number} factor
     * @param {Point} fixed Stays where it is on the screen.
     */
    zoom(factor, fixed) {
        const zoom = clamp(this.camera.zoom * factor, 1, zoomMost);
        const growth = zoom / this.camera.zoom;
        this.aim(
            zoom,
            fixed.x - (fixed.x - this.camera.x) * growth,
            fixed.y - (fixed.y - this.camera.y) * growth,
        );
    }

    /**
     * @param {number} zoom
     * @param {number} x
     * @param {number} y
     */
    aim(zoom, x, y) {
        const {width = 0, height = 0} = this.scene?.layout.stage ?? {};
        this.camera = {
            zoom,
            x: clamp(x, width * (1 - zoom), 0),
            y: clamp(y, height * (1 - zoom), 0),
        };
        this.cursor.onChange();
    }
}
