//! Game records, through the reader and the writer that the command line uses.

use awale_env::record::{Error, Problem, Reader, Record};
use awale_env::spec;
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

use crate::game::RawGame;

/// The first `limit` games of a text, as JSON. `rules` are those of a game that names none.
#[wasm_bindgen(js_name = rawReadRecords)]
pub fn read(text: &str, rules: &str, limit: usize) -> Result<String, JsError> {
    let games = Reader::new(text, None).with_default_rules(rules.parse()?).take(limit);
    let games = games.map(|game| game.map_or_else(describe_fault, describe));
    Ok(games.collect::<Value>().to_string())
}

/// A game as OGN.
#[wasm_bindgen(js_name = rawWriteRecord)]
pub fn write(game: &RawGame, south: &str, north: &str, date: &str) -> String {
    let mut record = Record::new(game.0.clone());
    for (name, value) in [("South", south), ("North", north), ("Date", date)] {
        record.set_tag(name, value);
    }
    record.to_string()
}

fn describe(record: Record) -> Value {
    let (game, tag) = (record.game(), |name| record.tag(name).map(spec::excerpt));
    json!({
        "rules": game.rules().to_string(),
        "start": game.start().to_string(),
        "moves": game.move_list(),
        "south": tag("South"),
        "north": tag("North"),
        "result": tag("Result"),
        "warnings": record.warnings(),
    })
}

fn describe_fault(error: Error) -> Value {
    let fault = match error.problem {
        Problem::Illegal(_) | Problem::IllegalUnderAssumedRules { .. } => "illegal",
        Problem::UnknownVariant(_) => "variant",
        Problem::CutOff => "cutOff",
        _ => "notation",
    };
    json!({"fault": fault, "line": error.line, "message": error.problem.to_string()})
}
