// Runs the search, off the main thread. The engine's script comes before this one.

/** @import { Question } from "./thinker.js" */
import { Agent, Game } from "../module/awale.js";

const agent = new Agent();

self.onmessage = (/** @type {MessageEvent<Question>} */ { data }) => {
  const game = new Game(data.rules);
  game.play(data.moves);
  self.postMessage(agent[data.method](game, data.limits));
  game.free();
};
