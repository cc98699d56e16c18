// A game in the page's address, after the `#`.

/** @import { Side } from "../module/awale.js" */
import { Game } from "../module/awale.js";
import { DEFAULT_LEVEL, LEVELS } from "./levels.js";

/** @typedef {{ game: Game, seat: Side, level: string }} Setup */

const MAX_LINK_LENGTH = 20_000;

/**
 * Throws if the link is not one of a legal game.
 * @param {string} hash
 * @param {string} trainedRules
 * @returns {Setup}
 */
export function readLink(hash, trainedRules) {
  if (hash.length > MAX_LINK_LENGTH) throw new Error(`it is over ${MAX_LINK_LENGTH} characters long`);
  const fields = new URLSearchParams(hash.slice(1));
  const game = new Game(fields.get("rules") ?? trainedRules);
  game.play(fields.get("moves") ?? "");
  const level = choice(fields, "level", Object.keys(LEVELS)) ?? DEFAULT_LEVEL;
  return { game, seat: choice(fields, "side", ["south", "north"]) ?? "south", level };
}

/**
 * The one of `names` that a field holds, in any letter case, unless the field is absent.
 * @template {string} Name
 * @param {URLSearchParams} fields
 * @param {string} key
 * @param {Name[]} names
 */
function choice(fields, key, names) {
  const name = names.find((name) => name === fields.get(key)?.toLowerCase());
  if (!name && fields.has(key)) throw new Error(`its ${key} must be one of ${names.join(", ")}`);
  return name;
}

/** @param {Setup} setup */
export function linkTo({ game, seat, level }) {
  const { rules, moves } = game.state;
  const link = new URL(location.href);
  link.hash = `rules=${rules}&side=${seat}&level=${level}&moves=${moves}`;
  return link.href;
}

/**
 * Keeps the game in the address, so that a reload does not lose it.
 * @param {Setup} setup
 * @param {"replaceState" | "pushState"} how After a push, Back returns to the game before.
 */
export function keepInAddress(setup, how) {
  try {
    history[how](null, "", linkTo(setup));
  } catch {
    // A sandboxed frame has no history.
  }
}
