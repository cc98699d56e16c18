//! The list of every key, made from their declarations.

use awale_env::Rules;

use super::keys::KEYS;
use super::{Config, PRESET};

/// The name, range and meaning of each option of the rules.
const RULE_OPTIONS: [[&str; 3]; 7] = [
    ["max_capture_pits", "a whole number from 1 up", "The most pits that one move captures."],
    ["over_limit", "one of last, none", "What a longer chain yields."],
    ["grand_slam", "one of capture, no_capture", "Whether a move can capture a whole row."],
    ["avoid_grand_slam", "true or false", "Whether such a move is legal only as a last resort."],
    ["cycle", "one of own_side, split", "Who takes the seeds when a position comes back."],
    ["stop_at_majority", "true or false", "Whether the game stops once it is decided."],
    ["seeds_per_pit", "a whole number from 1 to 8", "Seeds in each pit at the start."],
];

impl Config {
    /// Every key as a Markdown table, with its default, range and meaning.
    pub fn reference() -> String {
        let mut table = "| Key | Default | Allowed | Meaning |\n|---|---|---|---|\n".to_owned();
        for (name, default) in Self::default().values() {
            let (expected, doc) = match KEYS.iter().find(|key| key.name == name) {
                Some(key) => (key.expected.clone(), key.doc.trim()),
                None if name == PRESET => {
                    let presets: Vec<&str> = Rules::PRESETS.iter().map(|&(name, _)| name).collect();
                    let doc = "The rules to learn. The other keys of `[rules]` change the preset.";
                    (format!("one of {}", presets.join(", ")), doc)
                }
                None => {
                    let rule =
                        RULE_OPTIONS.iter().find(|[option, ..]| name == format!("rules.{option}"));
                    let [_, expected, doc] = *rule.expect("every option is described");
                    (expected.to_owned(), doc)
                }
            };
            table += &format!("| `{name}` | `{default}` | {expected} | {doc} |\n");
        }
        table
    }
}
