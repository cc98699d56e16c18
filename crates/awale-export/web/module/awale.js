// The rules of Awale (Oware) and a trained agent, for browsers and node.

import { RawAgent, RawGame, initSync, rawLevelNumber, rawLevels, rawReadRecords, rawRules, rawWriteRecord } from "../built/bindings.js";
import { gunzipSync } from "../built/gunzip.js";
import { EXPORTED_LEVEL, MODEL_BASE64, WASM_GZIP_BASE64 } from "./embedded.js";

/** @typedef {"south" | "north"} Side */

/**
 * @typedef {object} State
 * @property {string} rules The rules in force: the preset that was named, with any changes.
 * @property {string} start The position in which the game began, as a FEN.
 * @property {string} fen The position now.
 * @property {number[]} pits Seeds in `A` to `F` (0 to 5) and `a` to `f` (6 to 11).
 * @property {Record<Side, number>} stores
 * @property {Side} mover
 * @property {string} legal The letters of the legal moves, as in `ABE`.
 * @property {string} moves The letters played so far, as in `FfBe`.
 * @property {"majority" | "no_moves" | "cycle" | null} end
 * @property {Side | "draw" | null} winner
 */

/**
 * What a move did. Pits are numbered as in `State`.
 * @typedef {object} Turn
 * @property {string} move
 * @property {Side} side
 * @property {number} from
 * @property {number[]} sown The pit that each seed fell in, in order.
 * @property {number[]} captured The pits captured, from the last one sown.
 * @property {number} gain The seeds captured.
 * @property {Record<Side, number>} swept The seeds that each side then took, if the game ended so.
 * @property {boolean} grandSlam Whether its chain held all the opponent's seeds, captured or not.
 */

/** @typedef {"beginner" | "casual" | "club" | "expert" | "full"} LevelName */

/**
 * A strength of play, which is the same on every device.
 * @typedef {object} Level
 * @property {number} level From 1 to 10.
 * @property {LevelName | null} name
 * @property {number} simulations
 * @property {number} temperature
 */

/**
 * How long to search. The first limit reached ends it; with neither, it lasts 100 ms.
 * @typedef {object} Limits
 * @property {number | LevelName} [level] From 1 to 10. It sets whichever of `simulations` and
 *   `temperature` is not given.
 * @property {number} [ms]
 * @property {number} [simulations] With 0, the network plays by itself.
 * @property {number} [temperature] 0, the default, plays the best move. More is more random.
 */

/**
 * @typedef {object} Prospect
 * @property {string} move
 * @property {number} chance The mover's expected score after it: 1 is a win and 0.5 a draw.
 * @property {boolean} proven Whether that is certain with best play.
 * @property {number | null} draw The chance of a draw. A model of format 1 has none.
 * @property {number | null} lead The mover's expected final lead in seeds. Nor has it this.
 */

/**
 * A game that was read from a text. Its names and result are those of its tags.
 * @typedef {Pick<State, "rules" | "start" | "moves"> & Record<Side | "result", string | null>
 *   & { warnings: string[] }} GameRecord
 */

/**
 * A game that could not be read.
 * @typedef {object} RecordFault
 * @property {"illegal" | "variant" | "cutOff" | "notation"} fault
 * @property {number} line From 1.
 * @property {string} message
 */

/**
 * @typedef {object} AgentOptions
 * @property {Uint8Array | undefined} [model] A model file, in place of the one that was exported.
 * @property {number} [seed] Makes the moves played at a temperature repeat.
 */

const DEFAULT_MS = 100;
const SIMULATIONS_PER_POLL = 64;
/** WebAssembly would wrap a much larger count round. */
const MAX_COUNT = 2 ** 30;

/**
 * WebAssembly would read any other value as a string, and crash.
 * @param {string} name
 * @param {unknown} value
 */
function requireString(name, value) {
  if (typeof value !== "string") throw new TypeError(`${name} must be a string, not ${typeof value}`);
  return value;
}

/**
 * @param {Limits} limits
 * @param {number} [usualLevel] For limits that do not say how long to search.
 * @returns {Required<Omit<Limits, "level">>}
 */
function resolveLimits(limits, usualLevel) {
  if (typeof limits !== "object" || !limits) throw new TypeError("limits must be an object, as in { ms: 100 }");
  const saysHowLong = limits.ms !== undefined || limits.simulations !== undefined;
  const { level = saysHowLong ? undefined : usualLevel, ...numbers } = limits;
  for (const [key, value] of Object.entries(numbers)) {
    if (!["ms", "simulations", "temperature"].includes(key)) {
      throw new TypeError(`unknown limit \`${key}\`: the choices are level, ms, simulations, temperature`);
    }
    if (value !== undefined && !(Number.isFinite(value) && value >= 0)) {
      throw new RangeError(`${key} must be a number from 0 up, not ${value}`);
    }
  }
  const ofLevel = level === undefined ? undefined : describeLevel(level);
  const { ms, simulations = ofLevel?.simulations, temperature = ofLevel?.temperature ?? 0 } = numbers;
  const unlessTold = simulations === undefined ? DEFAULT_MS : Infinity;
  return { ms: ms ?? unlessTold, simulations: Math.floor(simulations ?? Infinity), temperature };
}

/** @param {string} text */
function decodeBase64(text) {
  const binary = atob(text);
  return new Uint8Array(binary.length).map((_, index) => binary.charCodeAt(index));
}

initSync({ module: gunzipSync(decodeBase64(WASM_GZIP_BASE64)) });

/** @type {WeakMap<Game, RawGame>} */
const rawGames = new WeakMap();

/** @param {Game} game */
function rawGame(game) {
  const raw = rawGames.get(game);
  if (!raw) throw new TypeError("expected a Game that has not been freed");
  return raw;
}

/**
 * A rule set as `State` names it, and the value of each of its options.
 * @param {string} rules A preset with any changes, as in `awale:max_capture_pits=5`.
 * @returns {{ name: string, options: Record<string, string> }}
 */
export function describeRules(rules) {
  return JSON.parse(rawRules(requireString("rules", rules)));
}

/**
 * The ten levels, from the weakest up.
 * @type {ReadonlyArray<Readonly<Level>>}
 */
export const LEVELS = Object.freeze(JSON.parse(rawLevels()).map(Object.freeze));

/**
 * The level of this number or name. Throws if there is none.
 * @param {number | string} level
 * @returns {Readonly<Level>}
 */
export function describeLevel(level) {
  return LEVELS[rawLevelNumber(String(level)) - 1];
}

/**
 * The games of a text: OGN, or anything else that `awale replay` reads.
 * @param {string} text
 * @param {{ rules?: string, limit?: number }} [options] The rules of a game that names none, and
 *   the most games to read.
 * @returns {(GameRecord | RecordFault)[]}
 */
export function readRecords(text, { rules = "awale", limit = Infinity } = {}) {
  if (!(limit >= 0)) throw new RangeError(`limit must be a number from 0 up, not ${limit}`);
  return JSON.parse(rawReadRecords(requireString("text", text), requireString("rules", rules), Math.min(limit, MAX_COUNT)));
}

/** A game with its history. A move is a pit's letter: `A` to `F` for South, `a` to `f` for North. */
export class Game {
  /**
   * @param {string} [rules] A preset with any changes, as in `awale:max_capture_pits=5`.
   * @param {string} [fen] The position to start from, if not the usual one.
   */
  constructor(rules = "awale", fen = undefined) {
    if (fen !== undefined) requireString("fen", fen);
    rawGames.set(this, new RawGame(requireString("rules", rules), fen));
  }

  /** @returns {State} A copy, which later moves do not change. */
  get state() {
    return JSON.parse(rawGame(this).state());
  }

  /** @returns {Turn | null} */
  get lastTurn() {
    return JSON.parse(rawGame(this).lastTurn());
  }

  /** @returns {string[]} None once the game is over. */
  legalMoves() {
    return [...this.state.legal];
  }

  /**
   * Plays a move, or a list such as `FfBe`. If any is illegal, it throws and none is played.
   * @param {string} moves
   */
  play(moves) {
    rawGame(this).play(requireString("a move", moves));
  }

  /** @returns {boolean} Whether there was a move to take back. */
  undo() {
    return rawGame(this).undo();
  }

  /**
   * The game as OGN, which `awale replay` and Auale read.
   * @param {{ south?: string, north?: string, date?: string }} [tags] A date is as in `2025.12.31`.
   * @returns {string}
   */
  record({ south = "?", north = "?", date = "?" } = {}) {
    return rawWriteRecord(rawGame(this), requireString("south", south), requireString("north", north), requireString("date", date));
  }

  /** Releases its memory now. A loop over many games should, as the collector waits for a pause. */
  free() {
    rawGames.get(this)?.free();
    rawGames.delete(this);
  }
}

/** A network and its search. Its methods block, so a page should call them in a worker. */
export class Agent {
  #raw;

  /** @param {AgentOptions} [options] */
  constructor({ model = decodeBase64(MODEL_BASE64), seed = Math.random() * 2 ** 32 } = {}) {
    if (!ArrayBuffer.isView(model)) throw new TypeError("model must be a Uint8Array");
    this.#raw = new RawAgent(model, seed);
  }

  /** @returns {string} The rules that it was exported for. */
  get rules() {
    return this.#raw.rules();
  }

  /** @returns {number | undefined} The level that it was exported at, if any. */
  get level() {
    return EXPORTED_LEVEL;
  }

  /**
   * The network's own view, without search.
   * @param {Game} game
   * @returns {{ policy: number[], value: number, wdl: number[] | null, lead: number | null }} For
   *   the mover: the probability of each pit, the value from -1 to 1, the chances of a win, a draw
   *   and a loss, and the expected final lead in seeds. A model of format 1 lacks the last two.
   */
  evaluate(game) {
    return JSON.parse(this.#raw.evaluate(rawGame(game)));
  }

  /**
   * The move to play: at the agent's `level`, unless a level, a time or a count of simulations is
   * given. Throws if the game is over.
   * @param {Game} game
   * @param {Limits} [limits]
   * @returns {string}
   */
  bestMove(game, limits = {}) {
    const resolved = resolveLimits(limits, this.level);
    if (game.legalMoves().length === 1) resolved.simulations = 0;
    return this.#search(game, resolved).move;
  }

  /**
   * Every legal move, best first. Each gets an equal share of the limits.
   * @param {Game} game
   * @param {Limits} [limits]
   * @returns {Prospect[]}
   */
  analyze(game, limits = {}) {
    const { ms, simulations } = resolveLimits(limits);
    const { legal, mover } = game.state;
    const share = { ms: ms / legal.length, simulations: Math.ceil(simulations / legal.length) };
    const hasForecast = this.evaluate(game).lead !== null;
    const ranked = [...legal].map((move) => {
      game.play(move);
      const { winner, stores } = game.state;
      const reply = winner ? null : this.#search(game, { ...share, temperature: 0 });
      game.undo();
      const result = winner === "draw" ? 0.5 : Number(winner === mover);
      const chance = reply ? (1 - reply.value) / 2 : result;
      const proven = !reply || reply.proof !== null;
      // Of two wins the surer and sooner comes first, and of two losses the later.
      const urgency = (Number(proven) + Number(!reply)) * (chance - 0.5);
      const lead = reply ? -(reply.lead ?? 0) : (stores.south - stores.north) * (mover === "south" ? 1 : -1);
      const draw = proven ? Number(chance === 0.5) : (reply.draw ?? 0);
      const forecast = hasForecast ? { draw, lead } : { draw: null, lead: null };
      return { prospect: { move, chance, proven, ...forecast }, rank: chance + urgency, lead };
    });
    return ranked.sort((a, b) => b.rank - a.rank || b.lead - a.lead).map(({ prospect }) => prospect);
  }

  /** Releases its memory now. It cannot be used afterwards. */
  free() {
    this.#raw.free();
  }

  /**
   * @param {Game} game
   * @param {ReturnType<typeof resolveLimits>} limits
   * @returns {{ move: string, value: number, proof: string | null, simulations: number } & Pick<Prospect, "draw" | "lead">}
   */
  #search(game, { ms, simulations, temperature }) {
    const deadline = performance.now() + ms;
    const onlyTimed = simulations === Infinity;
    // An inherited tree would make a count of simulations mean more than it says.
    if (!onlyTimed) this.#raw.clear();
    /** @param {number} count */
    const search = (count) => JSON.parse(this.#raw.search(rawGame(game), count, temperature, onlyTimed));
    for (let left = simulations; ; ) {
      const wanted = Math.min(left, SIMULATIONS_PER_POLL);
      const decision = search(wanted);
      // A proven root takes no more simulations, but plays for seeds by how many were asked for.
      if (decision.proof && wanted < simulations) return search(Math.min(simulations, MAX_COUNT));
      left -= wanted;
      if (left === 0 || decision.simulations < wanted || performance.now() >= deadline) {
        return decision;
      }
    }
  }
}
