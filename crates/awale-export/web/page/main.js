import { Agent } from "../module/awale.js";
import { Board } from "./board.js";
import { tell } from "./commentary.js";
import { byId, onClicks } from "./dom.js";
import { setUpKeys } from "./keys.js";
import { setUpLanguages, t } from "./language.js";
import { readLink } from "./link.js";
import { setUpMatchPanel } from "./match-panel.js";
import { Match } from "./match.js";
import { Router } from "./router.js";
import { askForRecord } from "./records.js";
import { Review } from "./review.js";
import { Thinker } from "./thinker.js";
import { Tutor } from "./tutor.js";

/** The agent, unless its WebAssembly could not start. */
function tryAgent() {
  try {
    return new Agent();
  } catch {
    return null;
  }
}

/** @param {Agent} agent */
function setUpPage(agent) {
  const [board, thinker] = [new Board(byId("board")), new Thinker(agent)];
  const match = new Match(board, thinker, readLink({ hash: "", search: "" }, agent).setup);
  const [tutor, review] = [new Tutor(board), new Review(board, thinker, agent.rules)];
  const router = new Router({ play: match, learn: tutor, review }, agent);
  const drawMatchPanel = setUpMatchPanel(match, agent.rules);

  function openRecord() {
    const { rules } = match.game.state;
    askForRecord(rules, (text) => {
      review.load(text, rules);
      router.enter("review");
    });
  }

  match.onChange = () => {
    drawMatchPanel();
    router.keepInAddress();
  };
  tutor.onChange = () => router.keepInAddress();
  tutor.onFinish = () => router.enter("play");
  onClicks({
    "mode-play": () => router.active === match || router.enter("play"),
    "mode-learn": () => router.active === tutor || router.enter("learn"),
    "open-record": openRecord,
    "open-another": openRecord,
    "close-review": () => router.enter("play"),
  });
  setUpKeys(board, () => router.active.keys);
  router.followAddress();
}

setUpLanguages();
const pageAgent = tryAgent();
if (pageAgent) {
  setUpPage(pageAgent);
} else {
  document.body.classList.add("stopped");
  tell(() => t("noEngine"), () => t("noEngine.why"));
}
