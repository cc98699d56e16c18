/** @import { Side } from "../module/awale.js" */
/** @import { Board } from "./board.js" */
/** @import { Setup } from "./link.js" */
/** @import { Thinker } from "./thinker.js" */
import { Game } from "../module/awale.js";
import { forecastText, lastMoveWords, note, noteFailure, percent, refusalWords, tell, tellResult } from "./commentary.js";
import { pause } from "./dom.js";
import { t } from "./language.js";
import { HINT_LIMITS, levelLimits } from "./levels.js";
import { firstMover, hasUsualStart } from "./moves.js";

/** @typedef {Pick<Setup, "seat" | "level">} Settings */

/** An instant reply would be hard to follow. */
const REPLY_DELAY_MS = 450;

/** A game between the player and the agent. */
export class Match {
  /** Tells this game from the others in the browser's history. */
  id = Math.random();
  /** Called whenever what the controls show may have changed. */
  onChange = () => {};
  /** Whether the board waits for the player's move. */
  awaitsPlayer = false;
  keys = { h: () => this.hint(), u: () => this.undo() };

  #board;
  #thinker;

  /**
   * @param {Board} board
   * @param {Thinker} thinker
   * @param {Setup} setup
   */
  constructor(board, thinker, { game, seat, level }) {
    this.#board = board;
    this.#thinker = thinker;
    this.game = game;
    this.seat = seat;
    this.level = level;
    /** @type {Settings} What the menus show, which may have to wait for the next game. */
    this.chosen = { seat, level };
  }

  /** @param {Setup & { id?: number, chosen?: Settings }} setup To play at the next `resume`. */
  load({ game, seat, level, id = Math.random(), chosen = { seat, level } }) {
    Object.assign(this, { game, seat, level, id, chosen });
  }

  /**
   * A finished game keeps the level that it was played at.
   * @param {string} level
   */
  chooseLevel(level) {
    this.chosen.level = level;
    if (!this.game.state.end) this.level = level;
    this.resume();
  }

  /**
   * Once the player has moved, a slip in the menu must not hand their move to the agent. So the
   * choice waits for `swapSides` or the next game.
   * @param {Side} seat
   */
  chooseSeat(seat) {
    this.chosen.seat = seat;
    if (this.game.state.end || this.canUndo || seat === this.seat) return this.onChange();
    // The agent's opening move, if it has made one.
    this.game.undo();
    this.swapSides();
  }

  swapSides() {
    this.seat = this.chosen.seat;
    this.resume();
  }

  /** Takes the board and goes on with the game. */
  resume() {
    this.#board.onChoose = (move) => this.#choose(move);
    this.#proceed(false);
  }

  /** @param {string} rules */
  restart(rules = this.game.state.rules) {
    const { state } = this.game;
    const isWorthReturningTo = state.moves || !hasUsualStart(state);
    this.load({ ...this.chosen, game: new Game(rules), id: isWorthReturningTo ? undefined : this.id });
    this.resume();
  }

  get canUndo() {
    const { state } = this.game;
    return state.moves.length > (this.seat === firstMover(state) ? 0 : 1);
  }

  /** Goes back to before the player's last move. */
  undo() {
    if (!this.canUndo) return;
    do this.game.undo();
    while (this.game.state.mover !== this.seat);
    this.level = this.chosen.level;
    this.resume();
  }

  hint() {
    if (!this.awaitsPlayer) return;
    note(() => t("weighing"));
    const answer = this.#thinker.ask("analyze", this.game.state, HINT_LIMITS, this.#board.interrupt());
    answer.then((prospects) => {
      const [best] = prospects;
      this.#board.showChances(prospects);
      note(() => t("hintGiven", { move: best.move, chance: percent(best), forecast: forecastText(best) }));
    }, noteFailure);
  }

  /** @param {string} move */
  #choose(move) {
    if (!this.game.legalMoves().includes(move)) return note(refusalWords(this.game.state, move), "bad");
    this.game.play(move);
    this.#proceed(true);
  }

  /** @param {boolean} justMoved */
  #proceed(justMoved) {
    note();
    this.#playUntilPlayersTurn(justMoved, this.#board.interrupt()).catch(noteFailure);
  }

  /**
   * @param {boolean} justMoved Whether the board has yet to show the last move.
   * @param {AbortSignal} signal
   * @returns {Promise<void>}
   */
  async #playUntilPlayersTurn(justMoved, signal) {
    const { game, seat } = this;
    const { state, lastTurn } = game;
    const agentIsNext = !state.end && state.mover !== seat;
    // It thinks while the seeds are still moving.
    const reply = agentIsNext && this.#thinker.ask("bestMove", state, levelLimits(this.level), signal);
    if (justMoved && lastTurn) {
      this.#setAwaitsPlayer(false);
      tell(() => t(lastTurn.side === seat ? "you.sowing" : "agent.sowing", { move: lastTurn.move }), () => "");
      await this.#board.animate(lastTurn, signal);
    }

    this.#setAwaitsPlayer(!state.end && !agentIsNext);
    this.#board.show(game, seat, this.awaitsPlayer);
    const lastMove = lastMoveWords(game, seat);
    if (state.end) {
      tellResult(state, seat);
      return note(lastMove);
    }
    if (!reply) return tell(() => t("yourMove"), lastMove);

    tell(() => t("thinking"), lastMove, "waiting");
    const [move] = await Promise.all([reply, pause(REPLY_DELAY_MS, signal)]);
    if (signal.aborted) return;
    game.play(move);
    return this.#playUntilPlayersTurn(true, signal);
  }

  /** @param {boolean} awaitsPlayer */
  #setAwaitsPlayer(awaitsPlayer) {
    this.awaitsPlayer = awaitsPlayer;
    this.onChange();
  }
}
