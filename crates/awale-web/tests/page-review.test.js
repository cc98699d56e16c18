import assert from "node:assert/strict";

import { NAME, click, focused, linked, openRecord, pageTest, plies, says, texts, travel, valueOf } from "./browsers.js";
import { engine } from "./support.js";

/** South's D wins at once, and A does not. */
const SLAM = '[FEN "3-0-0-4-0-0-1-2-0-0-0-0-19-19-S"]';

const animated = { hash: "#rules=abapa&moves=FfBe", prepare: () => void (window.matchMedia = () => ({ matches: false })) };
pageTest("a shared record is stepped through by keyboard, and the game is kept", animated, async (page) => {
  const link = await linked(page);
  await click(page, "Share");
  const record = await valueOf(page, "record");
  await click(page, "Close");
  await click(page, "Open a record");
  await openRecord(page, record);
  assert.deepEqual([await texts(page, "#players"), await page.$("img"), await focused(page)], [[`Human – ${NAME} · Abapa`], null, "step-on"]);

  const steps = [
    [["End"], 4, "the agent would play"],
    [["Home"], 0, "South plays F"],
    [["Enter", "ArrowRight"], 2, "South plays B"],
    [["ArrowLeft"], 1, "North plays f"],
  ];
  for (const [keys, ply, verdict] of steps) {
    for (const key of keys) await page.keyboard.press(key);
    await says(page, "note", verdict);
    const game = new engine.Game("abapa");
    game.play(link.moves.slice(0, ply));
    const [near, far] = [await texts(page, ".row.near .count"), await texts(page, ".row.far .count")];
    assert.deepEqual([...near, ...far].map(Number), game.state.pits);
    assert.equal((await texts(page, ".chance")).length, game.legalMoves().length);
  }
  await page.keyboard.type("au");
  await page.reload();
  await says(page, "headline", "South to move");
  await travel(page, -1);
  await plies(page, 4);
  assert.deepEqual(await linked(page), link);
});

pageTest("of several games, each that can be read is offered", { viewport: { width: 360, height: 640, hasTouch: true } }, async (page) => {
  await openRecord(page, `${SLAM}\n1. A *\n\n[South "Ama"]\n${SLAM}\n1. D+7 29-19\n\n[South "Kofi"]\n1. A A *`);
  assert.deepEqual(await page.$$eval("#games option", (options) => options.map(({ text }) => text)), ["1. South – North", "2. Ama – North (29-19)"]);
  await says(page, "record-notice", "The game at line 9 cannot be read: it breaks the rules");
  await says(page, "note", "the agent prefers D, at 100%");
  await page.select("#games", "2. Ama – North (29-19)");
  await says(page, "note", "South plays D, at 100%, and the agent finds nothing better. Chance of a draw: 0%. Expected final score: 10.0 seeds ahead.");
  await says(page, "record-notice", "says +7");
  await page.tap("#step-on");
  await says(page, "headline", "South wins, 29–19");
  await page.select("#language", "sw");
  await says(page, "record-notice", "mstari wa 9 hausomeki: una hatua au mpangilio usio halali. Sehemu");
  await page.tap("#close-review");
  await says(page, "headline", "Zamu yako");
});

pageTest("a text without a game is refused with the reason, and a long one is cut short", {}, async (page) => {
  const refusals = [
    [" ", "no game in this text"],
    ["\n<img src=x>", "line 2 cannot be read: its notation is unknown (`<img`"],
    ['[Variant "chess"]\n1. A', "its rules are unknown"],
    ["FfBe ".repeat(100_001), "over 500,000 characters"],
  ];
  for (const [text, reason] of refusals) {
    await openRecord(page, text);
    await says(page, "record-error", reason);
  }
  const isLetIn = (length) => page.$eval("#pasted", (field, length) => {
    const clipboardData = { getData: () => "A".repeat(length) };
    return field.dispatchEvent(Object.assign(new Event("paste", { cancelable: true }), { clipboardData }));
  }, length);
  assert.deepEqual([await isLetIn(500_000), await isLetIn(500_001)], [true, false]);
  await openRecord(page, "FfBe\n".repeat(201));
  await says(page, "record-notice", "Only the first 200 games");
});
