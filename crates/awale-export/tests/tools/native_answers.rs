//! Writes models, games and what the native code says of them into a folder, for the tests in
//! other languages to compare with.

mod samples;

use std::path::{Path, PathBuf};
use std::{fs, io};

use awale_env::random::{Stream, stream};
use awale_env::{End, Game, Moves, Rules, Winner};
use awale_net::{Head, Model, Network, Shape};
use awale_search::Evaluator;
use rand::RngExt;
use rand::seq::IndexedRandom;
use serde_json::{Value, json};

use self::samples::{every_rule_set, lively_model, random_position};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder: PathBuf = std::env::args().nth(1).ok_or("usage: native_answers FOLDER")?.into();
    let rng = &mut stream(4, &[]);
    let models = architectures(rng)
        .into_iter()
        .map(|shape| write_model(&folder, &lively_model(shape, rng), rng));
    let models = models.collect::<io::Result<Value>>()?;
    fs::write(folder.join("models.json"), models.to_string())?;

    let games = (1..=8).cycle().take(400).map(|seeds| random_game(random_rules(seeds, rng), rng));
    Ok(fs::write(folder.join("games.json"), games.collect::<Value>().to_string())?)
}

/// Every seed count with every depth, every lookahead, format 1, and the default, narrowest and widest layers.
fn architectures(rng: &mut Stream) -> Vec<Shape> {
    let widest = Shape::MAX_WIDTH;
    let mut all = vec![Shape::new(Rules::AWALE, &[128, 64])];
    for (seeds, hidden) in [(1, vec![1]), (8, vec![widest]), (2, vec![9, widest, 5])] {
        all.push(Shape::new(random_rules(seeds, rng), &hidden));
    }
    let kinds = [0, 1, 2, 3, 3, 4].map(|plies| (plies, Head::ALL));
    let mut kinds = kinds.into_iter().chain([(0, Head::MAIN)]).cycle();
    for seeds in 1..=8 {
        for depth in 1..=Shape::MAX_HIDDEN_LAYERS {
            let hidden = Vec::from_iter((0..depth).map(|_| rng.random_range(2..150)));
            let (lookahead, heads) = kinds.next().unwrap();
            all.push(Shape { lookahead, heads, ..Shape::new(random_rules(seeds, rng), &hidden) });
        }
    }
    all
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
            "wdl": evaluation.forecast.map(|forecast| forecast.wdl(evaluation.value)),
            "lead": evaluation.forecast.map(|forecast| forecast.lead),
        })
    });
    Ok(json!({"file": file, "rules": rules.to_string(), "positions": positions.collect::<Value>()}))
}

fn random_rules(seeds_per_pit: u8, rng: &mut Stream) -> Rules {
    *every_rule_set(seeds_per_pit).choose(rng).unwrap()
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
