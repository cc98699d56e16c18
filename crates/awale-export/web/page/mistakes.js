// What a wrong move in a lesson costs. The engine gives every figure.

/** @import { Game, Turn } from "../module/awale.js" */

/**
 * @typedef {object} Cost
 * @property {string} kind Its words are `cost.KIND`.
 * @property {string} [reply] The opponent's move that shows it.
 * @property {number} [seeds]
 * @property {string} [pit] Where the last seed falls.
 */

const ALL_PITS = "ABCDEFabcdef";
/** In a lesson, the opponent is North. */
const FIRST_FAR_PIT = 6;

/**
 * What `look` sees after a move, which is then taken back.
 * @template Seen
 * @param {Game} game
 * @param {string} move
 * @param {(turn: Turn) => Seen} look
 */
function lookAfter(game, move, look) {
  game.play(move);
  const seen = look(/** @type {Turn} */ (game.lastTurn));
  game.undo();
  return seen;
}

/**
 * The reply that captures most, and then leaves least to capture.
 * @param {Game} game
 */
function hardestReply(game) {
  const mostToCapture = () => Math.max(0, ...game.legalMoves().map((move) => lookAfter(game, move, ({ gain }) => gain)));
  const replies = game.legalMoves().map((reply) => {
    return lookAfter(game, reply, ({ gain }) => ({ reply, gain, exposed: mostToCapture() }));
  });
  return replies.sort((a, b) => b.gain - a.gain || a.exposed - b.exposed)[0];
}

/**
 * @param {string} lesson
 * @param {Game} game Before the move.
 * @param {string} wrong
 * @param {string} right
 * @returns {Cost}
 */
export function costOfMistake(lesson, game, wrong, right) {
  const offered = lookAfter(game, right, ({ gain }) => gain);
  return lookAfter(game, wrong, ({ sown, gain }) => {
    const last = sown[sown.length - 1];
    const pit = ALL_PITS[last];
    if (gain < offered) {
      if (gain > 0) return { kind: "shortChain", pit, seeds: gain };
      return last < FIRST_FAR_PIT ? { kind: "ownRow", pit } : { kind: "wrongCount", pit, seeds: game.state.pits[last] };
    }
    if (lesson === "sowing") return { kind: "lastSeed", pit };
    if (lesson === "skipping") return { kind: "noLap", seeds: sown.length };

    const { reply, gain: lost } = hardestReply(game);
    if (lesson === "krouDefence") return { kind: "krou", reply, seeds: lost };
    if (lesson === "fork") return { kind: "noFork", reply };
    if (lesson === "trap") return { kind: "escape", reply };

    const given = sown.filter((index) => index >= FIRST_FAR_PIT).length;
    return given > 0 ? { kind: "given", seeds: given } : { kind: "pile" };
  });
}
