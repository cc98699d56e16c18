/** @import { Board } from "./board.js" */
/** @import { Words } from "./commentary.js" */
import { Game } from "../module/awale.js";
import { note, refusalWords, tell } from "./commentary.js";
import { byId, make, pause, setEnabled } from "./dom.js";
import { inEveryLanguage, t } from "./language.js";
import { LESSONS, LESSON_RULES } from "./lessons.js";
import { recall, remember } from "./storage.js";

const LESSON_REPLY_MS = 400;
/** Time to see what a wrong move did, before it is taken back. */
const MISTAKE_MS = 1300;

/** The lessons, which the player solves on the board. */
export class Tutor {
  #board;
  #onFinish;
  #solved = new Set(recall("solved").split(","));
  #index = Math.max(0, LESSONS.findIndex(({ id }) => !this.#solved.has(id)));
  #game = new Game(LESSON_RULES);
  #work = new AbortController();
  #awaitsPlayer = false;
  #buttons = LESSONS.map(() => make("button"));

  /**
   * @param {Board} board
   * @param {() => void} onFinish Called when the player goes on from the last lesson.
   */
  constructor(board, onFinish) {
    this.#board = board;
    this.#onFinish = onFinish;
    byId("lessons").append(...this.#buttons.map((button) => make("li", "", button)));
    this.#buttons.forEach((button, index) => button.addEventListener("click", () => this.#open(index)));
    byId("show-me").addEventListener("click", () => this.hint());
    byId("retry").addEventListener("click", () => this.resume());
    byId("next-lesson").addEventListener("click", () => this.#open(this.#index + 1));
    inEveryLanguage(() => this.#drawPanel());
  }

  /** Takes the board and starts the current lesson afresh. */
  resume() {
    const { id, fen } = LESSONS[this.#index];
    this.suspend();
    this.#game = new Game(LESSON_RULES, fen);
    this.#board.onChoose = (move) => this.#choose(move, this.#work.signal);
    tell(() => t(`lesson.${id}.title`), () => t(`lesson.${id}.idea`));
    this.#ask(() => "");
  }

  suspend() {
    this.#work.abort();
    this.#work = new AbortController();
  }

  undo() {
    this.resume();
  }

  hint() {
    const move = this.#continuation()?.[0];
    if (!this.#awaitsPlayer || !move) return;
    this.#board.recommend(move);
    this.#noteTask(() => t("tryMove", { move }));
  }

  /** @param {number} index */
  #open(index) {
    if (index === LESSONS.length) return this.#onFinish();
    this.#index = index;
    this.resume();
    byId("story").scrollIntoView({ block: "nearest" });
  }

  /** The rest of a solution that begins with the moves played, if there is one. */
  #continuation() {
    const { moves } = this.#game.state;
    return LESSONS[this.#index].lines.find((line) => line.startsWith(moves))?.slice(moves.length);
  }

  /**
   * @param {string} move
   * @param {AbortSignal} signal
   */
  async #choose(move, signal) {
    const { id } = LESSONS[this.#index];
    if (!this.#game.legalMoves().includes(move)) return this.#noteTask(refusalWords(this.#game.state, move), "bad");
    this.#awaitsPlayer = false;
    this.#drawPanel();
    await this.#play(move, signal);

    const rest = this.#continuation();
    if (rest === undefined) {
      note(() => t("notQuite"), "bad");
      await pause(MISTAKE_MS, signal);
      this.#game.undo();
      return this.#ask(() => t("tryAgain"));
    }
    if (rest) {
      await pause(LESSON_REPLY_MS, signal);
      await this.#play(rest[0], signal);
    }
    if (rest.length > 1) return this.#ask(() => t("goOn", { move: rest[0] }));
    remember("solved", [...this.#solved.add(id)].join(","));
    note(() => `✓ ${t(`lesson.${id}.done`)}`, "good");
    this.#drawPanel();
  }

  /**
   * @param {string} move
   * @param {AbortSignal} signal
   */
  async #play(move, signal) {
    this.#game.play(move);
    const turn = this.#game.lastTurn;
    if (turn) await this.#board.animate(turn, signal);
    this.#board.show(this.#game, "south", false);
  }

  /** @param {Words} remark */
  #ask(remark) {
    this.#awaitsPlayer = true;
    this.#board.show(this.#game, "south", true);
    this.#noteTask(remark);
    this.#drawPanel();
  }

  /**
   * The task is shown nowhere else, so it follows every remark.
   * @param {Words} remark
   * @param {"task" | "bad"} tone
   */
  #noteTask(remark, tone = "task") {
    const { id } = LESSONS[this.#index];
    note(() => `${remark()} ${t(`lesson.${id}.task`)}`.trim(), tone);
  }

  #drawPanel() {
    LESSONS.forEach(({ id }, index) => {
      const [button, title, solved] = [this.#buttons[index], t(`lesson.${id}.title`), this.#solved.has(id)];
      button.textContent = title;
      button.classList.toggle("solved", solved);
      button.setAttribute("aria-label", solved ? t("solvedLesson", { title }) : title);
      button.setAttribute("aria-current", String(index === this.#index));
    });
    const next = byId("next-lesson");
    next.textContent = t(this.#index + 1 < LESSONS.length ? "nextLesson" : "playAGame");
    next.classList.toggle("primary", this.#solved.has(LESSONS[this.#index].id));
    setEnabled(byId("show-me"), this.#awaitsPlayer);
  }
}
