/** @import { Board } from "./board.js" */
/** @import { Words } from "./commentary.js" */
import { Game } from "../module/awale.js";
import { note, refusalWords, tell } from "./commentary.js";
import { byId, make, onClicks, pause, reveal, setEnabled } from "./dom.js";
import { inEveryLanguage, seedCount, t } from "./language.js";
import { LESSONS, LESSON_RULES } from "./lessons.js";
import { costOfMistake } from "./mistakes.js";
import { recall, remember } from "./storage.js";

const LESSON_REPLY_MS = 400;
/** Time to see what a wrong move did, before it is taken back. */
const MISTAKE_MS = 1800;

/** Where not all fit, the board and the task come before the idea. */
const revealLesson = () => reveal("story", "board", "note");

/** @type {typeof note} */
function noteInView(words, tone) {
  note(words, tone);
  revealLesson();
}

/** The lessons, which the player solves on the board. */
export class Tutor {
  /** The right moves made so far, with their replies. The board may still be acting them out. */
  progress = "";
  keys = { h: () => this.#hint(), u: () => this.#undo() };
  /** Called when the lesson or its progress has changed. */
  onChange = () => {};
  /** Called when the player goes on from the last lesson. */
  onFinish = () => {};

  #board;
  #solved = new Set(recall("solved").split(","));
  #index = Math.max(0, LESSONS.findIndex(({ id }) => !this.#solved.has(id)));
  #game = new Game(LESSON_RULES);
  #awaitsPlayer = false;
  #buttons = LESSONS.map(() => make("button"));

  /** @param {Board} board */
  constructor(board) {
    this.#board = board;
    byId("lessons").append(...this.#buttons.map((button) => make("li", "", button)));
    this.#buttons.forEach((button, index) => button.addEventListener("click", () => this.#open(index)));
    onClicks({
      "show-me": () => this.#hint(),
      retry: () => this.#open(this.#index),
      "next-lesson": () => this.#open(this.#index + 1),
    });
    addEventListener("storage", () => this.#recallSolved());
    inEveryLanguage(() => {
      this.#drawPanel();
      if (!byId("learn-panel").hidden) revealLesson();
    });
  }

  get lesson() {
    return LESSONS[this.#index];
  }

  /**
   * Chooses what the next `resume` shows.
   * @param {string} lesson
   * @param {string} progress
   */
  select(lesson, progress = "") {
    this.#index = LESSONS.findIndex(({ id }) => id === lesson);
    // The browser's history may be older than the lesson's position.
    this.progress = this.#lineFrom(progress) ? progress : "";
  }

  /** Takes the board and goes on with the lesson. */
  resume() {
    const { id, fen } = this.lesson;
    this.#board.interrupt();
    this.#board.onChoose = (move) => this.#choose(move, this.#board.interrupt());
    this.#game = new Game(LESSON_RULES, fen);
    this.#game.play(this.progress);
    tell(() => t(`lesson.${id}.title`), () => t(`lesson.${id}.idea`));
    this.#present(() => "");
    this.onChange();
  }

  /** Takes back the player's last move, right or wrong. */
  #undo() {
    const showsMistake = !this.progress.startsWith(this.#game.state.moves);
    if (!showsMistake) this.progress = this.progress.replace(/[A-F][a-f]?$/, "");
    this.resume();
  }

  #hint() {
    if (!this.#awaitsPlayer) return;
    const move = this.#rightMove();
    this.#board.mark(move, "best");
    this.#noteTask(() => t("tryMove", { move }));
  }

  /** @param {number} index */
  #open(index) {
    if (index === LESSONS.length) return this.onFinish();
    this.select(LESSONS[index].id);
    this.resume();
  }

  /** @param {string} moves */
  #lineFrom(moves) {
    return this.lesson.lines.find((line) => line.startsWith(moves));
  }

  #rightMove() {
    return this.#lineFrom(this.progress)?.[this.progress.length] ?? "";
  }

  /**
   * @param {string} move
   * @param {AbortSignal} signal
   */
  async #choose(move, signal) {
    if (!this.#game.legalMoves().includes(move)) return this.#noteTask(refusalWords(this.#game.state, move), "bad");
    this.#awaitsPlayer = false;
    this.#drawPanel();
    const line = this.#lineFrom(this.progress + move);
    if (!line) return this.#showMistake(move, signal);

    // It counts before it is acted out, which the player need not wait for.
    const reply = line.charAt(this.progress.length + 1);
    this.progress += move + reply;
    if (this.progress === line) {
      this.#solved.add(this.lesson.id);
      this.#recallSolved();
      remember("solved", [...this.#solved].join(","));
    }
    this.onChange();
    await this.#actOut(move, reply, signal);
    this.#present(() => t("goOn", { move: reply }));
  }

  /**
   * Acts out a wrong move and what it leads to, and takes them back.
   * @param {string} move
   * @param {AbortSignal} signal
   */
  async #showMistake(move, signal) {
    const { kind, reply = "", seeds = 0, pit = "" } = costOfMistake(this.lesson.id, this.#game, move, this.#rightMove());
    const cost = () => t(`cost.${kind}`, { move, reply, pit, seeds: seedCount(seeds) });
    await this.#actOut(move, reply, signal);
    noteInView(() => `${t("notQuite")} ${cost()}`, "bad");
    await pause(MISTAKE_MS, signal);
    if (reply) this.#game.undo();
    this.#game.undo();
    this.#present(() => `${cost()} ${t("tryAgain")}`);
  }

  /** Takes in the lessons that other tabs have solved. */
  #recallSolved() {
    for (const id of recall("solved").split(",")) this.#solved.add(id);
    this.#drawPanel();
  }

  /**
   * @param {string} move
   * @param {string} reply May be empty.
   * @param {AbortSignal} signal
   */
  async #actOut(move, reply, signal) {
    for (const letter of move + reply) {
      if (letter === reply) await pause(LESSON_REPLY_MS, signal);
      this.#game.play(letter);
      const turn = this.#game.lastTurn;
      if (turn) await this.#board.animate(turn, signal);
      this.#board.show(this.#game, "south", false);
    }
  }

  /** @param {Words} remark Goes before the task, unless that is done. */
  #present(remark) {
    const { id, lines } = this.lesson;
    this.#awaitsPlayer = !lines.includes(this.progress);
    this.#board.show(this.#game, "south", this.#awaitsPlayer);
    this.#drawPanel();
    if (this.#awaitsPlayer) this.#noteTask(remark);
    else noteInView(() => `✓ ${t(`lesson.${id}.done`)}`, "good");
  }

  /**
   * The task is shown nowhere else, so it follows every remark.
   * @param {Words} remark
   * @param {"task" | "bad"} tone
   */
  #noteTask(remark, tone = "task") {
    const { id } = this.lesson;
    noteInView(() => `${remark()} ${t(`lesson.${id}.task`)}`.trim(), tone);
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
    next.classList.toggle("primary", this.#solved.has(this.lesson.id));
    setEnabled(byId("show-me"), this.#awaitsPlayer);
  }
}
