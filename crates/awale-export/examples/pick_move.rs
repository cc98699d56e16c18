//! Loads a model and picks a move, with `awale-env`, `awale-net` and `awale-search` alone.
//!
//! `cargo run -p awale-export --example pick_move -- runs/quick/model.safetensors FfBe`

use awale_env::{Game, random::stream};
use awale_net::{Model, Network};
use awale_search::{Mcts, Puct};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut args = std::env::args().skip(1);
    let model = Model::load(args.next().ok_or("usage: pick_move MODEL [MOVES]")?)?;
    let mut game = Game::new(*model.rules());
    game.play_moves(&args.next().unwrap_or_default())?;

    let mut network = Network::new(&model);
    let mut search = Mcts::new(Puct::default());
    let decision = search.search(&game, &mut network, 800, &mut stream(0, &[]));
    println!("{}", decision.ok_or("the game is over")?.best.letter(game.mover()));
    Ok(())
}
