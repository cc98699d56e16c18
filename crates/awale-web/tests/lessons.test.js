// Each lesson's task is restated here as a goal. The engine then tries every way to play, and the
// ways that reach the goal must be exactly the lesson's solutions.

import assert from "node:assert/strict";
import { test } from "node:test";

import { LESSONS, LESSON_RULES } from "../../awale-export/web/page/lessons.js";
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
