//! Writes models, games and what the native code says of them into a folder, for the tests in
//! other languages to compare with.

use std::path::{Path, PathBuf};
use std::{fs, io};

use awale_env::random::{Stream, stream};
use awale_env::{BOARD_LEN, End, Game, Moves, Position, Rules, Side, Winner};
use awale_net::{Layer, Model, Network};
use awale_search::Evaluator;
use rand::RngExt;
use rand::seq::IndexedRandom;
use serde_json::{Value, json};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder: PathBuf = std::env::args().nth(1).ok_or("usage: native_answers FOLDER")?.into();
    let rng = &mut stream(4, &[]);
    let models = architectures(rng)
        .into_iter()
        .map(|(rules, hidden)| write_model(&folder, &lively_model(rules, &hidden, rng), rng));
    let models = models.collect::<io::Result<Value>>()?;
    fs::write(folder.join("models.json"), models.to_string())?;

    let games = (1..=8).cycle().take(400).map(|seeds| random_game(random_rules(seeds, rng), rng));
    Ok(fs::write(folder.join("games.json"), games.collect::<Value>().to_string())?)
}

/// Every seed count with every depth, and the default, narrowest and widest layers.
fn architectures(rng: &mut Stream) -> Vec<(Rules, Vec<usize>)> {
    let widest = Model::MAX_WIDTH;
    let mut all = vec![(Rules::AWALE, vec![128, 64])];
    for (seeds, hidden) in [(1, vec![1]), (8, vec![widest]), (2, vec![9, widest, 5])] {
        all.push((random_rules(seeds, rng), hidden));
    }
    for seeds in 1..=8 {
        for depth in 1..=Model::MAX_HIDDEN_LAYERS {
            let hidden = (0..depth).map(|_| rng.random_range(2..150)).collect();
            all.push((random_rules(seeds, rng), hidden));
        }
    }
    all
}

fn random_rules(seeds_per_pit: u8, rng: &mut Stream) -> Rules {
    let options: [(&str, &[&str]); 6] = [
        ("max_capture_pits", &["1", "2", "3", "4", "5", "6"]),
        ("over_limit", &["last", "none"]),
        ("grand_slam", &["capture", "no_capture"]),
        ("avoid_grand_slam", &["false", "true"]),
        ("cycle", &["own_side", "split"]),
        ("stop_at_majority", &["false", "true"]),
    ];
    let options = options.map(|(key, values)| format!("{key}={}", values.choose(rng).unwrap()));
    format!("awale:seeds_per_pit={seeds_per_pit},{}", options.join(",")).parse().unwrap()
}

/// An untrained model has no biases and, if deep, outputs near zero: either would hide a fault.
fn lively_model(rules: Rules, hidden: &[usize], rng: &mut Stream) -> Model {
    let untrained = Model::random(rules, hidden, rng).unwrap();
    let layers = untrained.layers().iter().map(|layer| {
        let weights = layer.weights().iter().map(|weight| weight * 6f32.sqrt()).collect();
        Layer::new(weights, (0..layer.outputs()).map(|_| rng.random_range(-0.2..0.2)).collect())
    });
    Model::new(rules, layers.collect()).unwrap()
}

fn write_model(folder: &Path, model: &Model, rng: &mut Stream) -> io::Result<Value> {
    let (rules, hidden) = (model.rules(), model.hidden());
    let widths: Vec<String> = hidden.iter().map(usize::to_string).collect();
    let file = format!("seeds{}-{}.safetensors", rules.seeds_per_pit(), widths.join("x"));
    fs::write(folder.join(&file), model.to_bytes())?;

    let mut network = Network::new(model);
    let positions = (0..100).map(|_| {
        let game = Game::from_position(*rules, random_position(rules, rng)).unwrap();
        let (position, legal) = (game.position(), game.legal_moves());
        let evaluation = network.evaluate(position);
        json!({
            "fen": position.to_string(),
            "board": position.board(),
            "legal": Moves::ALL.iter().map(|pit| u8::from(legal.contains(pit))).collect::<Value>(),
            "policy": evaluation.priors(legal),
            "value": evaluation.value,
        })
    });
    Ok(json!({"file": file, "rules": rules.to_string(), "positions": positions.collect::<Value>()}))
}

/// Seeds fall in heaps, so that some counts pass the encoding's last bucket.
fn random_position(rules: &Rules, rng: &mut Stream) -> Position {
    let (mut board, mut left) = ([0; BOARD_LEN], rules.total_seeds());
    let largest_heap = rng.random_range(1..=left);
    while left > 0 {
        let heap = rng.random_range(1..=largest_heap.min(left));
        board[rng.random_range(0..BOARD_LEN)] += heap;
        left -= heap;
    }
    Position::from_board(board, *[Side::South, Side::North].choose(rng).unwrap()).unwrap()
}

fn random_game(rules: Rules, rng: &mut Stream) -> Value {
    let start = if rng.random() { rules.start() } else { random_position(&rules, rng) };
    let mut game = Game::from_position(rules, start).unwrap();
    let mut states = Vec::new();
    loop {
        states.push(json!({
            "fen": game.position().to_string(),
            "legal": game.legal_moves().letters(game.mover()),
            "end": game.end().map(End::name),
            "winner": game.winner().map(Winner::name),
        }));
        let Some(pit) = game.legal_moves().choose(rng) else { break };
        game.play(pit).unwrap();
    }
    json!({
        "rules": rules.to_string(),
        "start": start.to_string(),
        "moves": game.move_list(),
        "states": states,
    })
}
