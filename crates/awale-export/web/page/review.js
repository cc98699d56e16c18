/** @import { GameRecord, Prospect } from "../module/awale.js" */
/** @import { Board } from "./board.js" */
/** @import { Pasted } from "./records.js" */
/** @import { Thinker } from "./thinker.js" */
import { Game } from "../module/awale.js";
import { finalScore, forecastText, lastMoveWords, note, noteFailure, percent, tell } from "./commentary.js";
import { byId, find, onClicks, pause, setEnabled, write } from "./dom.js";
import { engineDetail, inEveryLanguage, t } from "./language.js";
import { HINT_LIMITS } from "./levels.js";
import { listMoves } from "./moves.js";
import { readPasted } from "./records.js";
import { compareRules, rulesTitle } from "./rules-menu.js";

/** A search that is dropped costs a worker, so none starts for a move that is only passed through. */
const SETTLING_MS = 200;

/** @param {GameRecord} record */
function recordTitle({ south, north, result }) {
  return `${south ?? t("owner.south")} – ${north ?? t("owner.north")}${result && result !== "*" ? ` (${result})` : ""}`;
}

/**
 * @param {Prospect[]} prospects Best first.
 * @param {string} side
 * @param {string} move The record's, unless it has ended.
 */
function verdict(prospects, side, move) {
  const [best, played] = [prospects[0], prospects.find((prospect) => prospect.move === move)];
  const kind = !played ? "unplayed" : percent(played) === percent(best) ? "agreed" : "disputed";
  const values = { side: t(`owner.${side}`), move, chance: percent(played ?? best), best: best.move, bestChance: percent(best) };
  return t(`review.${kind}`, { ...values, forecast: forecastText(played ?? best) });
}

/** A pasted game, move by move, with the agent's view of each. */
export class Review {
  /** What was pasted. */
  text = "";
  keys = {
    arrowleft: () => this.#goTo(this.#ply - 1),
    arrowright: () => this.#goTo(this.#ply + 1),
    home: () => this.#goTo(0),
    end: () => this.#goTo(this.#record.moves.length),
  };

  #board;
  #thinker;
  #agentRules;
  /** @type {Pasted} */
  #pasted = { games: [], remarks: [] };
  #index = 0;
  #ply = 0;
  /** @type {Prospect[][]} By ply. A timed search would give other figures on a second visit. */
  #views = [];
  #menu = find("games", HTMLSelectElement);
  #slider = find("ply", HTMLInputElement);

  /**
   * @param {Board} board
   * @param {Thinker} thinker
   * @param {string} agentRules
   */
  constructor(board, thinker, agentRules) {
    this.#board = board;
    this.#thinker = thinker;
    this.#agentRules = agentRules;
    onClicks({ "step-back": this.keys.arrowleft, "step-on": this.keys.arrowright });
    this.#slider.addEventListener("input", () => this.#goTo(this.#slider.valueAsNumber));
    this.#menu.addEventListener("change", () => {
      this.#select(this.#menu.selectedIndex);
      this.resume();
    });
    inEveryLanguage(() => {
      this.#listGames();
      if (this.#record) this.#drawPanel();
    });
  }

  /**
   * @param {string} text
   * @param {string} rules Of a game that names none.
   * @returns {boolean} Whether it holds a game, which the next `resume` then shows.
   */
  load(text, rules) {
    const pasted = readPasted(text, rules);
    if (pasted.games.length === 0) return false;
    [this.text, this.#pasted] = [text, pasted];
    this.#select(0);
    this.#listGames();
    return true;
  }

  /** Takes the board. */
  resume() {
    this.#show(false).catch(noteFailure);
  }

  get #record() {
    return this.#pasted.games[this.#index];
  }

  /** @param {number} index */
  #select(index) {
    [this.#index, this.#ply, this.#views] = [index, 0, []];
  }

  /** @param {number} ply */
  #goTo(ply) {
    if (ply < 0 || ply > this.#record.moves.length) return;
    const isNext = ply === this.#ply + 1;
    this.#ply = ply;
    this.#show(isNext).catch(noteFailure);
  }

  /** @param {boolean} actsOut Whether to act out the move that leads here. */
  async #show(actsOut) {
    const [{ rules, start, moves }, ply, signal] = [this.#record, this.#ply, this.#board.interrupt()];
    const game = new Game(rules, start);
    game.play(moves.slice(0, ply));
    const { state, lastTurn } = game;
    const outcome = () => t(`result.${state.winner}`, { score: finalScore(state) });
    const turn = () => t(ply < moves.length ? "review.turn" : "review.stops", { side: t(`owner.${state.mover}`) });
    tell(state.end ? outcome : turn, lastMoveWords(game, null), state.end ? "result" : "plain");
    note(() => (state.end ? "" : t("review.weighing")));
    this.#drawPanel();

    if (actsOut && lastTurn) {
      game.undo();
      this.#board.show(game, null, false);
      game.play(lastTurn.move);
      await this.#board.animate(lastTurn, signal);
    }
    this.#board.show(game, null, false);
    if (state.end) return;
    if (ply < moves.length) this.#board.mark(moves[ply], "played");

    const think = () => pause(SETTLING_MS, signal).then(() => this.#thinker.ask("analyze", state, HINT_LIMITS, signal));
    const prospects = (this.#views[ply] ??= await think());
    this.#board.showChances(prospects);
    note(() => verdict(prospects, state.mover, moves.charAt(ply)));
  }

  #listGames() {
    const { games } = this.#pasted;
    this.#menu.replaceChildren(...games.map((game, index) => new Option(`${index + 1}. ${recordTitle(game)}`)));
    this.#menu.selectedIndex = this.#index;
    this.#menu.hidden = games.length === 1;
  }

  #drawPanel() {
    const [{ remarks }, record] = [this.#pasted, this.#record];
    write("players", `${recordTitle(record)} · ${rulesTitle(record.rules)}`);
    Object.assign(this.#slider, { max: record.moves.length, value: this.#ply });
    setEnabled(byId("step-back"), this.#ply > 0);
    setEnabled(byId("step-on"), this.#ply < record.moves.length);
    listMoves(byId("record-moves"), record, this.#ply);

    const oddities = record.warnings.length > 0 ? t("record.odd", { detail: engineDetail(record.warnings.join("; ")) }) : "";
    const notices = [...remarks.map((words) => words()), oddities, compareRules(record.rules, this.#agentRules).warning];
    write("record-notice", notices.filter(Boolean).join("\n"));
  }
}
