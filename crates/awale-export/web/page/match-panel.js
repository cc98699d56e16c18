// The controls of a game against the agent.

/** @import { Match } from "./match.js" */
import { sweepText } from "./commentary.js";
import { byId, find, make, onClicks, setEnabled, write } from "./dom.js";
import { inEveryLanguage, t } from "./language.js";
import { levelIds, levelTitle } from "./levels.js";
import { listMoves } from "./moves.js";
import { compareRules, listChangedRules, openRulesMenu, rulesTitle } from "./rules-menu.js";
import { openSharing } from "./share.js";

/**
 * Gives the function that draws them again.
 * @param {Match} match
 * @param {string} agentRules
 */
export function setUpMatchPanel(match, agentRules) {
  const [level, side] = ["level", "side"].map((id) => find(id, HTMLSelectElement));
  level.append(...levelIds().map((id) => new Option("", id)));
  level.addEventListener("change", () => match.chooseLevel(level.value));
  side.addEventListener("change", () => match.chooseSeat(side.value === "north" ? "north" : "south"));
  onClicks({
    hint: () => match.hint(),
    undo: () => match.undo(),
    "new-game": () => match.restart(),
    share: () => openSharing(match),
    "open-rules": () => openRulesMenu(match.game.state.rules, agentRules, (rules) => match.restart(rules)),
    "swap-sides": () => {
      // The button is about to be hidden, and the focus would go with it.
      byId("hint").focus();
      match.swapSides();
    },
  });

  function draw() {
    const { game: { state }, chosen } = match;
    const choiceWaits = chosen.seat !== match.seat || chosen.level !== match.level;
    [level.value, side.value] = [chosen.level, chosen.seat];
    write("settings-notice", choiceWaits ? t(state.end ? "settingsWait" : "sideWaits") : "");
    byId("swap-sides").hidden = !choiceWaits || state.end !== null;
    setEnabled(byId("hint"), match.awaitsPlayer);
    setEnabled(byId("undo"), match.canUndo);
    byId("new-game").classList.toggle("primary", state.end !== null);
    byId("hint").classList.toggle("primary", state.end === null);

    const changedRules = listChangedRules(state.rules);
    byId("open-rules").textContent = rulesTitle(state.rules);
    byId("rules-list").replaceChildren(...changedRules);
    byId("rules-in-force").hidden = changedRules.length === 0;
    write("rules-notice", compareRules(state.rules, agentRules).warning);

    const [moves, sweep] = [byId("moves"), sweepText(match.game, match.seat)];
    listMoves(moves, state);
    if (sweep) moves.append(make("li", "sweep", sweep));
    moves.scrollTop = moves.scrollHeight;
  }

  inEveryLanguage(() => {
    for (const option of level.options) option.text = levelTitle(option.value);
    draw();
  });
  return draw;
}
