// The board on the screen. It draws what the engine reports, and knows no rule.

/** @import { Game, Prospect, Side, Turn } from "../module/awale.js" */
import { percent } from "./commentary.js";
import { make, motionIsReduced, pause, setEnabled } from "./dom.js";
import { inEveryLanguage, seedCount, t } from "./language.js";
import { Heap, redistribute } from "./seeds.js";

const PIT_LETTERS = "ABCDEFabcdef";
const ROW = 6;
const STEP_MS = 210;
/** A large pit is sown faster, so that no move takes much longer than this. */
const SOWING_MS = 2800;
const FLIGHT_MS = 520;

function makePit() {
  const heap = new Heap("hollow", 13.5);
  const [letter, chance] = [make("span", "letter"), make("span", "chance")];
  const button = make("button", "pit", heap.element, make("span", "tag", letter, heap.counter), chance);
  return { heap, letter, chance, button };
}

/** @param {"near" | "far"} place */
function makeStore(place) {
  const [heap, owner] = [new Heap("hollow", 8.5), make("span", "owner")];
  const element = make("div", `store ${place}`, owner, heap.element, make("span", "tag", heap.counter));
  element.setAttribute("role", "img");
  return { heap, owner, element };
}

export class Board {
  /** @type {(move: string) => void} Called when the player picks any pit on their turn. */
  onChoose = () => {};

  #root;
  /** The near row from the left, then the far row from the right. */
  #places = Array.from(PIT_LETTERS, makePit);
  #near = makeStore("near");
  #far = makeStore("far");
  #hand = new Heap("hand", 9);
  /** @type {Side | null} */
  #seat = "south";
  /** @type {Game | null} The game, while the player may move in it. */
  #awaited = null;
  #work = new AbortController();

  /** @param {HTMLElement} root */
  constructor(root) {
    this.#root = root;
    const buttons = this.#places.map(({ button }) => button);
    const [near, far] = [buttons.slice(0, ROW), buttons.slice(ROW)];
    root.append(this.#far.element, make("div", "row far", ...far));
    root.append(make("div", "row near", ...near), this.#near.element, this.#hand.element);
    for (const button of far) button.tabIndex = -1;
    buttons.forEach((button, place) => {
      button.addEventListener("click", () => this.choose(place));
      button.addEventListener("keydown", (event) => this.#moveFocus(event, place));
      button.addEventListener("pointerenter", () => this.#preview(place));
      button.addEventListener("focus", () => this.#preview(place));
      button.addEventListener("pointerleave", () => this.#unmark("target"));
      button.addEventListener("blur", () => this.#unmark("target"));
      button.addEventListener("animationend", () => this.#unmark("refused"));
    });
    inEveryLanguage(() => this.#label());
  }

  /** Stops whatever animation or search was under way, and gives the signal for the next. */
  interrupt() {
    this.#work.abort();
    this.#work = new AbortController();
    return this.#work.signal;
  }

  /**
   * Draws a game from the seat of the player.
   * @param {Game} game
   * @param {Side | null} seat An onlooker has none, and sees South's row near.
   * @param {boolean} playable Whether the player may move now.
   */
  show(game, seat, playable) {
    const { pits, stores, legal, winner } = game.state;
    this.#seat = seat;
    this.#clear();
    const heaps = [...pits.map((_, pit) => this.#pit(pit)), this.#store("south"), this.#store("north")];
    const counts = [0, ...pits, stores.south, stores.north];
    redistribute([this.#hand, ...heaps.map(({ heap }) => heap)], counts, FLIGHT_MS);

    const from = game.lastTurn?.from;
    [...PIT_LETTERS].forEach((letter, pit) => {
      const place = this.#pit(pit);
      place.letter.textContent = letter;
      place.button.classList.toggle("origin", pit === from);
      place.button.classList.toggle("legal", playable && legal.includes(letter));
    });
    if (winner && winner !== "draw") this.#store(winner).element.classList.add("winner");
    this.#awaited = playable ? game : null;
    this.#label();
  }

  /**
   * Acts out a move from the position shown. Call `show` afterwards.
   * @param {Turn} turn
   * @param {AbortSignal} signal
   */
  async animate({ from, sown, captured, side }, signal) {
    this.#clear();
    this.#label();
    if (motionIsReduced()) return pause(0, signal);

    const step = Math.min(STEP_MS, SOWING_MS / sown.length);
    this.#pit(from).button.classList.add("origin");
    this.#moveHand(from, 0);
    this.#hand.receive(this.#pit(from).heap.take(sown.length), STEP_MS);
    await pause(STEP_MS, signal);
    for (const pit of sown) {
      this.#moveHand(pit, step);
      await pause(step, signal);
      this.#pit(pit).heap.receive(this.#hand.take(1), STEP_MS);
    }
    await pause(STEP_MS, signal);

    for (const pit of captured) {
      this.#pit(pit).button.classList.add("doomed");
      await pause(STEP_MS, signal);
    }
    for (const pit of captured) {
      await pause(STEP_MS, signal);
      this.#store(side).heap.receive(this.#pit(pit).heap.take(Infinity), FLIGHT_MS);
    }
    if (captured.length > 0) await pause(FLIGHT_MS, signal);
  }

  /**
   * Picks a pit as a click would.
   * @param {number} place 0 to 5 for the near row, from the left.
   */
  choose(place) {
    if (!this.#awaited) return;
    const { button, letter } = this.#places[place];
    button.classList.toggle("refused", !button.classList.contains("legal"));
    this.onChoose(letter.textContent ?? "");
  }

  /**
   * @param {string} move
   * @param {"best" | "played"} mark
   */
  mark(move, mark) {
    this.#pit(PIT_LETTERS.indexOf(move)).button.classList.add(mark);
  }

  /** @param {Prospect[]} prospects Best first. */
  showChances(prospects) {
    for (const prospect of prospects) {
      this.#pit(PIT_LETTERS.indexOf(prospect.move)).chance.textContent = percent(prospect);
    }
    this.#unmark("best");
    this.mark(prospects[0].move, "best");
    this.#label();
  }

  /** @param {number} pit As the engine numbers it. */
  #pit(pit) {
    return this.#places[this.#seat === "north" ? (pit + ROW) % PIT_LETTERS.length : pit];
  }

  /** @param {Side} side */
  #store(side) {
    return side === (this.#seat ?? "south") ? this.#near : this.#far;
  }

  #clear() {
    this.#awaited = null;
    this.#unmark("legal", "origin", "target", "doomed", "best", "played", "refused", "winner");
    for (const { chance } of this.#places) chance.textContent = "";
  }

  /** @param {string[]} marks */
  #unmark(...marks) {
    for (const element of this.#root.querySelectorAll(".pit, .store")) element.classList.remove(...marks);
  }

  /**
   * Marks the pit in which a move's last seed would fall.
   * @param {number} place
   */
  #preview(place) {
    const [game, { button, letter }] = [this.#awaited, this.#places[place]];
    if (!game || !button.classList.contains("legal")) return;
    game.play(letter.textContent ?? "");
    const last = game.lastTurn?.sown.at(-1) ?? 0;
    game.undo();
    this.#unmark("target");
    this.#pit(last).button.classList.add("target");
  }

  /**
   * @param {number} pit
   * @param {number} ms
   */
  #moveHand(pit, ms) {
    const board = this.#root.getBoundingClientRect();
    const hollow = this.#pit(pit).heap.element.getBoundingClientRect();
    const { style } = this.#hand.element;
    style.transition = `translate ${ms}ms ease-in-out`;
    style.translate = `${hollow.x - board.x}px ${hollow.y - board.y - hollow.height / 5}px`;
  }

  /**
   * @param {KeyboardEvent} event
   * @param {number} place
   */
  #moveFocus(event, place) {
    const [rightwards, facing] = [place < ROW ? 1 : -1, 2 * ROW - 1 - place];
    const along = (/** @type {number} */ step) => place - (place % ROW) + ((place + ROW + step) % ROW);
    /** @type {Record<string, number>} */
    const targets = {
      ArrowLeft: along(-rightwards),
      ArrowRight: along(rightwards),
      ArrowUp: Math.max(place, facing),
      ArrowDown: Math.min(place, facing),
    };
    if (!(event.key in targets) || event.altKey || event.metaKey) return;
    event.preventDefault();
    this.#places[targets[event.key]].button.focus();
  }

  #label() {
    const [near, far] = this.#seat ? ["you", "agent"] : ["south", "north"];
    this.#places.forEach(({ button, heap, letter, chance }, place) => {
      const values = { letter: letter.textContent ?? "", seeds: seedCount(heap.seeds.length) };
      const hint = chance.textContent ? t("pit.chance", { chance: chance.textContent }) : "";
      button.setAttribute("aria-label", t(`pit.${place < ROW ? near : far}`, values) + hint);
      setEnabled(button, button.classList.contains("legal"));
    });
    for (const [owner, store] of Object.entries({ [near]: this.#near, [far]: this.#far })) {
      const seeds = seedCount(store.heap.seeds.length);
      store.owner.textContent = t(`owner.${owner}`);
      store.element.setAttribute("aria-label", t(`store.${owner}`, { seeds }));
    }
  }
}
