import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { answerPath, awale, engine, exported, nativeAnswers, scratch } from "./support.js";

const { Agent, Game, LEVELS, describeLevel, describeRules, readRecords } = engine;
const games = nativeAnswers("games.json");
const status = ({ state: { fen, legal, end, winner } }) => ({ fen, legal, end, winner });

test("the rules agree with the native code, forwards and backwards", () => {
  for (const { rules, start, moves, states } of games) {
    const game = new Game(rules, start);
    [...moves].forEach((move, ply) => {
      assert.deepEqual(status(game), states[ply]);
      game.play(move);
    });
    assert.deepEqual([game.state.rules, game.state.start, game.state.moves], [rules, start, moves]);
    for (const [ply, state] of [...states.entries()].reverse()) {
      assert.deepEqual(status(game), state);
      assert.equal(game.undo(), ply > 0);
    }
  }
  const ends = new Set(games.map(({ states }) => states.at(-1).end));
  assert.deepEqual([...ends].sort(), ["cycle", "majority", "no_moves"]);
});

test("acting a turn out gives the engine's position", () => {
  for (const { rules, start, moves } of games) {
    const game = new Game(rules, start);
    for (const move of moves) {
      const { pits, stores } = game.state;
      game.play(move);
      const { from, sown, captured, side, gain, swept } = game.lastTurn;
      pits[from] = 0;
      for (const pit of sown) pits[pit]++;
      assert.equal(captured.reduce((seeds, pit) => seeds + pits[pit], 0), gain);
      for (const pit of captured) pits[pit] = 0;
      stores[side] += gain;
      if (game.state.end && game.state.end !== "majority") pits.fill(0);
      for (const each of ["south", "north"]) stores[each] += swept[each];
      assert.deepEqual([pits, stores], [game.state.pits, game.state.stores]);
    }
  }
});

test("the network agrees with the native code", () => {
  for (const { file, rules, positions } of nativeAnswers("models.json")) {
    const agent = new Agent({ model: readFileSync(answerPath(file)) });
    assert.equal(agent.rules, rules);
    for (const { fen, policy, value, wdl, lead } of positions) {
      const ours = agent.evaluate(new Game(rules, fen));
      const errors = [ours.value - value, ...policy.map((share, pit) => ours.policy[pit] - share)];
      if (wdl) errors.push((ours.lead - lead) / 10, ...wdl.map((chance, at) => ours.wdl[at] - chance));
      else assert.deepEqual([ours.wdl, ours.lead], [null, null]);
      assert.ok(errors.every((error) => Math.abs(error) < 2e-5), `${file} at ${fen}: ${errors}`);
    }
    agent.free();
  }
});

test("each move has a forecast, unless the model is of format 1", () => {
  const models = nativeAnswers("models.json");
  const [current, old] = [true, false].map((has) => models.find(({ positions }) => Boolean(positions[0].wdl) === has));
  const analyze = ({ file, rules }, fen) => {
    return new Agent({ model: readFileSync(answerPath(file)) }).analyze(new Game(rules, fen), { simulations: 60 });
  };
  assert.deepEqual(analyze(current, "3-0-0-4-0-0-1-2-0-0-0-0-19-19-S")[0], { move: "D", chance: 1, proven: true, draw: 0, lead: 10 });
  assert.ok(analyze(current).some(({ draw, lead }) => draw > 0 && draw < 1 && lead !== 0));
  assert.deepEqual(new Set(analyze(old).flatMap(({ draw, lead }) => [draw, lead])), new Set([null]));
});

test("a game's record is read back", () => {
  for (const { rules, start, moves } of games) {
    const game = new Game(rules, start);
    game.play(moves);
    const result = `${game.state.stores.south}-${game.state.stores.north}`;
    const expected = { rules, start, moves, south: 'A "B"', north: null, result, warnings: [] };
    assert.deepEqual(readRecords(game.record({ south: 'A "B"' })), [expected]);
  }
  assert.deepEqual(readRecords("Ff\nAa", { rules: "awari", limit: 1 }).map(({ rules, moves }) => [rules, moves]), [["awari", "Ff"]]);
});

test("a majority is a proven win where play goes on, and the most seeds come first", () => {
  const game = new Game("abapa:stop_at_majority=false", "1-1-0-0-0-5-1-2-1-2-1-4-26-4-S");
  const prospects = new Agent().analyze(game, { simulations: 600 });
  assert.ok(prospects.every(({ chance, proven }) => chance === 1 && proven));
  assert.deepEqual([prospects[0].move, new Agent().bestMove(game, { simulations: 600 })], ["F", "F"]);
});

test("the search finds a forced win, and leaves the game as it was", () => {
  const game = new Game("awale", "4-0-3-0-4-3-1-0-4-1-2-1-23-2-S");
  const [agent, before] = [new Agent(), game.state];
  const [best, ...others] = agent.analyze(game, { simulations: 6000 });
  assert.deepEqual([best.chance, best.proven], [1, true]);
  assert.deepEqual([best, ...others].map(({ move }) => move).sort(), game.legalMoves());
  assert.deepEqual(game.state, before);

  while (!game.state.end) game.play(agent.bestMove(game, { simulations: 2000 }));
  assert.equal(game.state.winner, "south");
  assert.throws(() => agent.bestMove(game), /the game is over/);
});

test("a timed search takes its time, and gives a legal move", () => {
  const [game, agent, start] = [new Game(), new Agent(), performance.now()];
  assert.ok(game.legalMoves().includes(agent.bestMove(game, { ms: 60 })));
  assert.ok(performance.now() - start >= 60);
});

test("a temperature varies the moves, and a seed repeats them", () => {
  const moves = (seed, temperature) => {
    const agent = new Agent({ seed });
    return Array.from({ length: 30 }, () => agent.bestMove(new Game(), { simulations: 0, temperature }));
  };
  assert.equal(new Set(moves(1, 0)).size, 1);
  assert.deepEqual(moves(1, 5), moves(1, 5));
  assert.notDeepEqual(moves(1, 5), moves(2, 5));
});

/** The first moves of a module's agent against itself. */
function play(limits, { Agent, Game } = engine) {
  const [agent, game] = [new Agent({ seed: 1 }), new Game()];
  while (game.state.moves.length < 12 && !game.state.end) game.play(agent.bestMove(game, limits));
  return game.state.moves;
}

test("an export plays by its rules, and at its level unless the call has limits", async () => {
  const module = await import(exported("builtin:level=3", "js", "level.mjs", "--rules", "abapa:max_capture_pits=3"));
  const { rules, level } = new module.Agent();
  assert.deepEqual([rules, level, new Agent().level], ["abapa:max_capture_pits=3", 3, undefined]);
  assert.equal(play(undefined, module), play({ level: 3 }, module));
  assert.equal(play({ simulations: 0 }, module), play({ level: 1, temperature: 0 }, module));
  assert.notEqual(play(undefined, module), play({ simulations: 0 }, module));
});

test("a level is its simulations and temperature, by number or by name", () => {
  assert.deepEqual(LEVELS.map(({ level }) => level), [1, 2, 3, 4, 5, 6, 7, 8, 9, 10]);
  for (const { level, name, simulations, temperature } of LEVELS) {
    assert.equal(play({ level: name ?? level }), play({ simulations, temperature }));
    assert.equal(describeLevel(String(level)), LEVELS[level - 1]);
  }
  assert.notEqual(play({ level: 1 }), play({ level: 10 }));
  assert.equal(play({ level: 1, temperature: 0 }), play({ simulations: 0 }));
  assert.equal(play({ level: 1, simulations: 9 }), play({ simulations: 9, temperature: LEVELS[0].temperature }));
});

test("bad input is named, and changes nothing", () => {
  const [game, agent] = [new Game(), new Agent()];
  assert.throws(() => new Game("awary"), /did you mean `awari`/);
  assert.throws(() => new Game("awale", "1-2-3"), /impossible position/);
  assert.throws(() => describeRules(null), /rules must be a string/);
  assert.throws(() => game.play("AaA"), /`A` at ply 3: the pit is empty/);
  assert.throws(() => readRecords("Ff", { limit: -1 }), /limit must be a number/);
  assert.throws(() => game.record({ south: 3 }), /south must be a string/);
  assert.throws(() => game.play(3), /must be a string/);
  assert.throws(() => new Agent({ model: new Uint8Array(9) }), /cannot use the model/);
  assert.throws(() => agent.bestMove(game, { ms: NaN }), /ms must be a number/);
  assert.throws(() => agent.bestMove(game, { sims: 5 }), /unknown limit `sims`/);
  assert.throws(() => agent.bestMove(game, 50), /as in \{ ms: 100 \}/);
  for (const level of [0, 11, 2.5, null, "master"]) assert.throws(() => agent.bestMove(game, { level }), /from 1 to 10/);
  assert.equal(game.state.moves, "");
  game.free();
  assert.throws(() => game.play("A"), /freed/);
});

test("the example type-checks, and plays a game that the native rules accept", () => {
  const example = join(scratch, "self_play.mjs");
  copyFileSync(new URL("../../awale-export/examples/self_play.mjs", import.meta.url), example);
  const tsc = new URL("../node_modules/.bin/tsc", import.meta.url).pathname;
  execFileSync(tsc, ["--checkJs", "--strict", "--noEmit", "--module", "nodenext", example], { cwd: scratch });

  const [moves, winner] = execFileSync(process.execPath, [example], { encoding: "utf8" }).split(/\s/);
  assert.equal(JSON.parse(awale("show", "--moves", moves, "--json")).winner, winner);
});
