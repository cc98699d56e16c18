//! The list of every key, made from their declarations.

use awale_env::Rules;
use itertools::Itertools;

use super::keys::{KEYS, Settings};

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

pub(super) fn table() -> String {
    let presets = format!("one of {}", Rules::PRESETS.iter().map(|(name, _)| name).join(", "));
    let preset =
        ["preset", &presets, "The rules to learn. The other keys of `[rules]` change the preset."];
    let mut table = "| Key | Default | Allowed | Meaning |\n|---|---|---|---|\n".to_owned();
    for (name, default) in Settings::default().values() {
        let key = KEYS.iter().find(|key| key.name == name);
        let own = key.map(|key| format!("{} | {}", key.kind.expected(), key.doc.trim()));
        let rule =
            RULE_OPTIONS.iter().chain([&preset]).find(|row| name == format!("rules.{}", row[0]));
        let words = own.or(rule.map(|row| row[1..].join(" | "))).expect("every key is described");
        table += &format!("| `{name}` | `{default}` | {words} |\n");
    }
    table
}
