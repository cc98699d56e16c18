/** @import { Side, State } from "../module/awale.js" */
import { Game } from "../module/awale.js";
import { make } from "./dom.js";

/**
 * @param {State} state
 * @returns {Side}
 */
export function firstMover({ start }) {
  return start.endsWith("N") ? "north" : "south";
}

/** @param {State} state */
export function hasUsualStart({ rules, start }) {
  const usual = new Game(rules);
  const { fen } = usual.state;
  usual.free();
  return start === fen;
}

/**
 * Fills a list with the moves in pairs, each with what it captured, such as `B+2 a`.
 * @param {HTMLElement} list
 * @param {Pick<State, "rules" | "start" | "moves">} state
 * @param {number} played The last of this many moves is marked, and scrolled to.
 */
export function listMoves(list, { rules, start, moves }, played = moves.length) {
  const game = new Game(rules, start);
  list.replaceChildren();
  [...moves].forEach((move, ply) => {
    game.play(move);
    const gain = game.lastTurn?.gain;
    const label = make(ply === played - 1 ? "mark" : "span", "", gain ? `${move}+${gain}` : move);
    if (ply % 2 === 0) list.append(make("li", "", label));
    else list.lastElementChild?.append(" ", label);
  });
  game.free();
  const row = list.querySelector("mark")?.parentElement;
  list.scrollTop = row ? row.offsetTop - row.offsetHeight : 0;
}
