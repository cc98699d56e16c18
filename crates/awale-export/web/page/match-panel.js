// The controls of a game against the agent.

/** @import { Match } from "./match.js" */
import { byId, find, make, setEnabled } from "./dom.js";
import { inEveryLanguage, t } from "./language.js";
import { LEVELS } from "./levels.js";
import { movePairs } from "./record.js";
import { compareRules, openRulesMenu, rulesTitle } from "./rules-menu.js";
import { setUpSharing } from "./share.js";

/**
 * @param {Match} match
 * @param {string} trainedRules
 */
export function setUpMatchPanel(match, trainedRules) {
  const [level, side] = ["level", "side"].map((id) => find(id, HTMLSelectElement));
  level.append(...Object.keys(LEVELS).map((name) => new Option("", name)));
  level.addEventListener("change", () => match.resume({ level: level.value }));
  side.addEventListener("change", () => match.resume({ seat: side.value === "north" ? "north" : "south" }));
  byId("hint").addEventListener("click", () => match.hint());
  byId("undo").addEventListener("click", () => match.undo());
  byId("new-game").addEventListener("click", () => match.restart());
  byId("open-rules").addEventListener("click", () => {
    openRulesMenu(match.game.state.rules, trainedRules, (rules) => match.restart(rules));
  });
  setUpSharing(match);

  match.onChange = () => {
    const { state } = match.game;
    [level.value, side.value] = [match.level, match.seat];
    setEnabled(byId("hint"), match.awaitsPlayer);
    setEnabled(byId("undo"), match.canUndo);
    byId("new-game").classList.toggle("primary", state.end !== null);
    byId("hint").classList.toggle("primary", state.end === null);
    byId("open-rules").textContent = rulesTitle(state.rules);

    const [notice, moves] = [byId("rules-notice"), byId("moves")];
    notice.textContent = compareRules(state.rules, trainedRules).warning;
    notice.hidden = !notice.textContent;
    moves.replaceChildren(...movePairs(state).map((pair) => make("li", "", pair)));
    moves.scrollTop = moves.scrollHeight;
  };
  inEveryLanguage(() => {
    for (const option of level.options) option.text = t(`level.${option.value}`);
    match.onChange();
  });
}
