// The words above and below the board. They are kept as functions, to be said again in another
// language.

/** @import { Game, Prospect, Side, State } from "../module/awale.js" */
import { describeRules } from "../module/awale.js";
import { byId, write } from "./dom.js";
import { inEveryLanguage, seedCount, t } from "./language.js";

/** @typedef {() => string} Words */

/** @type {Record<"headline" | "detail" | "note", Words>} */
const spoken = { headline: () => "", detail: () => "", note: () => "" };

function speak() {
  for (const [id, words] of Object.entries(spoken)) write(id, words());
}

inEveryLanguage(speak);

/**
 * @param {Words} headline
 * @param {Words} detail
 * @param {"plain" | "waiting" | "result"} tone
 */
export function tell(headline, detail, tone = "plain") {
  Object.assign(spoken, { headline, detail });
  byId("story").dataset.tone = tone;
  speak();
}

/**
 * @param {Words} words
 * @param {"plain" | "task" | "good" | "bad"} tone
 */
export function note(words = () => "", tone = "plain") {
  spoken.note = words;
  byId("note").dataset.tone = tone;
  speak();
}

/**
 * What the last move did.
 * @param {Game} game
 * @param {Side | null} seat An onlooker has none.
 * @returns {Words}
 */
export function lastMoveWords({ lastTurn: turn, state }, seat) {
  if (!turn) return () => (seat === state.mover && !state.end ? t("opening") : "");
  const who = !seat ? "side" : turn.side === seat ? "you" : "agent";
  const deed = turn.gain > 0 ? "captured" : turn.grandSlam ? "spared" : "sowed";
  return () => t(`${who}.${deed}`, { side: t(`owner.${turn.side}`), move: turn.move, seeds: seedCount(turn.gain) });
}

/**
 * What each side took from the board when the game ended, if anything.
 * @param {Game} game
 * @param {Side} seat
 */
export function sweepText({ lastTurn }, seat) {
  const { south, north } = lastTurn?.swept ?? { south: 0, north: 0 };
  const [yours, theirs] = seat === "south" ? [south, north] : [north, south];
  return south + north > 0 ? t("sweep", { yours, theirs }) : "";
}

/** @param {State} state */
export function finalScore({ stores }) {
  return [stores.south, stores.north].sort((a, b) => b - a).join("–");
}

/**
 * Announces who won a finished game, and why it ended.
 * @param {State} state
 * @param {Side} seat
 */
export function tellResult(state, seat) {
  const { winner, end, mover, rules } = state;
  const verdict = winner === "draw" ? "draw" : winner === seat ? "won" : "lost";
  const reasons = {
    majority: winner === seat ? "you" : "agent",
    no_moves: mover === seat ? "you" : "agent",
    cycle: describeRules(rules).options.cycle,
  };
  const reason = () => (end ? t(`end.${end}.${reasons[end]}`) : "");
  tell(() => t(`result.${verdict}`, { score: finalScore(state) }), reason, "result");
}

/**
 * Why the engine does not allow a move.
 * @param {State} state
 * @param {string} move
 * @returns {Words}
 */
export function refusalWords({ pits, mover }, move) {
  const [south, north] = [pits.slice(0, 6), pits.slice(6)];
  const [letters, own, other] = mover === "south" ? ["ABCDEF", south, north] : ["abcdef", north, south];
  let reason = other.some((seeds) => seeds > 0) ? "grandSlam" : "feed";
  if (!own[letters.indexOf(move)]) reason = letters.includes(move) ? "empty" : "notYours";
  return () => t(`refused.${reason}`, { move });
}

/**
 * Only a proof shows as 0% or 100%.
 * @param {Pick<Prospect, "chance" | "proven">} prospect
 */
export function percent({ chance, proven }) {
  const rounded = Math.round(100 * chance);
  return `${proven ? rounded : Math.min(99, Math.max(1, rounded))}%`;
}

/**
 * How the game is expected to end after a move, if the model can say.
 * @param {Prospect} prospect
 */
export function forecastText({ draw, lead, proven }) {
  if (draw === null || lead === null) return "";
  return t(lead < 0 ? "forecast.behind" : "forecast.ahead", { draw: percent({ chance: draw, proven }), lead: Math.abs(lead).toFixed(1) });
}

/** @param {Error} error */
export function noteFailure({ message }) {
  note(() => t("agentFailed", { cause: message }), "bad");
}
