// The exported page in headless Chromium, from disk. CHROMIUM overrides the one on the PATH.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";

import { chromium } from "playwright-core";

import { LESSONS } from "../../awale-export/web/page/lessons.js";
import { STRINGS } from "../../awale-export/web/page/strings.js";
import { awale, defaultModel, engine, exported, scratch } from "./support.js";

const NAME = `<img src=x onerror="alert(1)"><!--<script>&amp;'\\`;
copyFileSync(defaultModel, join(scratch, `${NAME}.safetensors`));
const address = exported(join(scratch, `${NAME}.safetensors`), "web", "page.html");

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
  args: ["--disable-gpu", "--disable-quic"],
});
after(() => browser.close());

/** A test on a fresh page, which must log no error and ask the network for nothing. */
function pageTest(name, { hash = "", ...settings }, body) {
  test(name, async () => {
    const context = await browser.newContext({ reducedMotion: "reduce", locale: "en", offline: true, ...settings });
    const [page, problems] = [await context.newPage(), []];
    page.on("console", (message) => /error|warning/.test(message.type()) && problems.push(message.text()));
    page.on("pageerror", (error) => problems.push(error.stack));
    context.on("request", (request) => {
      if (!/^(blob|data):/.test(request.url()) && !request.url().startsWith(address)) problems.push(request.url());
    });
    try {
      await page.goto(address + hash);
      await body(page);
    } finally {
      await context.close();
      assert.deepEqual(problems, []);
    }
  });
}

const button = (page, name) => page.getByRole("button", { name, exact: true });
const yourPit = (page, letter) => page.getByRole("button", { name: new RegExp(`^Your pit ${letter},`) });
const says = (page, id, text) => page.locator(`#${id}`, { hasText: text }).waitFor();
const linked = (page) => Object.fromEntries(new URLSearchParams(new URL(page.url()).hash.slice(1)));
const plies = (page, count) => page.waitForURL(new RegExp(`moves=\\w{${count}}$`)).then(() => says(page, "headline", "Your move"));

/** Checks the seeds drawn and the counts written against the native engine. */
async function assertBoardIsRight(page) {
  const { rules, moves, side } = linked(page);
  const native = JSON.parse(awale("show", "--rules", rules, "--moves", moves, "--json"));
  const rows = side === "south" ? ["near", "far"] : ["far", "near"];
  const selectors = [...rows.map((row) => `.row.${row} .pit`), ...rows.map((row) => `.store.${row}`)];
  const heaps = await page.evaluate((selectors) => {
    const read = (heap) => [heap.querySelectorAll(".seed").length, Number(heap.querySelector(".count").textContent)];
    return selectors.flatMap((selector) => [...document.querySelectorAll(selector)].map(read));
  }, selectors);
  assert.deepEqual(heaps, native.fen.split("-").slice(0, 14).map((seeds) => [Number(seeds), Number(seeds)]));
  assert.equal((await page.locator(".legal .letter").allTextContents()).join(""), native.legal);
  return native;
}

async function replayOfRecord(page) {
  await button(page, "Share").click();
  writeFileSync(join(scratch, "game.ogn"), await page.locator("#record").inputValue());
  const replay = (...flags) => awale("replay", join(scratch, "game.ogn"), ...flags);
  const [{ rules, moves, fen, tags }] = JSON.parse(replay("--json", "--ogn", join(scratch, "native.ogn")));
  assert.equal(tags.North, NAME);
  const words = (file) => readFileSync(join(scratch, file), "utf8").split(/\s+/);
  assert.deepEqual(words("game.ogn"), words("native.ogn"));
  return { rules, moves, fen };
}

pageTest("a whole game, its reason and its record", { hash: "#level=club" }, async (page) => {
  assert.ok(statSync(new URL(address)).size < 2_000_000);
  let native;
  for (;;) {
    await page.locator(".legal, #story[data-tone=result]").first().waitFor();
    native = await assertBoardIsRight(page);
    if (native.end) break;
    await yourPit(page, native.legal.at(-1)).click();
  }
  const verdict = { south: "You win", north: "Your opponent wins", draw: "A draw" }[native.winner];
  await says(page, "headline", verdict);
  await says(page, "detail", { majority: "half", no_moves: "no legal move", cycle: "came back" }[native.end]);
  assert.equal(page.workers().length, 1);
  assert.deepEqual(await replayOfRecord(page), { rules: "awale", moves: linked(page).moves, fen: native.fen });
});

pageTest("every lesson, after a mistake in the first", {}, async (page) => {
  await button(page, "Learn").click();
  await yourPit(page, "A").click();
  await says(page, "note", "Try again");
  for (const { id, lines } of LESSONS) {
    await says(page, "headline", STRINGS.en[`lesson.${id}.title`]);
    for (const move of lines[0].replace(/[a-f]/g, "")) await yourPit(page, move).click();
    await says(page, "note", STRINGS.en[`lesson.${id}.done`]);
    await page.locator("#next-lesson").click();
  }
  await says(page, "headline", "Your move");
  await page.reload();
  assert.equal(await page.locator("#lessons .solved").count(), LESSONS.length);
});

pageTest("a lesson keeps its task in sight, and its progress", {}, async (page) => {
  const task = STRINGS.en["lesson.trap.task"];
  await button(page, "Learn").click();
  await button(page, "The trap").click();
  await page.keyboard.press("b");
  await says(page, "note", `Pit B is empty. ${task}`);
  await page.keyboard.press("a");
  await says(page, "note", `sowed f. ${task}`);
  await button(page, "Learn").click();
  await button(page, "Show me").click();
  await says(page, "note", `Try pit E. ${task}`);
});

pageTest("a setting outlasts a reload, and its menu leaves the keys alone", {}, async (page) => {
  await page.getByLabel("Level").selectOption("club");
  await page.reload();
  await page.getByLabel("Level").press("f");
  await plies(page, 2);
  assert.deepEqual([linked(page).level, linked(page).moves[0]], ["club", "F"]);
});

pageTest("a link's names ignore case, and a wrong one is named", { hash: "#side=North&level=CLUB" }, async (page) => {
  await plies(page, 1);
  assert.deepEqual([linked(page).side, linked(page).level], ["north", "club"]);
  await page.goto(`${address}#side=west`);
  await says(page, "note", "side must be one of south, north");
});

pageTest("the keyboard, hints and undo", {}, async (page) => {
  await page.keyboard.press("h");
  await says(page, "note", "looks best");
  assert.equal(await page.getByRole("button", { name: /chances \d+%$/ }).count(), 6);
  await page.keyboard.press("3");
  await plies(page, 2);
  await yourPit(page, "A").focus();
  for (const key of ["ArrowLeft", "Enter"]) await page.keyboard.press(key);
  await plies(page, 4);
  assert.match(linked(page).moves, /^C.F.$/);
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
    await page.goto(`${address}#rules=awari:seeds_per_pit=1&moves=${moves}`);
    await page.reload();
    await page.keyboard.press(move);
    await says(page, "note", reason);
    assert.equal(linked(page).moves, moves);
  }
});

const animated = { reducedMotion: "no-preference", hash: "#side=north&level=full" };
pageTest("undo in the middle of an animation and a search", animated, async (page) => {
  await plies(page, 1);
  await yourPit(page, "f").click();
  await page.locator(".hand .seed").first().waitFor();
  await button(page, "Undo").click();
  await plies(page, 1);
  await assertBoardIsRight(page);
  await yourPit(page, "a").click();
  await plies(page, 3);
  await assertBoardIsRight(page);
});

pageTest("the rules menu has every option, and says what differs", {}, async (page) => {
  await page.locator("#open-rules").click();
  await says(page, "rules-comparison", "was trained on these rules");
  const names = await page.locator("#options select").evaluateAll((menus) => menus.map(({ name }) => name));
  assert.deepEqual(names.sort(), Object.keys(engine.describeRules("awale").options).sort());
  await button(page, "Abapa").click();
  await page.getByLabel("Seeds in each pit").selectOption("8");
  await button(page, "Start a new game").click();
  await says(page, "rules-notice", "Seeds in each pit: 4 • Most pits in one capture: 4");
  await yourPit(page, "F").click();
  await plies(page, 2);
  const [{ fen }, { moves }] = [await assertBoardIsRight(page), linked(page)];
  assert.deepEqual(await replayOfRecord(page), { rules: "abapa:seeds_per_pit=8", moves, fen });
});

const sharing = { hash: "#rules=abapa&side=north&level=expert&moves=FfB", permissions: ["clipboard-read", "clipboard-write"] };
pageTest("a link holds the game, and Back returns to it", sharing, async (page) => {
  await assertBoardIsRight(page);
  await button(page, "Share").click();
  await button(page, "Copy link").click();
  await says(page, "copied", "Copied");
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), address + sharing.hash);
  await button(page, "Close").click();
  await button(page, "New game").click();
  await plies(page, 1);
  await page.goBack();
  await says(page, "moves", "F f");
  assert.equal(linked(page).moves, "FfB");
});

pageTest("a name and a link that look like HTML stay text", { hash: "#rules=<img src=x>" }, async (page) => {
  assert.equal(await page.locator("#agent-name").textContent(), NAME);
  assert.equal(await page.title(), `Awale · ${NAME}`);
  await says(page, "note", "unknown rules preset `<img src=x>`");
  assert.equal(await page.locator("img").count(), 0);
  assert.equal(await page.locator(".legal").count(), 6);
});

const phone = { locale: "sw-TZ", viewport: { width: 320, height: 640 }, hasTouch: true, isMobile: true };
pageTest("Swahili by touch on a phone", phone, async (page) => {
  await page.getByRole("button", { name: "Shimo lako A, mbegu 4" }).tap();
  await says(page, "detail", "Mpinzani amepanda");
  for (const mode of ["Jifunze", "Cheza"]) {
    await button(page, mode).tap();
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 320);
  }
  await page.getByLabel("Lugha").selectOption("en");
  await says(page, "detail", "Your opponent sowed");
  assert.equal(await page.locator("html").getAttribute("lang"), "en");
});

pageTest("a phone on its side shows the whole board", {}, async (page) => {
  for (const [width, height] of [[568, 320], [740, 360], [932, 430]]) {
    await page.setViewportSize({ width, height });
    const board = await page.locator("#board").boundingBox();
    assert.ok(board.y + board.height <= height, `${width}x${height}: ends at ${board.y + board.height}`);
  }
});
