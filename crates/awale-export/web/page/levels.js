// The engine's ten levels, and one that thinks for a time. Links and menus know each by an id.

/** @import { Limits } from "../module/awale.js" */
import { LEVELS, describeLevel } from "../module/awale.js";
import { t } from "./language.js";

const TIMED = "timed";
const TIMED_SECONDS = 2;

export const DEFAULT_LEVEL = "casual";
/** No constant, as the page must still load where the engine could not. */
export const levelIds = () => [...LEVELS.map(({ level }) => levelId(level)), TIMED];

/** @type {Limits} */
export const HINT_LIMITS = { ms: 700 };

/**
 * Throws if no level has this number or name.
 * @param {number | string} text
 */
export function levelId(text) {
  if (String(text).toLowerCase() === TIMED) return TIMED;
  const { level, name } = describeLevel(text);
  return name ?? String(level);
}

/**
 * @param {string} id
 * @returns {Limits}
 */
export function levelLimits(id) {
  return id === TIMED ? { ms: 1000 * TIMED_SECONDS } : { level: describeLevel(id).level };
}

/**
 * A name comes first, so that typing it finds it in a menu.
 * @param {string} id
 */
export function levelTitle(id) {
  if (id === TIMED) return t("level.timed", { seconds: TIMED_SECONDS });
  const { level, name } = describeLevel(id);
  return name ? `${t(`level.${name}`)} (${level})` : `${t("level")} ${level}`;
}
