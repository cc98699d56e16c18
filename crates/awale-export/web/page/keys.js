/** @import { Board } from "./board.js" */

/** As long as a browser waits for the next letter of a word typed in a menu. */
const TYPING_MS = 1000;

/**
 * A menu keeps the focus after a pick, when the player has gone back to the game. So letters and
 * figures are the menu's only until it is used, and then to the end of the word being typed.
 * @returns {(event: KeyboardEvent) => boolean} Whether a key is for the control with the focus.
 */
function watchMenus() {
  /** @type {EventTarget | null} */
  let used = null;
  let wordEnds = 0;
  for (const type of ["pointerdown", "change"]) addEventListener(type, ({ target }) => (used = target));
  addEventListener("focusout", ({ target, relatedTarget }) => {
    if (target === used && relatedTarget) used = null;
  });
  return ({ target, key, timeStamp }) => {
    const isMenu = target instanceof HTMLSelectElement;
    if (key.length > 1) return isMenu || target instanceof HTMLInputElement;
    if (!isMenu || (target === used && timeStamp > wordEnds)) return false;
    wordEnds = timeStamp + TYPING_MS;
    return true;
  };
}

/**
 * @param {Board} board
 * @param {() => Record<string, () => void>} keysOfMode What each key does now, by its name in lower case.
 */
export function setUpKeys(board, keysOfMode) {
  const isForControl = watchMenus();
  addEventListener("keydown", (event) => {
    const { ctrlKey, metaKey, altKey, defaultPrevented, repeat } = event;
    if (ctrlKey || metaKey || altKey || defaultPrevented || document.querySelector("dialog[open]") || isForControl(event)) return;
    const key = event.key.toLowerCase();
    const place = Math.max([..."123456"].indexOf(key), [..."abcdef"].indexOf(key));
    const action = place >= 0 ? () => board.choose(place) : keysOfMode()[key];
    if (!action) return;
    event.preventDefault();
    if (!repeat) action();
  });
}
