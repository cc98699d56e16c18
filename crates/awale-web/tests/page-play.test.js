import assert from "node:assert/strict";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { NAME, address, assertBoardIsRight, click, focused, follow, hosted, linked, pageTest, plies, says, sow, texts, travel, until, valueOf } from "./browsers.js";
import { awale, engine, exported, scratch } from "./support.js";

/** South's D captures 5 seeds and ends the game, and South then sweeps 5. */
const SLAM = "3-0-0-4-0-0-1-2-0-0-0-0-19-19-S";
const NORTH_TO_MOVE = "1-0-0-0-0-14-2-1-1-0-3-0-13-13-N";

/** Replays the page's record, which must be word for word the one that the native code writes. */
async function replayOfRecord(page) {
  await click(page, "Share");
  const record = await valueOf(page, "record");
  await click(page, "Close");
  writeFileSync(join(scratch, "game.ogn"), record);
  const replay = (...flags) => awale("replay", join(scratch, "game.ogn"), ...flags);
  const [{ rules, moves, fen, tags }] = JSON.parse(replay("--json", "--ogn", join(scratch, "native.ogn")));
  assert.deepEqual(record.split(/\s+/), readFileSync(join(scratch, "native.ogn"), "utf8").split(/\s+/));
  return { record, tags, game: { rules, moves, fen } };
}

const shipped = exported("builtin", "web", "shipped.html");

test("the page of a shipped model is within its budget", () => {
  assert.ok(statSync(new URL(shipped)).size < 2_000_000);
});

pageTest("a whole game, its reason and its record", { hash: "#rules=awale:seeds_per_pit=2&level=full" }, async (page) => {
  let native;
  for (;;) {
    await until(() => texts(page, ".legal, #story[data-tone=result]"), (found) => found.length > 0);
    native = await assertBoardIsRight(page);
    if (native.end) break;
    await sow(page, native.legal.at(-1));
  }
  const verdict = { south: "You win", north: "Your opponent wins", draw: "A draw" }[native.winner];
  await says(page, "headline", verdict);
  await says(page, "detail", { majority: "half", no_moves: "no legal move", cycle: "came back" }[native.end]);
  assert.deepEqual(await texts(page, "#worker-notice"), []);
  const { tags, game } = await replayOfRecord(page);
  assert.equal(tags.North, NAME);
  assert.deepEqual(game, { rules: native.rules, moves: (await linked(page)).moves, fen: native.fen });
});

function spyOnWorkers() {
  const { postMessage } = Worker.prototype;
  window.asked = [];
  Worker.prototype.postMessage = function (question) {
    window.asked.push({ worker: this, limits: question.limits });
    postMessage.call(this, question);
  };
}

pageTest("one worker plays the level chosen, of ten and a timed one", { prepare: spyOnWorkers }, async (page) => {
  const offered = await page.$$eval("#level option", (options) => options.map(({ value }) => value));
  assert.deepEqual(offered.slice(0, -1).map((id) => engine.describeLevel(id)), engine.LEVELS);
  for (const [turn, id] of ["9", "expert", offered.at(-1)].entries()) {
    await page.select("#level", id);
    await sow(page, (await texts(page, ".legal .letter"))[0]);
    await plies(page, 2 * turn + 2);
    assert.equal((await linked(page)).level, id);
  }
  const [limits, workers] = await page.evaluate(() => [window.asked.map(({ limits }) => limits), new Set(window.asked.map(({ worker }) => worker)).size]);
  assert.deepEqual([limits, workers], [[{ level: 9 }, { level: engine.describeLevel("expert").level }, { ms: 2000 }], 1]);
  await page.reload();
  assert.equal(await valueOf(page, "level"), "timed");
});

pageTest("a key typed in a menu before a pick is the menu's, and a setting outlasts a reload", {}, async (page) => {
  await page.focus("#level");
  await page.keyboard.press("c");
  await until(() => linked(page), ({ level }) => level === "club");
  await page.reload();
  assert.equal(await valueOf(page, "level"), "club");
  await sow(page, "A");
  await plies(page, 2);
  const { moves } = await linked(page);
  for (const menu of ["level", "side", "language"]) {
    await page.focus(`#${menu}`);
    await page.keyboard.type("uh2345bcdef");
    assert.deepEqual([(await linked(page)).moves, await texts(page, "#note")], [moves, [""]], menu);
  }
});

pageTest("after a pick in a menu, the sowing keys sow", {}, async (page) => {
  for (const [turn, [menu, picked]] of [["level", "3"], ["language", "sw"]].entries()) {
    await page.focus(`#${menu}`);
    await page.keyboard.press("ArrowDown");
    await page.keyboard.press("ef"[turn]);
    await until(() => linked(page), ({ moves }) => moves.length === 2 * turn + 2);
    await until(() => texts(page, ".legal"), (legal) => legal.length > 0);
    assert.equal(await valueOf(page, menu), picked);
  }
});

pageTest("the side menu plays no move of the player's", {}, async (page) => {
  await page.focus("#side");
  await page.keyboard.press("ArrowDown");
  await plies(page, 1);
  await page.keyboard.press("ArrowUp");
  await plies(page, 0);
  await page.keyboard.press("a");
  await plies(page, 2);
  await page.keyboard.press("ArrowDown");
  await says(page, "settings-notice", "in the next game");
  assert.deepEqual([(await linked(page)).side, await texts(page, "#headline")], ["south", ["Your move"]]);
  await click(page, "Swap sides now");
  await plies(page, 3);
  assert.deepEqual([(await linked(page)).side, await texts(page, "#settings-notice"), await focused(page)], ["north", [], "hint"]);
});

pageTest("the keyboard, hints and undo", {}, async (page) => {
  await page.keyboard.press("h");
  await says(page, "note", "looks best");
  assert.match((await texts(page, "#note"))[0], /Chance of a draw: \d+%\. Expected final score: \d+\.\d seeds (ahead|behind)/);
  assert.equal((await texts(page, '.pit[aria-label*="chances"][aria-label$="%"]')).length, 6);
  await page.keyboard.press("3");
  await plies(page, 2);
  await page.focus('[aria-label^="Your pit A,"]');
  for (const key of ["ArrowLeft", "Enter"]) await page.keyboard.press(key);
  await plies(page, 4);
  assert.match((await linked(page)).moves, /^C.F.$/);
  await page.keyboard.press("u");
  await plies(page, 2);
  await assertBoardIsRight(page);
});

pageTest("an illegal move is explained", {}, async (page) => {
  const cases = [
    ["Aa", "A", "Pit A is empty"],
    ["EcCdFeDf", "A", "must be fed"],
    ["EdDeEf", "F", "would be a grand slam"],
  ];
  for (const [moves, move, reason] of cases) {
    await follow(page, `rules=awari:seeds_per_pit=1&moves=${moves}`);
    await page.keyboard.press(move);
    await says(page, "note", reason);
    assert.equal((await linked(page)).moves, moves);
  }
});

const animated = { hash: "#side=north&level=full", prepare: () => void (window.matchMedia = () => ({ matches: false })) };
pageTest("undo in the middle of an animation and a search", animated, async (page) => {
  await plies(page, 1);
  const inHand = await page.evaluate(() => {
    document.querySelector('[aria-label^="Your pit f,"]').click();
    const seeds = document.querySelectorAll(".hand .seed").length;
    document.querySelector("#undo").click();
    return seeds;
  });
  assert.ok(inHand > 0);
  await plies(page, 1);
  await assertBoardIsRight(page);
  await sow(page, (await texts(page, ".legal .letter"))[0]);
  await plies(page, 3);
  await assertBoardIsRight(page);
});

pageTest("the rules menu has every option, and the panel says which are in force", {}, async (page) => {
  assert.deepEqual(await texts(page, "#rules-in-force"), []);
  await page.click("#open-rules");
  await says(page, "rules-comparison", "are the agent’s own rules");
  const names = await page.$$eval("#options select", (menus) => menus.map(({ name }) => name));
  assert.deepEqual(names.sort(), Object.keys(engine.describeRules("awale").options).sort());
  await click(page, "Abapa");
  await page.select("[name=seeds_per_pit]", "8");
  await click(page, "Start a new game");
  await says(page, "rules-notice", "Seeds in each pit: 4 • Most pits in one capture: 4");
  assert.deepEqual(await texts(page, "#rules-list .differs"), ["Seeds in each pit: 8"]);
  assert.deepEqual(await texts(page, "#rules-list b"), ["8", "No limit", "Captures nothing", "Always", "Each takes their row", "The game ends"]);
  await sow(page, "F");
  await plies(page, 2);
  const [{ fen }, { moves }] = [await assertBoardIsRight(page), await linked(page)];
  assert.deepEqual((await replayOfRecord(page)).game, { rules: "abapa:seeds_per_pit=8", moves, fen });
});

pageTest("rules keep the preset that was named", { hash: "#rules=abapa:grand_slam=capture" }, async (page) => {
  const shown = async () => [(await linked(page)).rules, ...(await texts(page, "#open-rules"))];
  assert.deepEqual(await shown(), ["abapa:grand_slam=capture", "Abapa, changed"]);
  await page.click("#open-rules");
  // On the way, they equal another preset.
  for (const limit of ["4", "3"]) await page.select("[name=max_capture_pits]", limit);
  assert.deepEqual(await texts(page, '#presets [aria-pressed="true"]'), ["Abapa"]);
  await click(page, "Start a new game");
  await page.reload();
  assert.deepEqual(await shown(), ["abapa:max_capture_pits=3,grand_slam=capture", "Abapa, changed"]);
});

pageTest("an export starts with its rules and level, unless a link has others", { at: shipped }, async (page) => {
  await page.select("#level", "expert");
  const at = exported("builtin:level=3", "web", "level.html", "--rules", "abapa:max_capture_pits=3");
  await page.goto(at);
  await sow(page, "F");
  await plies(page, 2);
  const { rules, level } = await linked(page);
  assert.deepEqual([rules, level, await texts(page, "#rules-notice")], ["abapa:max_capture_pits=3", "3", []]);
  await follow(page, "level=club");
  assert.equal(await valueOf(page, "level"), "club");
});

pageTest("a finished game keeps its result, side and level", { hash: `#fen=${SLAM}&side=north&moves=D` }, async (page) => {
  await page.select("#side", "south");
  await page.select("#level", "full");
  await page.reload();
  await says(page, "settings-notice", "next game");
  await says(page, "headline", "Your opponent wins, 29–19");
  const { side, level } = await linked(page);
  assert.deepEqual([side, level, (await replayOfRecord(page)).tags.South], ["north", "casual", NAME]);
  await click(page, "New game");
  await plies(page, 0);
  assert.deepEqual(await linked(page), { rules: "awale", side: "south", level: "full", moves: "" });
  assert.deepEqual(await texts(page, "#settings-notice"), []);
});

pageTest("the list tells a sweep from a capture, and the record joins them", { hash: `#fen=${SLAM}` }, async (page) => {
  await sow(page, "D");
  await says(page, "headline", "You win, 29–19");
  assert.deepEqual(await texts(page, "#moves li"), ["D+5", "Sweep at the end: you +5, opponent +0"]);
  assert.match((await replayOfRecord(page)).record, /1\. D\+10 29-19/);
  await follow(page, "fen=0-0-0-0-0-1-0-0-0-0-0-1-24-22-S&moves=FfAaBbCcDdEe");
  assert.deepEqual((await texts(page, "#moves li")).slice(-2), ["E e", "Sweep at the end: you +1, opponent +1"]);
  await follow(page, "fen=1-0-4-2-0-3-1-4-2-0-3-1-22-5-S&moves=F");
  assert.deepEqual(await texts(page, "#moves li"), ["F+3"]);
});

pageTest("a link's position is played, kept, undone and recorded", { hash: `#fen=${NORTH_TO_MOVE}` }, async (page) => {
  assert.equal((await assertBoardIsRight(page)).fen, NORTH_TO_MOVE);
  await sow(page, "b");
  await plies(page, 2);
  await page.reload();
  const { fen } = await assertBoardIsRight(page);
  assert.equal((await replayOfRecord(page)).game.fen, fen);
  await click(page, "Undo");
  await plies(page, 0);
  await click(page, "New game");
  await until(() => linked(page), ({ fen }) => !fen);
  await travel(page, -1);
  assert.equal((await linked(page)).fen, NORTH_TO_MOVE);

  await follow(page, `fen=${NORTH_TO_MOVE}&side=south`);
  await plies(page, 1);
  assert.equal(await page.$eval("#undo", ({ ariaDisabled }) => ariaDisabled), "true");
  await page.goto(`${address}?from=mail&fen=${SLAM}`);
  await says(page, "headline", "Your move");
  assert.deepEqual(await texts(page, ".legal .letter"), ["A", "D"]);
});

pageTest("a link is read as people write and paste it", {}, async (page) => {
  for (const end of [".", ").", ",", "!?", "”", '">', "…", " ", "&."]) {
    await follow(page, `side=south&moves=Ff${end}`);
    assert.deepEqual([(await linked(page)).moves, await texts(page, "#note")], ["Ff", [""]], end);
  }
  await follow(page, "Side=North&moves=F&LEVEL=CLUB.");
  assert.deepEqual(await linked(page), { rules: "awale", side: "north", level: "club", moves: "F" });
  await follow(page, `level=10&fen=${SLAM}.`);
  assert.deepEqual(await linked(page), { rules: "awale", fen: SLAM, side: "south", level: "full", moves: "" });

  const faults = {
    "side=west": "side must be one of south, north",
    "level=11": "from 1 to 10",
    "fen=1-2-3": "impossible position",
    "lesson=chess": "lesson must be one of sowing",
    "move=Ff": "does not know: move",
  };
  for (const [hash, message] of Object.entries(faults)) {
    await follow(page, hash);
    await says(page, "note", message);
  }
});

pageTest("a bad link's reason is in the page's language", { language: "sw" }, async (page) => {
  const reasons = new Set();
  for (const hash of ["rules=chess", "fen=1-2-3", "moves=AA", "level=11", "side=west", `moves=${"A".repeat(20_000)}`]) {
    await follow(page, hash);
    const [said] = await says(page, "note", "hakina mchezo halali");
    assert.doesNotMatch(said, /\b(the|is|be|of|position)\b|undefined/);
    reasons.add(said);
  }
  assert.equal(reasons.size, 6);
});

const sharing = { hash: "#rules=abapa&side=north&level=expert&moves=FfB" };
pageTest("a link holds the game, and Back returns to it", sharing, async (page) => {
  await assertBoardIsRight(page);
  await click(page, "Share");
  await click(page, "Copy link");
  await says(page, "copied", "Copied");
  await page.$eval("#record", (field) => {
    Object.assign(field, { readOnly: false, value: "" }).focus();
  });
  await page.keyboard.down("Control");
  await page.keyboard.press("v");
  await page.keyboard.up("Control");
  await until(() => valueOf(page, "record"), (pasted) => pasted === address + sharing.hash);
  await click(page, "Close");
  await click(page, "New game");
  await plies(page, 1);
  await click(page, "Share");
  await travel(page, -1);
  assert.deepEqual(await texts(page, "dialog"), []);
  await says(page, "moves", "F f");
  assert.equal((await linked(page)).moves, "FfB");
});

pageTest("sharing says when nobody else can open the link", {}, async (page) => {
  for (const [place, isLocal] of [[address, true], [hosted("", "127.0.0.1"), true], [hosted(), false]]) {
    if (place !== address) await page.goto(place);
    await click(page, "Share");
    assert.ok((await valueOf(page, "link")).startsWith(place));
    assert.equal((await texts(page, "#local-link")).join().includes("only on this device"), isLocal, place);
  }
});

pageTest("a name and a link that look like HTML stay text", { hash: "#rules=<img src=x>y" }, async (page) => {
  assert.deepEqual(await texts(page, "#agent-name"), [NAME]);
  assert.equal(await page.title(), `Awale · ${NAME}`);
  await says(page, "note", "`<img src=x>y`");
  assert.equal(await page.$("img"), null);
  assert.equal((await texts(page, ".legal")).length, 6);
});

const BLOCKS = {
  WebAssembly: { byHost: "script-src 'unsafe-inline'", byBrowser: () => void delete window.WebAssembly },
  workers: { byHost: "worker-src 'none'", byBrowser: () => void delete window.Worker },
};
const blocked = (what) => Object.entries({ host: { at: hosted(BLOCKS[what].byHost) }, browser: { prepare: BLOCKS[what].byBrowser } });

for (const [by, settings] of blocked("WebAssembly")) {
  pageTest(`WebAssembly blocked by the ${by} is named`, { ...settings, expected: /WebAssembly/ }, async (page) => {
    await says(page, "detail", "It needs WebAssembly");
    assert.deepEqual(await texts(page, "button, #no-scripts"), []);
    await page.select("#language", "sw");
    await says(page, "detail", "Unahitaji WebAssembly");
  });
}

for (const [by, settings] of blocked("workers")) {
  pageTest(`workers blocked by the ${by} are named, and the game goes on`, { ...settings, expected: /worker/ }, async (page) => {
    await sow(page, "F");
    await plies(page, 2);
    await says(page, "worker-notice", "workers are blocked");
    await click(page, "Hint");
    await says(page, "note", "looks best");
  });
}

pageTest("scripts blocked by the host are named", { at: hosted("script-src 'none'"), expected: /script/ }, async (page) => {
  await says(page, "no-scripts", "needs JavaScript");
  assert.deepEqual(await texts(page, "button, select"), []);
});
