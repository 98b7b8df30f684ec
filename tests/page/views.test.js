// What the map, the diagram and the inspector show.

import assert from "node:assert/strict";
import {test} from "node:test";

import {render, scenario, scenarioFile, traceFile} from "./program.js";
import {hostileNames, nineCells, overtaking, printed, storyNamed} from "./stories.js";
import {useTab} from "./tab.js";

const tab = useTab();
const race = render(overtaking, "html");

const count = (selector) => tab.page.locator(selector).count();

async function goTo(words) {
    await tab.fill("#search", `"${words}"`);
    await tab.press("Enter", "Escape");
}

test("the inspector shows an entity's copies and buffers, and what a step changed", async () => {
    await tab.open(race, "#t=0.6");
    const holdings = await tab.holdings();
    assert.deepEqual(holdings.B, ["real", "version 3", "haunt on C", "haunt on A"]);
    assert.deepEqual(holdings.C, [
        "ghost, follows A",
        "version 0",
        "stored: ghostSetReal from B",
        "stored: ghostHistoryEvent from B",
        "stored: ghostedDataUpdate from B",
    ]);
    assert.ok(holdings["in flight"].includes("ghostSetNextReal from A to C"));

    await goTo("replays the stored ghostSetReal");
    assert.deepEqual(await tab.texts("#changes li"), ["−hero on C: stored: ghostSetReal from B"]);
    await goTo("B takes over");
    assert.ok((await tab.texts("#changes ins")).includes("real"));
    assert.ok((await tab.texts("#changes del")).includes("ghost, follows A"));
});

test("a click on the map inspects the node or the entity there, at any zoom", async () => {
    await tab.open(race, "#t=0.6");
    const {labels, discs} = await tab.map();
    const {x, y} = labels.find(({text}) => text === "A");
    await tab.click("#map", {x, y});
    assert.equal(await tab.text("#subject-name"), "Only A");
    const holdings = await tab.holdings();
    assert.deepEqual(holdings.itself, ["cell in world", "link to C held"]);
    assert.deepEqual(holdings.hero, ["ghost, follows B", "version 3"]);

    await tab.click("#zoom-in");
    assert.notDeepEqual((await tab.map()).labels, labels);
    await tab.click("#map", discs[0]);
    assert.equal(await tab.text("#subject-name"), "Only hero");
});

test("arrows slant, so the one that is overtaken crosses the other", async () => {
    const message = (node, event, id, t) => ({
        t,
        node,
        event,
        id,
        message: "m",
        to: "B",
        from: "A",
    });
    await tab.open(
        render(
            traceFile([
                message("A", "send", 1, 1),
                message("A", "send", 2, 2),
                message("A", "packet.drop", 1, 2),
                message("B", "receive", 2, 3),
                message("A", "packet.resend", 1, 4),
                message("A", "packet.resend", 1, 4),
                message("B", "receive", 1, 5),
                message("A", "send", 3, 6),
            ]),
            "html",
        ),
    );
    const [slow, fast] = await tab.page.$$eval(".arrow.whole", (arrows) =>
        arrows.map((arrow) => arrow.getBoundingClientRect().toJSON()),
    );
    assert.ok(slow.top < fast.top && fast.top < fast.bottom && fast.bottom < slow.bottom);
    assert.equal(await count(".arrow.dropped"), 1);
    assert.deepEqual(await tab.texts(".note.is-resend"), ["resends m to B, 2 times"]);
    assert.equal(await count(".arrow.stub"), 1);
    assert.equal((await tab.texts(".message")).at(-1), "m to B, not received");
});

test("lifelines are shaded by role, and show buffers and held links", async () => {
    await tab.open(race, "#t=0.6");
    const lifelinesOf = (selector) =>
        tab.page.$$eval(selector, (shapes) =>
            [
                ...new Set(
                    shapes.map((shape) => {
                        const {x, top, bottom} = shape.getBoundingClientRect();
                        const now = document.querySelector(".now-line").getBoundingClientRect().top;
                        const [head] = document
                            .elementsFromPoint(
                                x,
                                document.all["lifeline-heads"].getBoundingClientRect().top + 9,
                            )
                            .filter((found) => found.matches(".head"));
                        return top <= now && now < bottom ? head.title : "";
                    }),
                ),
            ]
                .filter(Boolean)
                .sort(),
        );
    assert.deepEqual(await lifelinesOf("rect.real"), ["B"]);
    assert.deepEqual(await lifelinesOf("rect.ghost"), ["A", "C"]);
    assert.deepEqual(await lifelinesOf("rect.stored"), ["C"]);
    assert.deepEqual(await lifelinesOf(".wall"), ["A"]);
    assert.deepEqual((await tab.texts(".head")).slice(0, 3), ["Aghost", "Breal", "Cghost"]);
});

test("a partition is one row, and a process that ends takes its copies along", async () => {
    await tab.open(render(scenario("library/crashes/cut_off_for_ten_seconds"), "html"));
    await goTo("is cut");
    assert.equal(await count(".note.is-cut"), 1);
    assert.match(await tab.text(".note.is-cut"), /between A and B/);
    await goTo("B restores hero");
    assert.equal(await tab.text(".head[title=A] small"), "real, no lease");
    await goTo("A exits");
    assert.equal(await count(".row.current .is-crash"), 1);
    assert.ok((await tab.texts("#changes del")).includes("real"));
    assert.equal((await tab.holdings()).A, undefined);
    assert.ok((await tab.mapWords()).includes("A: down"));
});

test("a crowd opens on one entity, with all nine cells on the map", async () => {
    await tab.open(render(scenarioFile(nineCells), "html", "--at", "3s"));
    assert.match(await tab.text("#scope [aria-pressed=true]"), /^Only/);
    const {labels, discs} = await tab.map();
    assert.equal(labels.filter(({text}) => /^[A-I]$/.test(text)).length, 9);
    assert.equal(discs.length, 25);
});

test("another program's log opens, with its own clocks and no geometry", async () => {
    const hero = (t, node, event, more) => ({t, node, event, entity: "hero", ...more});
    await tab.open(
        render(
            traceFile(
                [
                    hero(5000, "A", "real.gain", {cause: "create"}),
                    hero(9000, "A", "receive", {id: 1, message: "Takeover", from: "B"}),
                    hero(9100, "A", "real.lose", {cause: "offload"}),
                    hero(20100, "B", "real.gain", {cause: "offload"}),
                    hero(20200, "B", "send", {id: 1, message: "Takeover", to: "A"}),
                ],
                {},
            ),
            "html",
        ),
        "#step=3",
    );
    assert.equal(await tab.text("#now"), "B sends Takeover for hero to A");
    assert.match(await tab.text("#caption"), /own clock/);
    assert.equal(await tab.page.isVisible("#no-geometry"), true);
    assert.equal(await tab.page.isDisabled("#speed"), true);
    assert.deepEqual(
        (await tab.mapWords()).filter((words) => words.startsWith("hero")),
        ["hero: real on A", "hero: real on B"],
    );

    await tab.open(
        render(
            traceFile(
                [
                    {t: 0, node: "B", event: "cell.add", space: "world"},
                    {
                        t: 1000,
                        node: "B",
                        event: "cell.remove",
                        space: "world",
                        awaiting: ["A", "C"],
                    },
                ],
                {},
            ),
            "html",
        ),
        "#step=2",
    );
    assert.deepEqual(await tab.holdings(), {itself: ["cell in world, removed, awaiting A, C"]});

    await tab.open(render(traceFile([{t: 0, event: "rest"}], {}), "html"));
    await tab.press("o", "ArrowRight", " ");
    assert.equal(await tab.text("#now"), "the world is at rest");
});

test("names stay text everywhere", async () => {
    const name = hostileNames.join(" ");
    const shown = printed(name);
    await tab.open(
        render(traceFile(storyNamed(name), {clock: "global", title: name}), "html"),
        `#${new URLSearchParams({show: "all", node: shown})}`,
    );
    assert.equal(await tab.page.title(), `${shown} · ghostsim`);
    for (const selector of ["h1", "#violation-message", "#holdings .name", ".message", "option"]) {
        assert.equal(await tab.text(selector), shown, selector);
    }
    assert.equal(await tab.text(".head[aria-pressed=true] b"), shown);
    assert.ok((await tab.texts(".sentence")).includes(`${shown} creates ${shown} as a real`));
    assert.ok((await tab.mapWords()).some((words) => words.startsWith(hostileNames[0])));
    await tab.fill("#search", "</script><b> 英雄 takes");
    assert.deepEqual(await tab.texts(".sentence"), [`B takes over ${shown} from ${shown}`]);
});

test("the page's policy stops any request, and any script but its own", async () => {
    await tab.open(race);
    const outcome = await tab.page.evaluate(async () => {
        const script = Object.assign(document.createElement("script"), {text: "self.ran = true"});
        document.body.append(script);
        const fetched = await fetch("data:,x").then(
            () => true,
            () => false,
        );
        return {ran: self.ran === true, fetched};
    });
    assert.deepEqual(outcome, {ran: false, fetched: false});
    const complaints = tab.takeComplaints();
    assert.ok(
        complaints.some((complaint) => complaint.includes("default-src 'none'")),
        complaints,
    );
});
