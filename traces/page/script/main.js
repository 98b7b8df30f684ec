import {manageAppearance} from "./appearance.js";
import {Cursor} from "./cursor.js";
import {parseData} from "./data.js";
import {part} from "./dom.js";
import {FactList} from "./fact_list.js";
import {Header} from "./header.js";
import {Inspector} from "./inspector.js";
import {listenToKeys} from "./keys.js";
import {Link} from "./link.js";
import {MapView} from "./map_view.js";
import {Player} from "./player.js";
import {SequenceView} from "./sequence_view.js";
import {Timeline} from "./timeline.js";
import {World} from "./world.js";

function openPage() {
    const source = part("data", HTMLScriptElement);
    const data = parseData(source.text);
    source.remove();

    let frame = 0;
    const redraw = () => {
        frame ||= requestAnimationFrame(() => {
            frame = 0;
            views.forEach((view) => view.draw());
            document.body.ariaBusy = "false";
        });
    };
    const world = new World(data);
    const cursor = new Cursor(data, redraw);
    const link = new Link(cursor);
    const facts = new FactList(cursor);
    const views = [
        new Header(cursor, link),
        new Timeline(cursor),
        new MapView(cursor, world),
        new SequenceView(cursor, world),
        facts,
        new Inspector(cursor, world),
        link,
    ];
    listenToKeys(cursor, new Player(cursor), facts);
    manageAppearance(redraw);
}

openPage();
