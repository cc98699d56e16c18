/** @import { Limits } from "../module/awale.js" */

/** @type {Record<string, Limits>} From the weakest up. A trained network is strong even without
 * search, so the first levels add chance to it. */
export const LEVELS = {
  beginner: { simulations: 0, temperature: 12 },
  casual: { simulations: 0, temperature: 2 },
  club: { simulations: 0, temperature: 0.5 },
  expert: { simulations: 100, temperature: 0.2 },
  full: { ms: 1500 },
};

export const DEFAULT_LEVEL = "casual";

/** @type {Limits} */
export const HINT_LIMITS = { ms: 700 };
