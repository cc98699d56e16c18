use awale_env::spec;

use crate::agent::Agent;
use crate::javascript;

macro_rules! sources {
    ($($file:literal),* $(,)?) => { [$(include_str!(concat!("../web/page/", $file))),*] };
}

const TEMPLATE: &str = include_str!("../web/page/index.html");
const WORKER: &[&str] = &sources!["question.js", "worker.js"];
const STYLES: &[&str] = &sources!["page.css", "controls.css", "board.css"];
const SCRIPTS: &[&str] = &sources![
    "dom.js",
    "storage.js",
    "strings.js",
    "language.js",
    "seeds.js",
    "commentary.js",
    "board.js",
    "levels.js",
    "question.js",
    "thinker.js",
    "moves.js",
    "lessons.js",
    "link.js",
    "share.js",
    "rules-menu.js",
    "match.js",
    "match-panel.js",
    "mistakes.js",
    "tutor.js",
    "records.js",
    "review.js",
    "keys.js",
    "router.js",
    "main.js",
];

/// One HTML file on which to play against `agent`, which it calls `name`. It needs no network.
pub fn page(agent: Agent, name: &str) -> String {
    let fill = |slot: &str| match slot {
        "name" => escape(&spec::excerpt(name)),
        "styles" => STYLES.concat(),
        "engine" => javascript::script(agent),
        "worker" => javascript::join(WORKER),
        "page" => javascript::join(SCRIPTS),
        _ => unreachable!("the template has no slot `{slot}`"),
    };
    // Slots stand between pairs of `@@`. One pass, so that a name is never taken for a slot.
    let pieces = TEMPLATE.split("@@").enumerate();
    pieces
        .map(|(index, piece)| if index % 2 == 0 { piece.to_owned() } else { fill(piece) })
        .collect()
}

/// Text that stays text in an element or a quoted attribute.
fn escape(text: &str) -> String {
    let escaped = |c| match c {
        '&' | '<' | '>' | '"' | '\'' => format!("&#{};", u32::from(c)),
        _ => c.to_string(),
    };
    text.chars().map(escaped).collect()
}
