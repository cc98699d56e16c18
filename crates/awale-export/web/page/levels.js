/** @import { Limits } from "../module/awale.js" */

/**
 * From the weakest up. A trained network is strong without search, so the first levels add chance.
 * @type {Record<string, Limits>}
 */
export const LEVELS = {
  beginner: { simulations: 0, temperature: 12 },
  casual: { simulations: 0, temperature: 2.5 },
  club: { simulations: 0, temperature: 0.9 },
  expert: { simulations: 16, temperature: 0.3 },
  full: { ms: 1500 },
};

export const DEFAULT_LEVEL = "casual";

/** @type {Limits} */
export const HINT_LIMITS = { ms: 700 };
