import assert from "node:assert/strict";

import { LESSONS } from "../../awale-export/web/page/lessons.js";
import { STRINGS } from "../../awale-export/web/page/strings.js";
import { click, follow, linked, pageTest, plies, says, sow, texts, travel, until } from "./browsers.js";

const words = (id, part) => STRINGS.en[`lesson.${id}.${part}`];

async function solve(page, id) {
  await says(page, "headline", words(id, "title"));
  const { lines } = LESSONS.find((lesson) => lesson.id === id);
  for (const move of lines[0].replace(/[a-f]/g, "")) await sow(page, move);
  await says(page, "note", words(id, "done"));
}

const solvedCount = (page) => page.$$eval("#lessons .solved", ({ length }) => length);

pageTest("every lesson, after a mistake in the first", {}, async (page) => {
  await click(page, "Learn");
  await sow(page, "A");
  await says(page, "note", "The last seed from A falls in E. Try again");
  for (const { id } of LESSONS) {
    await solve(page, id);
    await page.click("#next-lesson");
  }
  await says(page, "headline", "Your move");
  await page.reload();
  await says(page, "headline", "Your move");
  assert.equal(await solvedCount(page), LESSONS.length);
});

pageTest("a lesson keeps its task in sight, and its progress", {}, async (page) => {
  const task = words("trap", "task");
  await click(page, "Learn");
  await click(page, "The trap");
  await page.keyboard.press("b");
  await says(page, "note", `Pit B is empty. ${task}`);
  await page.keyboard.press("d");
  await says(page, "note", `sowed f. ${task}`);
  for (const name of ["Learn", "Play", "Learn", "Show me"]) await click(page, name);
  await says(page, "note", `Try pit E. ${task}`);
  await sow(page, "E");
  await page.reload();
  for (const [keys, move] of [["h", "F"], ["uh", "E"], ["uuh", "D"]]) {
    await page.keyboard.type(keys);
    await says(page, "note", `Try pit ${move}`);
  }
});

pageTest("a right move counts before it is acted out", { hash: "#lesson=krouDefence" }, async (page) => {
  await page.evaluate(() => [".pit.legal", "#next-lesson"].forEach((selector) => document.querySelector(selector).click()));
  assert.deepEqual(await texts(page, "#lessons .solved, #headline"), ["The fork", "Krou defence"]);
});

pageTest("Back goes between Play and Learn, and takes no move back", {}, async (page) => {
  await click(page, "Learn");
  await travel(page, -1);
  await says(page, "headline", "Your move");
  for (const name of ["Learn", "Play"]) await click(page, name);
  await sow(page, "F");
  await plies(page, 2);
  await travel(page, -1);
  await says(page, "headline", "Sowing");
  await travel(page, -1);
  await plies(page, 2);
});

pageTest("a reload keeps the lesson, and the game behind it", { hash: "#level=club&moves=Ff" }, async (page) => {
  await click(page, "Learn");
  await click(page, "Krou defence");
  await page.reload();
  await says(page, "note", words("krouDefence", "task"));
  await click(page, "Play");
  assert.deepEqual(await linked(page), { rules: "awale", side: "south", level: "club", moves: "Ff" });
});

pageTest("a wrong move is answered on the board, costed and taken back", { hash: "#lesson=krouDefence" }, async (page) => {
  const cases = [
    ["krouDefence", "E", "sows the krou in f and captures 6 seeds", "f"],
    ["trap", "E", "sows f, and you can no longer force a win", "f"],
    ["capture", "F", "leaves 6 seeds in b, and only 2 or 3 are captured", "F"],
  ];
  for (const [id, move, cost, reply] of cases) {
    await follow(page, `lesson=${id}`);
    const before = await texts(page, ".count");
    // The reply shows for a moment only, so the page itself looks.
    await page.evaluate(() => {
      const observer = new MutationObserver(() => {
        window.lastSown = document.querySelector(".origin .letter").textContent;
        observer.disconnect();
      });
      observer.observe(document.querySelector("#note"), { childList: true });
    });
    await sow(page, move);
    await says(page, "note", `${cost}. Try again. ${words(id, "task")}`);
    assert.deepEqual([await page.evaluate(() => window.lastSown), await texts(page, ".count")], [reply, before]);
    await solve(page, id);
  }
});

// A tab that is frozen or asleep hears of no change.
const deaf = () => addEventListener("storage", (event) => window.isDeaf && event.stopImmediatePropagation());

pageTest("lessons solved in two tabs are all kept", { hash: "#lesson=sowing", prepare: deaf }, async (first, openTab) => {
  const second = await openTab();
  await first.evaluate(() => void (window.isDeaf = true));
  await follow(second, "lesson=capture");
  await solve(second, "capture");
  await first.bringToFront();
  await until(() => first.evaluate(() => localStorage.getItem("awale.solved")), (solved) => solved?.includes("capture"));
  await solve(first, "sowing");
  await until(() => solvedCount(second), (count) => count === 2);
  await first.reload();
  assert.deepEqual(await texts(first, "#lessons .solved"), ["Sowing", "Capturing"]);
});
