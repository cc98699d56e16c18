// @generated from the module's JSDoc by crates/awale-web/build-types
/**
 * A rule set as `State` names it, and the value of each of its options.
 * @param {string} rules A preset with any changes, as in `awale:max_capture_pits=5`.
 * @returns {{ name: string, options: Record<string, string> }}
 */
export function describeRules(rules: string): {
    name: string;
    options: Record<string, string>;
};
/**
 * The level of this number or name. Throws if there is none.
 * @param {number | string} level
 * @returns {Readonly<Level>}
 */
export function describeLevel(level: number | string): Readonly<Level>;
/**
 * The games of a text: OGN, or anything else that `awale replay` reads.
 * @param {string} text
 * @param {{ rules?: string, limit?: number }} [options] The rules of a game that names none, and
 *   the most games to read.
 * @returns {(GameRecord | RecordFault)[]}
 */
export function readRecords(text: string, { rules, limit }?: {
    rules?: string;
    limit?: number;
}): (GameRecord | RecordFault)[];
/**
 * The ten levels, from the weakest up.
 * @type {ReadonlyArray<Readonly<Level>>}
 */
export const LEVELS: ReadonlyArray<Readonly<Level>>;
/** A game with its history. A move is a pit's letter: `A` to `F` for South, `a` to `f` for North. */
export class Game {
    /**
     * @param {string} [rules] A preset with any changes, as in `awale:max_capture_pits=5`.
     * @param {string} [fen] The position to start from, if not the usual one.
     */
    constructor(rules?: string, fen?: string);
    /** @returns {State} A copy, which later moves do not change. */
    get state(): State;
    /** @returns {Turn | null} */
    get lastTurn(): Turn | null;
    /** @returns {string[]} None once the game is over. */
    legalMoves(): string[];
    /**
     * Plays a move, or a list such as `FfBe`. If any is illegal, it throws and none is played.
     * @param {string} moves
     */
    play(moves: string): void;
    /** @returns {boolean} Whether there was a move to take back. */
    undo(): boolean;
    /**
     * The game as OGN, which `awale replay` and Auale read.
     * @param {{ south?: string, north?: string, date?: string }} [tags] A date is as in `2025.12.31`.
     * @returns {string}
     */
    record({ south, north, date }?: {
        south?: string;
        north?: string;
        date?: string;
    }): string;
    /** Releases its memory now. A loop over many games should, as the collector waits for a pause. */
    free(): void;
}
/** A network and its search. Its methods block, so a page should call them in a worker. */
export class Agent {
    /** @param {AgentOptions} [options] */
    constructor({ model, seed }?: AgentOptions);
    /** @returns {string} The rules that it was exported for. */
    get rules(): string;
    /** @returns {number | undefined} The level that it was exported at, if any. */
    get level(): number | undefined;
    /**
     * The network's own view, without search.
     * @param {Game} game
     * @returns {{ policy: number[], value: number, wdl: number[] | null, lead: number | null }} For
     *   the mover: the probability of each pit, the value from -1 to 1, the chances of a win, a draw
     *   and a loss, and the expected final lead in seeds. A model of format 1 lacks the last two.
     */
    evaluate(game: Game): {
        policy: number[];
        value: number;
        wdl: number[] | null;
        lead: number | null;
    };
    /**
     * The move to play: at the agent's `level`, unless a level, a time or a count of simulations is
     * given. Throws if the game is over.
     * @param {Game} game
     * @param {Limits} [limits]
     * @returns {string}
     */
    bestMove(game: Game, limits?: Limits): string;
    /**
     * Every legal move, best first. Each gets an equal share of the limits.
     * @param {Game} game
     * @param {Limits} [limits]
     * @returns {Prospect[]}
     */
    analyze(game: Game, limits?: Limits): Prospect[];
    /** Releases its memory now. It cannot be used afterwards. */
    free(): void;
    #private;
}
export type Side = "south" | "north";
export type State = {
    /**
     * The rules in force: the preset that was named, with any changes.
     */
    rules: string;
    /**
     * The position in which the game began, as a FEN.
     */
    start: string;
    /**
     * The position now.
     */
    fen: string;
    /**
     * Seeds in `A` to `F` (0 to 5) and `a` to `f` (6 to 11).
     */
    pits: number[];
    stores: Record<Side, number>;
    mover: Side;
    /**
     * The letters of the legal moves, as in `ABE`.
     */
    legal: string;
    /**
     * The letters played so far, as in `FfBe`.
     */
    moves: string;
    end: "majority" | "no_moves" | "cycle" | null;
    winner: Side | "draw" | null;
};
/**
 * What a move did. Pits are numbered as in `State`.
 */
export type Turn = {
    move: string;
    side: Side;
    from: number;
    /**
     * The pit that each seed fell in, in order.
     */
    sown: number[];
    /**
     * The pits captured, from the last one sown.
     */
    captured: number[];
    /**
     * The seeds captured.
     */
    gain: number;
    /**
     * The seeds that each side then took, if the game ended so.
     */
    swept: Record<Side, number>;
    /**
     * Whether its chain held all the opponent's seeds, captured or not.
     */
    grandSlam: boolean;
};
export type LevelName = "beginner" | "casual" | "club" | "expert" | "full";
/**
 * A strength of play, which is the same on every device.
 */
export type Level = {
    /**
     * From 1 to 10.
     */
    level: number;
    name: LevelName | null;
    simulations: number;
    temperature: number;
};
/**
 * How long to search. The first limit reached ends it; with neither, it lasts 100 ms.
 */
export type Limits = {
    /**
     * From 1 to 10. It sets whichever of `simulations` and
     * `temperature` is not given.
     */
    level?: number | LevelName | undefined;
    ms?: number | undefined;
    /**
     * With 0, the network plays by itself.
     */
    simulations?: number | undefined;
    /**
     * 0, the default, plays the best move. More is more random.
     */
    temperature?: number | undefined;
};
export type Prospect = {
    move: string;
    /**
     * The mover's expected score after it: 1 is a win and 0.5 a draw.
     */
    chance: number;
    /**
     * Whether that is certain with best play.
     */
    proven: boolean;
    /**
     * The chance of a draw. A model of format 1 has none.
     */
    draw: number | null;
    /**
     * The mover's expected final lead in seeds. Nor has it this.
     */
    lead: number | null;
};
/**
 * A game that was read from a text. Its names and result are those of its tags.
 */
export type GameRecord = Pick<State, "rules" | "start" | "moves"> & Record<Side | "result", string | null> & {
    warnings: string[];
};
/**
 * A game that could not be read.
 */
export type RecordFault = {
    fault: "illegal" | "variant" | "cutOff" | "notation";
    /**
     * From 1.
     */
    line: number;
    message: string;
};
export type AgentOptions = {
    /**
     * A model file, in place of the one that was exported.
     */
    model?: Uint8Array | undefined;
    /**
     * Makes the moves played at a temperature repeat.
     */
    seed?: number | undefined;
};
