// Each lesson's task is restated here as a goal. The engine then tries every way to play, and the
// ways that reach the goal must be exactly the lesson's solutions.

import assert from "node:assert/strict";
import { test } from "node:test";

import { LESSONS, LESSON_RULES } from "../../awale-export/web/page/lessons.js";
import { costOfMistake } from "../../awale-export/web/page/mistakes.js";
import { STRINGS } from "../../awale-export/web/page/strings.js";
import { after, engine } from "./support.js";

const { Game } = engine;
const pit = (letter) => "ABCDEFabcdef".indexOf(letter);
const given = ({ sown }) => sown.filter((index) => index >= pit("a")).length;
const turns = (game) => game.legalMoves().map((move) => after(game, move, ({ lastTurn }) => lastTurn));
const canCapture = (game) => turns(game).some(({ gain }) => gain > 0);
const won = ({ state }, end, south) => state.end === end && state.winner === "south" && state.stores.south === south;

/** South threatens two pits, and can capture whatever North replies. */
function isFork(game) {
  const ifNorthPassed = new Game(LESSON_RULES, game.state.fen.replace("N", "S"));
  const threatened = new Set(turns(ifNorthPassed).flatMap(({ captured }) => captured.slice(0, 1)));
  return threatened.size >= 2 && game.legalMoves().every((reply) => after(game, reply, canCapture));
}

/** Whether `side` can force, within `plies`, the end that it wants: South a win, and North anything else. */
function forces(game, side, plies) {
  const { winner, mover, legal, stores } = game.state;
  if (winner || stores.north >= 24) return (winner === "south") === (side === "south");
  return plies > 0 && [...legal][mover === side ? "some" : "every"]((move) => after(game, move, () => forces(game, side, plies - 1)));
}

/** With best play. It searches deeper until one side has a proof. */
function southWins(game, plies = 0) {
  return forces(game, "south", plies) || (!forces(game, "north", plies) && southWins(game, plies + 2));
}

/** Each goal is given the game after every ply of a line. */
const GOALS = {
  sowing: ([{ lastTurn }]) => lastTurn.sown.at(-1) === pit("b"),
  skipping: ([{ lastTurn, state }]) => lastTurn.sown.length > 11 && state.pits[lastTurn.from] === 0,
  capture: ([{ lastTurn }]) => lastTurn.gain > 0,
  chain: ([{ lastTurn }], start) => turns(start).every(({ gain }) => gain <= lastTurn.gain),
  feeding: ([{ lastTurn }]) => given(lastTurn) === 1,
  majority: ([game]) => won(game, "majority", 25),
  noMoves: ([game]) => won(game, "no_moves", 29) && game.lastTurn.grandSlam,
  cycle: (plies) => won(plies.at(-1), "cycle", 25),
  krou: ([{ lastTurn }]) => lastTurn.sown.length >= 12 && lastTurn.gain === 6,
  krouDefence: ([, { lastTurn, state }]) => lastTurn.gain === 0 && state.pits[lastTurn.sown.at(-1)] === 4,
  fork: ([fork, , capture]) => isFork(fork) && capture.lastTurn.gain > 0,
  trap: ([wait, handOver, feed, , capture]) =>
    [wait, feed].every((game) => game.legalMoves().length === 1) &&
    handOver.state.pits.slice(pit("a")).every((seeds) => seeds === 0) &&
    given(feed.lastTurn) === 1 &&
    won(capture, "majority", 25),
  slowPlay: (plies) => plies.every(({ lastTurn }) => lastTurn.side === "north" || given(lastTurn) === 0),
};

function gameAfter(fen, moves) {
  const game = new Game(LESSON_RULES, fen);
  game.play(moves);
  return game;
}

/** Every line that is as long as `script`, with North's replies taken from it. */
function everyLine(fen, script, line = "") {
  if (line.length === script.length) return [line];
  const allowed = (move) => line.length % 2 === 0 || move === script[line.length];
  return gameAfter(fen, line).legalMoves().filter(allowed).flatMap((move) => everyLine(fen, script, line + move));
}

for (const { id, fen, lines } of LESSONS) {
  test(`the solutions of the lesson ${id}`, () => {
    const plies = (line) => [...line].map((_, ply) => gameAfter(fen, line.slice(0, ply + 1)));
    const solutions = everyLine(fen, lines[0]).filter((line) => GOALS[id](plies(line), gameAfter(fen, "")));
    assert.deepEqual(solutions, lines);
  });
}

test("the captures are those that the lessons' words describe", () => {
  const described = { capture: [2, "c"], chain: [10, "dcba"], krou: [6, "cb"] };
  for (const [id, [seeds, letters]] of Object.entries(described)) {
    const { fen, lines } = LESSONS.find((lesson) => lesson.id === id);
    const { gain, captured } = gameAfter(fen, lines[0]).lastTurn;
    assert.deepEqual([gain, captured], [seeds, [...letters].map(pit)]);
  }
});

test("the krou captures unless it is defended", () => {
  const { fen } = LESSONS.find(({ id }) => id === "krouDefence");
  for (const line of ["Cf", "Ef"]) assert.equal(gameAfter(fen, line).lastTurn.captured[0], pit("C"));
});

test("the trap alone wins", () => {
  const { fen, lines: [line] } = LESSONS.find(({ id }) => id === "trap");
  for (let ply = 0; ply < line.length; ply += 2) {
    const game = gameAfter(fen, line.slice(0, ply));
    assert.deepEqual(game.legalMoves().filter((move) => after(game, move, southWins)), [line[ply]]);
  }
});

/** What each remark claims, of the game after the wrong move and any reply. `right` is the right move's turn. */
const CLAIMS = {
  lastSeed: ({ lastTurn }, facts) => lastTurn.sown.at(-1) === pit(facts.pit),
  noLap: ({ lastTurn }, { seeds }) => lastTurn.sown.length === seeds && seeds < 12,
  ownRow: (game, facts) => CLAIMS.lastSeed(game, facts) && /[A-F]/.test(facts.pit),
  wrongCount: (game, facts) => CLAIMS.lastSeed(game, facts) && game.state.pits[pit(facts.pit)] === facts.seeds && ![2, 3].includes(facts.seeds),
  shortChain: ({ lastTurn }, facts, right) => lastTurn.captured[0] === pit(facts.pit) && lastTurn.gain === facts.seeds && right.gain > facts.seeds,
  krou: ({ lastTurn }, { seeds }) => lastTurn.sown.length >= 12 && lastTurn.gain === seeds,
  noFork: (game) => !canCapture(game),
  escape: (game) => !southWins(game),
  given: ({ lastTurn }, { seeds }) => given(lastTurn) === seeds,
  pile: (game) => game.legalMoves().every((reply) => after(game, reply, () => turns(game).every((turn) => given(turn) > 0))),
};

test("every wrong move has its cost, and what is said of it is true", () => {
  const costs = {};
  for (const { id, fen, lines } of LESSONS) {
    for (let ply = 0; ply < lines[0].length; ply += 2) {
      const [before, right] = [lines[0].slice(0, ply), lines[0][ply]];
      const game = gameAfter(fen, before);
      for (const move of game.legalMoves().filter((move) => !lines.some((line) => line.startsWith(before + move)))) {
        const { kind, ...facts } = costOfMistake(id, game, move, right);
        assert.equal(game.state.moves, before);
        for (const [, slot] of STRINGS.en[`cost.${kind}`].matchAll(/\{(\w+)\}/g)) assert.ok(slot === "move" || facts[slot], slot);
        const rightTurn = after(game, right, ({ lastTurn }) => lastTurn);
        assert.ok(CLAIMS[kind](gameAfter(fen, before + move + (facts.reply ?? "")), facts, rightTurn), `${id}: ${before}${move} ${kind}`);
        (costs[id] ??= []).push([before + move, kind, ...Object.values(facts)].join(" "));
      }
    }
  }
  assert.deepEqual(costs, {
    sowing: ["A lastSeed E", "B lastSeed F", "C lastSeed a", "E lastSeed c", "F lastSeed d"],
    skipping: ["A noLap 2", "D noLap 11", "E noLap 1"],
    capture: ["A ownRow D", "B ownRow D", "C wrongCount b 6", "D ownRow E", "F wrongCount b 6"],
    chain: ["A ownRow C", "B ownRow C", "C shortChain a 2", "E shortChain b 5"],
    feeding: ["F given 5"],
    majority: ["A ownRow B", "C shortChain a 2", "D ownRow F"],
    noMoves: ["A ownRow D"],
    krou: ["A ownRow B"],
    krouDefence: ["C krou f 5", "E krou f 6"],
    fork: ["C noFork d", "E noFork d", "F noFork a", "AaB ownRow C", "AaC wrongCount a 1", "AaD ownRow E", "AaF wrongCount c 5"],
    trap: ["E escape f", "F escape a", "DfF escape a", "DfEaA ownRow B"],
    slowPlay: ["B given 2", "D pile", "EcB given 2", "EcF given 1", "EcDdB given 2", "EcDdF given 1"],
  });
});
