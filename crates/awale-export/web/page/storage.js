// A browser may forbid storage, and the page then just forgets.

/** @param {string} key */
export function recall(key) {
  try {
    return localStorage.getItem(`awale.${key}`) ?? "";
  } catch {
    return "";
  }
}

/**
 * @param {string} key
 * @param {string} value
 */
export function remember(key, value) {
  try {
    localStorage.setItem(`awale.${key}`, value);
  } catch {
    // See above.
  }
}
