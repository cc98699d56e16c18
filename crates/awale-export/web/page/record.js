// A game as an OGN record, which `awale replay` and Auale read.

/** @import { Side, State } from "../module/awale.js" */
import { Game } from "../module/awale.js";

const MOVES_PER_LINE = 5;

/**
 * A game from the usual start as pairs of moves, such as `B+2 a`. The last gain includes the sweep.
 * @param {State} state
 */
export function movePairs({ rules, moves, stores }) {
  const [game, captured] = [new Game(rules), { south: 0, north: 0 }];
  const plies = [...moves].map((move, ply) => {
    const side = ply % 2 === 0 ? "south" : "north";
    game.play(move);
    const gain = ply + 1 < moves.length ? (game.lastTurn?.gain ?? 0) : stores[side] - captured[side];
    captured[side] += gain;
    return gain > 0 ? `${move}+${gain}` : move;
  });
  game.free();
  return plies.flatMap((_, ply) => (ply % 2 === 0 ? [plies.slice(ply, ply + 2).join(" ")] : []));
}

/**
 * Auale ends a tag at a quote before a bracket, even an escaped one.
 * @param {string} text
 */
function tagValue(text) {
  return text.replace(/\p{Cc}/gu, " ").replace(/"(?=\s*\])/g, "'").replace(/["\\]/g, "\\$&");
}

/**
 * @param {State} state
 * @param {Record<Side, string>} names
 * @param {Date} date
 */
export function gameRecord(state, names, date) {
  const result = state.end ? `${state.stores.south}-${state.stores.north}` : "*";
  const day = [date.getFullYear(), date.getMonth() + 1, date.getDate()];
  const tags = Object.entries({
    Variant: state.rules === "abapa" ? "Oware Abapa" : state.rules,
    Event: "?",
    Site: "?",
    Date: day.map((part) => String(part).padStart(2, "0")).join("."),
    Round: "?",
    South: names.south,
    North: names.north,
    Result: result,
  }).map(([name, value]) => `[${name} "${tagValue(value)}"]`);
  const moves = movePairs(state).map((pair, index) => {
    return `${index + 1}. ${pair}${(index + 1) % MOVES_PER_LINE === 0 ? "\n" : " "}`;
  });
  return `${tags.join("\n")}\n\n${moves.join("")}${result}\n`;
}
