// A game in the page's address, after the `#`, and the lesson that is open.

/** @import { Agent, Side } from "../module/awale.js" */
import { Game, describeRules } from "../module/awale.js";
import { engineDetail, t } from "./language.js";
import { LESSONS } from "./lessons.js";
import { DEFAULT_LEVEL, levelId } from "./levels.js";
import { firstMover, hasUsualStart } from "./moves.js";

/** @typedef {{ game: Game, seat: Side, level: string }} Setup */

const MAX_LINK_LENGTH = 20_000;
const LINK_FIELDS = ["rules", "fen", "side", "level", "moves", "lesson"];

export class BadLink extends Error {
  /**
   * @param {string} fault Its words are `badLink.FAULT`.
   * @param {Record<string, string | number>} values
   * @param {string} [detail] The engine's.
   */
  constructor(fault, values, detail) {
    super(fault);
    this.words = () => t("badLink", { reason: t(`badLink.${fault}`, values) + engineDetail(detail) });
  }
}

/**
 * Throws a `BadLink` if the link is not one of a legal game.
 * @param {{ hash: string, search: string }} link
 * @param {Agent} agent Its rules and level hold where the link names none.
 * @returns {{ setup: Setup, lesson: string | undefined, unknownFields: string[] }}
 */
export function readLink({ hash, search }, agent) {
  // People also write the fields after a `?`, where a site may have others of its own.
  const fields = readFields(hash || search);
  const rules = blame("rules", () => describeRules(fields.get("rules") ?? agent.rules).name);
  const game = blame("fen", () => new Game(rules, fields.get("fen")));
  blame("moves", () => game.play(fields.get("moves") ?? ""));
  const seat = choice(fields, "side", ["south", "north"]) ?? firstMover(game.state);
  const level = blame("level", () => levelId(fields.get("level") ?? agent.level ?? DEFAULT_LEVEL));
  return {
    setup: { game, seat, level },
    lesson: choice(fields, "lesson", LESSONS.map(({ id }) => id)),
    unknownFields: hash ? [...fields.keys()].filter((key) => !LINK_FIELDS.includes(key)) : [],
  };
}

/**
 * Gives what the engine makes of a field, or throws a `BadLink` that names the field.
 * @template Value
 * @param {string} key
 * @param {() => Value} read
 */
function blame(key, read) {
  try {
    return read();
  } catch (error) {
    throw new BadLink(key, {}, /** @type {Error} */ (error).message);
  }
}

/**
 * The fields that have a value, without the punctuation that a sentence leaves on a link.
 * @param {string} text
 */
function readFields(text) {
  if (text.length > MAX_LINK_LENGTH) throw new BadLink("long", { limit: MAX_LINK_LENGTH });
  const fields = [...new URLSearchParams(text.slice(1))].flatMap(([key, value]) => {
    const [bare] = value.match(/^.*[\p{L}\p{N}]/su) ?? [];
    return bare ? [/** @type {const} */ ([key.toLowerCase(), bare])] : [];
  });
  return new Map(fields);
}

/**
 * The one of `names` that a field holds, in any letter case, unless the field is absent.
 * @template {string} Name
 * @param {Map<string, string>} fields
 * @param {string} key
 * @param {Name[]} names
 */
function choice(fields, key, names) {
  const name = names.find((name) => name.toLowerCase() === fields.get(key)?.toLowerCase());
  if (!name && fields.has(key)) throw new BadLink("choice", { key, names: names.join(", ") });
  return name;
}

/**
 * @param {Setup} setup
 * @param {string} [lesson]
 */
export function linkTo({ game: { state }, seat, level }, lesson) {
  const fen = hasUsualStart(state) ? "" : `&fen=${state.start}`;
  const link = new URL(location.href);
  link.hash = `rules=${state.rules}${fen}&side=${seat}&level=${level}&moves=${state.moves}`;
  if (lesson) link.hash += `&lesson=${lesson}`;
  return link.href;
}

/**
 * Whether a link can work on this device alone: one to a file, or to a server that runs here.
 * @param {string} link
 */
export function isLocal(link) {
  const { protocol, hostname } = new URL(link);
  return !/^https?:$/.test(protocol) || /^((.+\.)?localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/.test(hostname);
}
