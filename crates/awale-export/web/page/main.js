import { Agent } from "../module/awale.js";
import { Board } from "./board.js";
import { note } from "./commentary.js";
import { byId } from "./dom.js";
import { setUpLanguages, t } from "./language.js";
import { readLink } from "./link.js";
import { setUpMatchPanel } from "./match-panel.js";
import { Match } from "./match.js";
import { Tutor } from "./tutor.js";

const trainedRules = new Agent().rules;
const board = new Board(byId("board"));
const match = new Match(board, trainedRules);
const modes = { play: match, learn: new Tutor(board, () => enter("play")) };
/** @type {Match | Tutor} */
let active = match;

/** @param {keyof modes} mode */
function enter(mode) {
  for (const name of Object.keys(modes)) {
    byId(`mode-${name}`).setAttribute("aria-pressed", String(name === mode));
    byId(`${name}-panel`).hidden = name !== mode;
  }
  document.body.classList.toggle("learning", mode === "learn");
  active.suspend();
  active = modes[mode];
  active.resume();
}

function followLink() {
  try {
    Object.assign(match, readLink(location.hash, trainedRules));
    enter("play");
  } catch (error) {
    enter("play");
    note(() => t("badLink", { cause: error instanceof Error ? error.message : "" }), "bad");
  }
}

/** @param {KeyboardEvent} event */
function followShortcut(event) {
  const { key, ctrlKey, metaKey, altKey, repeat } = event;
  if (ctrlKey || metaKey || altKey || !/^[1-6a-fhu]$/i.test(key) || document.querySelector("dialog[open]")) return;
  // A menu keeps the focus after use, and would take `F` for "Full strength".
  event.preventDefault();
  if (repeat) return;
  const letter = key.toLowerCase();
  const place = Math.max("123456".indexOf(letter), "abcdef".indexOf(letter));
  if (place >= 0) board.choose(place);
  if (letter === "h") active.hint();
  if (letter === "u") active.undo();
}

setUpLanguages();
setUpMatchPanel(match, trainedRules);
byId("mode-play").addEventListener("click", () => active === modes.play || enter("play"));
byId("mode-learn").addEventListener("click", () => active === modes.learn || enter("learn"));
addEventListener("keydown", followShortcut);
addEventListener("hashchange", followLink);
followLink();
