import assert from "node:assert/strict";

import { LESSONS } from "../../awale-export/web/page/lessons.js";
import { STRINGS } from "../../awale-export/web/page/strings.js";
import { focused, follow, openRecord, pageTest, press, says, sow } from "./browsers.js";
import { nativeAnswers } from "./support.js";

const PHONES = [[320, 568], [375, 667], [390, 844]];
const PHONES_ON_THEIR_SIDE = [[568, 320], [740, 360], [932, 430]];
/** Just past each width at which the layout changes, where it is tightest. */
const IN_BETWEEN = [[421, 800], [481, 800], [641, 900]];

/** Runs in the page, and lists every text that cannot be read whole. */
function unreadableTexts() {
  const root = document.querySelector("dialog[open]") ?? document.body;
  const [faults, boxes, SLACK] = [[], [], 1];
  if (document.documentElement.scrollWidth > innerWidth || root.scrollWidth > root.clientWidth) faults.push("it scrolls sideways");

  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const { data, parentElement } = walker.currentNode;
    if (!data.trim() || parentElement.closest("select") || !parentElement.checkVisibility({ visibilityProperty: true })) continue;
    const range = document.createRange();
    range.selectNode(walker.currentNode);
    const text = range.getBoundingClientRect();
    // A chance is a bubble that floats over its pit.
    const floats = parentElement.closest(".chance");
    for (let box = parentElement; box; box = floats ? null : box.parentElement) {
      const { left, right, width } = box.getBoundingClientRect();
      if (width > 0 && (text.left < left - SLACK || text.right > right + SLACK)) faults.push(`${data}: wider than its ${box.localName}`);
    }
    if (parentElement.closest("header")) boxes.push(...[...range.getClientRects()].map((rect) => [data, rect]));
  }
  for (const [data, text] of boxes) {
    const covers = (control) => {
      const { left, right, top, bottom } = control.getBoundingClientRect();
      return !control.textContent.includes(data) && text.left < right && text.right > left && text.top < bottom - SLACK && text.bottom > top + SLACK;
    };
    if ([...document.querySelectorAll("header nav, header select")].some(covers)) faults.push(`${data}: under a control`);
  }

  const pen = document.createElement("canvas").getContext("2d");
  for (const menu of [...root.querySelectorAll("select")].filter((menu) => menu.checkVisibility())) {
    const { fontSize, fontFamily, paddingLeft, paddingRight } = getComputedStyle(menu);
    pen.font = `${fontSize} ${fontFamily}`;
    const room = menu.clientWidth - parseFloat(paddingLeft) - parseFloat(paddingRight);
    for (const { text } of menu.options) if (pen.measureText(text).width > room + SLACK) faults.push(`${text}: cut off in its menu`);
  }
  return faults;
}

/** Runs in the page, and lists those of the board and the task that are partly out of view. */
function outOfView() {
  return ["board", "note"].filter((id) => {
    const { top, bottom } = document.getElementById(id).getBoundingClientRect();
    return top < -1 || bottom > innerHeight + 1;
  });
}

for (const language of Object.keys(STRINGS)) {
  pageTest(`every label can be read at every width, in ${language}`, { language }, async (page) => {
    async function check(view) {
      for (const [width, height] of [...PHONES, ...IN_BETWEEN, PHONES_ON_THEIR_SIDE[0]]) {
        await page.setViewport({ width, height });
        assert.deepEqual(await page.evaluate(unreadableTexts), [], `${view} at ${width}`);
      }
    }
    await press(page, "hint");
    await says(page, "note", "%");
    await check("a hint");
    await follow(page, "rules=awale:over_limit=none&fen=3-0-0-4-0-0-1-2-0-0-0-0-19-19-S&side=north&moves=D");
    await page.select("#side", "south");
    await check("a finished game");
    for (const opener of ["open-rules", "share", "open-record"]) {
      await press(page, opener);
      await check(opener);
      await page.keyboard.press("Escape");
    }
    await openRecord(page, "FfB\nAa\nAA");
    await press(page, "step-on");
    await says(page, "note", "%");
    await check("a record");
    await follow(page, "lesson=slowPlay");
    await check("a lesson");
  });

  pageTest(`each lesson shows its task with the board, in ${language}`, { language }, async (page) => {
    await press(page, "mode-learn");
    for (const [width, height] of [[320, 460], ...PHONES, PHONES_ON_THEIR_SIDE[0]]) {
      await page.setViewport({ width, height });
      for (const [index, { id }] of LESSONS.entries()) {
        await page.evaluate((index) => {
          const button = document.querySelectorAll("#lessons button")[index];
          button.scrollIntoView();
          button.click();
        }, index);
        assert.deepEqual([await page.evaluate(outOfView), await page.evaluate(unreadableTexts)], [[], []], `${id} at ${width}x${height}`);
      }
    }
  });
}

const small = { viewport: { width: 320, height: 568 }, hash: "#lesson=noMoves" };
pageTest("the task stays in view after a reload, a change of language and a mistake", small, async (page) => {
  await page.evaluate(() => scrollTo(0, document.body.scrollHeight));
  await page.reload();
  assert.deepEqual(await page.evaluate(outOfView), []);
  await page.evaluate(() => scrollTo(0, 0));
  await page.select("#language", "sw");
  assert.deepEqual(await page.evaluate(outOfView), []);
  await page.select("#language", "en");
  await follow(page, "lesson=trap");
  await sow(page, "F");
  await says(page, "note", "Try again");
  assert.deepEqual(await page.evaluate(outOfView), []);
});

const narrow = { viewport: { width: 360, height: 640 } };
pageTest("the rules dialog's buttons never cover the menu with the focus", narrow, async (page) => {
  await press(page, "open-rules");
  for (let tabs = 0; (await focused(page)) !== "apply-rules"; tabs++) {
    const gap = await page.$eval("#rules-dialog .actions", (bar) => {
      return bar.contains(document.activeElement) ? 0 : bar.getBoundingClientRect().top - document.activeElement.getBoundingClientRect().bottom;
    });
    assert.ok(gap >= 0 && tabs < 20, `${gap} px after ${tabs} tabs`);
    await page.keyboard.press("Tab");
  }
});

pageTest("each mode keeps its focus and its scroll", { ...narrow, hash: "#lesson=slowPlay" }, async (page) => {
  const place = async () => [await focused(page), await page.evaluate(() => scrollY)];
  await page.focus("#next-lesson");
  await page.keyboard.press("Enter");
  assert.deepEqual(await place(), ["mode-play", 0]);
  await page.focus("#open-rules");
  const left = await place();
  assert.ok(left[1] > 0);
  await press(page, "mode-learn");
  assert.deepEqual([await focused(page), await page.evaluate(outOfView)], ["next-lesson", []]);
  await press(page, "mode-play");
  assert.deepEqual(await place(), left);
});

const { start, moves, rules } = nativeAnswers("games.json").find((game) => game.moves.length > 80);
const longGame = { ...narrow, hash: `#rules=${rules}&fen=${start}&moves=${moves}` };
pageTest("a phone shows whole lines of moves, and pit letters that can be read", longGame, async (page) => {
  const { scrolled, sliced } = await page.$eval("#moves", (list) => {
    const sliced = [...list.querySelectorAll("li:not(.sweep)")].filter(({ offsetTop, offsetHeight }) => offsetTop < list.scrollTop && offsetTop + offsetHeight > list.scrollTop);
    return { scrolled: list.scrollTop > 0, sliced: sliced.map(({ textContent }) => textContent) };
  });
  assert.deepEqual([scrolled, sliced], [true, []]);
  assert.ok((await page.$eval(".letter", (letter) => parseFloat(getComputedStyle(letter).fontSize))) >= 13);
});

const phone = { language: "sw-TZ", viewport: { width: 320, height: 640, hasTouch: true, isMobile: true } };
pageTest("Swahili by touch on a phone", phone, async (page) => {
  await page.tap('[aria-label="Shimo lako A, mbegu 4"]');
  await says(page, "detail", "Mpinzani amepanda");
  await page.select("#language", "en");
  await says(page, "detail", "Your opponent sowed");
  assert.equal(await page.$eval("html", ({ lang }) => lang), "en");
});

pageTest("a phone on its side shows the whole board", {}, async (page) => {
  for (const [width, height] of PHONES_ON_THEIR_SIDE) {
    await page.setViewport({ width, height });
    const bottom = await page.$eval("#board", (board) => board.getBoundingClientRect().bottom);
    assert.ok(bottom <= height, `${width}x${height}: ends at ${bottom}`);
  }
});
