import { describeRules } from "../module/awale.js";
import { byId, find, make } from "./dom.js";
import { t } from "./language.js";

/** @type {Record<string, string>} */
const PRESET_TITLES = { awale: "Awale", abapa: "Abapa", awari: "Awari" };
const NO_LIMIT = "6";

/** @type {Record<string, string[]>} */
const CHOICES = {
  seeds_per_pit: ["1", "2", "3", "4", "5", "6", "7", "8"],
  max_capture_pits: ["1", "2", "3", "4", "5", NO_LIMIT],
  over_limit: ["last", "none"],
  grand_slam: ["capture", "no_capture"],
  avoid_grand_slam: ["false", "true"],
  cycle: ["own_side", "split"],
  stop_at_majority: ["true", "false"],
};

/**
 * @param {string} option
 * @param {string} value
 */
function choiceTitle(option, value) {
  const isNumber = /^\d$/.test(value) && !(option === "max_capture_pits" && value === NO_LIMIT);
  return isNumber ? value : t(`${option}.${value}`);
}

/**
 * @param {string} option
 * @param {Record<string, string>} options
 */
function hasEffect(option, options) {
  return option !== "over_limit" || options.max_capture_pits !== NO_LIMIT;
}

/** @param {string} rules As the engine names them. */
export function rulesTitle(rules) {
  const [preset, changes] = rules.split(":");
  return changes ? t("changedPreset", { preset: PRESET_TITLES[preset] }) : PRESET_TITLES[preset];
}

/**
 * Every option of rules that are no preset, with those marked that differ from their preset.
 * @param {string} rules As the engine names them.
 */
export function listChangedRules(rules) {
  const [preset, changes] = rules.split(":");
  if (!changes) return [];
  const [{ options }, { differing }] = [describeRules(rules), compareRules(rules, preset)];
  return Object.keys(CHOICES).filter((option) => hasEffect(option, options)).map((option) => {
    const value = make("b", "", choiceTitle(option, options[option]));
    return make("li", differing.includes(option) ? "differs" : "", `${t(option)}: `, value);
  });
}

/**
 * The options in which `rules` differ from `trained`, and a warning that names them, if any.
 * @param {string} rules
 * @param {string} trained
 */
export function compareRules(rules, trained) {
  const [ours, theirs] = [rules, trained].map((text) => describeRules(text).options);
  const differing = Object.keys(CHOICES).filter((option) => ours[option] !== theirs[option]);
  const list = differing.map((option) => `\n• ${t(option)}: ${choiceTitle(option, theirs[option])}`);
  return { differing, warning: list.length > 0 ? t("rulesDiffer", { list: list.join("") }) : "" };
}

/**
 * Opens the menu on the rules in force.
 * @param {string} rules
 * @param {string} trained
 * @param {(rules: string) => void} onApply
 */
export function openRulesMenu(rules, trained, onApply) {
  // The engine renames rules that come to equal another preset, and the next change must not.
  let [preset] = rules.split(":");
  const presets = Object.entries(PRESET_TITLES).map(([name, title]) => {
    const button = Object.assign(make("button", "", title), { type: "button", value: name });
    button.addEventListener("click", () => select((preset = name)));
    return button;
  });
  const menus = Object.entries(CHOICES).map(([option, values]) => {
    const choices = values.map((value) => new Option(choiceTitle(option, value), value));
    const menu = Object.assign(make("select", "", ...choices), { name: option });
    menu.addEventListener("change", () => {
      select(`${preset}:${menus.map(({ name, value }) => `${name}=${value}`).join(",")}`);
    });
    return menu;
  });

  /** @param {string} text */
  function select(text) {
    const { name, options } = describeRules(text);
    const { differing, warning } = compareRules(name, trained);
    for (const button of presets) button.setAttribute("aria-pressed", String(name.startsWith(button.value)));
    for (const menu of menus) {
      menu.value = options[menu.name];
      menu.disabled = !hasEffect(menu.name, options);
      menu.parentElement?.classList.toggle("differs", differing.includes(menu.name));
    }
    byId("preset-about").textContent = name in PRESET_TITLES ? t(`about.${name}`) : rulesTitle(name);
    byId("rules-comparison").textContent = warning || t("rulesAgree");
    byId("rules-comparison").classList.toggle("agreeing", !warning);
    byId("apply-rules").onclick = () => onApply(name);
  }

  byId("presets").replaceChildren(...presets);
  byId("options").replaceChildren(...menus.map((menu) => make("label", "", t(menu.name), menu)));
  select(rules);
  find("rules-dialog", HTMLDialogElement).showModal();
}
