import { find } from "./dom.js";
import { recall, remember } from "./storage.js";
import { STRINGS } from "./strings.js";

const languages = Object.keys(STRINGS);
const preferred = [recall("language"), ...navigator.languages.map((tag) => tag.split("-")[0])];
let language = preferred.find((code) => languages.includes(code)) ?? "en";

/** @type {(() => void)[]} */
const redraws = [];

/**
 * The string of this key in the language in use, with each `{name}` filled in.
 * @param {string} key
 * @param {Record<string, string | number>} values
 */
export function t(key, values = {}) {
  return STRINGS[language][key].replace(/\{(\w+)\}/g, (_, name) => String(values[name]));
}

/** @param {number} count */
export function seedCount(count) {
  return t(count === 1 ? "seeds.one" : "seeds.other", { count });
}

/**
 * The engine's own account of a fault, to follow the page's. It speaks nothing but English.
 * @param {string} [message]
 */
export function engineDetail(message) {
  return message && language === "en" ? ` (${message})` : "";
}

/**
 * Calls `redraw` now, and whenever the language changes.
 * @param {() => void} redraw
 */
export function inEveryLanguage(redraw) {
  redraws.push(redraw);
  redraw();
}

export function setUpLanguages() {
  const menu = find("language", HTMLSelectElement);
  menu.append(...languages.map((code) => new Option(STRINGS[code].languageName, code)));
  menu.value = language;
  menu.addEventListener("change", () => {
    language = menu.value;
    remember("language", language);
    for (const redraw of redraws) redraw();
  });
  inEveryLanguage(() => {
    document.documentElement.lang = language;
    for (const element of document.querySelectorAll("[data-text], [data-label]")) {
      const [text, label] = ["data-text", "data-label"].map((name) => element.getAttribute(name));
      if (text) element.textContent = t(text);
      if (label) element.setAttribute("aria-label", t(label));
    }
  });
}
