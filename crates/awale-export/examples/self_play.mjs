// The agent plays itself. Beside this file: awale export runs/quick --format js --out agent.mjs
import { Agent, Game } from "./agent.mjs";

const agent = new Agent();
const game = new Game(agent.rules);
while (!game.state.end) {
  game.play(agent.bestMove(game, { ms: 5 }));
}
const { moves, winner, stores } = game.state;
console.log(`${moves}\n${winner} ${stores.south}-${stores.north}`);
