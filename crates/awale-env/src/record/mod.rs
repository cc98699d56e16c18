//! Game records: Auale's OGN format, PlayStrategy's PGN, and plain lists of moves.
//!
//! ```
//! use awale_env::record::Reader;
//!
//! let text = "[Variant \"Oware Abapa\"]\n[South \"Ama\"]\n\n1. F e 2. B { bold } *";
//! let record = Reader::new(text, None).next().unwrap()?;
//! assert_eq!(record.game().move_list(), "FeB");
//! assert_eq!(record.tag("south"), Some("Ama"));
//! assert!(record.to_string().ends_with("1. F e 2. B { bold } *\n"));
//! # Ok::<(), awale_env::record::Error>(())
//! ```

mod draft;
mod error;
mod notes;
mod numbers;
mod read;
mod result;
mod tags;
mod tokens;
mod write;

use std::collections::BTreeMap;

pub use self::error::{Error, Problem};
use self::notes::{Note, Notes};
pub use self::numbers::Numbering;
pub use self::read::Reader;
use self::result::Stated;
use crate::{Game, Side, Winner};

/// Auale's name for the `abapa` rules. Others go by their own notation.
const ABAPA_VARIANT: &str = "Oware Abapa";
/// The tags that every record has, in their order.
const ROSTER: [&str; 8] = ["Variant", "Event", "Site", "Date", "Round", "South", "North", "Result"];
const MAX_TAGS: usize = 1000;
/// The tag that says how many of the first plies the players did not choose.
pub const OPENING_TAG: &str = "OpeningPlies";

/// A game with its tags and all that its author wrote among its moves. It prints as OGN.
#[derive(Clone, Debug)]
pub struct Record {
    game: Game,
    tags: Vec<(String, String)>,
    /// By the number of moves before them.
    notes: BTreeMap<usize, Notes>,
    /// The plies that its author counts before the first, as in a record that starts at `16...`.
    earlier_plies: usize,
    warnings: Vec<String>,
}

impl Record {
    /// The record of a game, with no tags yet.
    pub fn new(game: Game) -> Self {
        Self { game, tags: vec![], notes: BTreeMap::new(), earlier_plies: 0, warnings: vec![] }
    }

    /// The game.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// The tags that were read or set, in that order.
    pub fn tags(&self) -> impl Iterator<Item = (&str, &str)> {
        self.tags.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }

    /// A tag's value, whatever the letter case of its name. A blank or `?` is no value.
    pub fn tag(&self, name: &str) -> Option<&str> {
        let tag = self.tags().find(|(known, _)| known.eq_ignore_ascii_case(name));
        tag.map(|(_, value)| value).filter(|value| !["", "?"].contains(value))
    }

    /// Sets a tag. `Variant` and `FEN` are always written from the game, and so is the `Result` of
    /// a finished one.
    pub fn set_tag(&mut self, name: &str, value: &str) {
        self.tags.retain(|(known, _)| !known.eq_ignore_ascii_case(name));
        self.tags.push((name.to_owned(), value.to_owned()));
    }

    /// Adds to the comment that follows the first `plies` moves.
    pub fn add_comment(&mut self, plies: usize, text: &str) {
        self.notes_after(plies).add(Note::Comment(text));
    }

    /// Sets what an analysis says of the last of the first `plies` moves, apart from the comments.
    pub fn set_finding(&mut self, plies: usize, text: &str) {
        self.notes_after(plies).finding = text.replace(['}', ']'], ")");
    }

    fn notes_after(&mut self, plies: usize) -> &mut Notes {
        self.notes.entry(plies.min(self.game.moves().len())).or_default()
    }

    /// The number of the move after the first `plies`: `1.`, `1...`, `2.` and so on.
    pub fn move_number(&self, plies: usize) -> String {
        let plies = self.earlier_plies + plies;
        format!("{}{}", plies / 2 + 1, if plies.is_multiple_of(2) { "." } else { "..." })
    }

    /// The first plies, if a match drew them or took them from a file.
    pub fn opening_plies(&self) -> usize {
        self.tag(OPENING_TAG).and_then(|plies| plies.parse().ok()).unwrap_or(0)
    }

    /// Who won: on the board, or else by the `Result` tag, as after a resignation or an agreed draw.
    pub fn winner(&self) -> Option<Winner> {
        self.result().map(Stated::winner)
    }

    /// What was odd in the text that it was read from.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    fn result(&self) -> Option<Stated> {
        self.final_stores().or_else(|| self.stated_result())
    }

    fn stated_result(&self) -> Option<Stated> {
        self.tag("Result").and_then(Stated::parse)
    }

    fn final_stores(&self) -> Option<Stated> {
        let stores = [Side::South, Side::North].map(|side| self.game.position().store(side));
        self.game.end().map(|_| Stated::Seeds(stores))
    }
}

/// The seeds that move number `index` brought its player: without the last sweep, and with it.
fn gains(game: &Game, index: usize) -> [u8; 2] {
    let (before, after) = (game.positions()[index], game.positions()[index + 1]);
    let swept = if index + 1 == game.moves().len() { game.position() } else { after };
    [after, swept].map(|after| after.store(before.mover()) - before.store(before.mover()))
}

/// Whether a game can have only one tag of this name.
fn is_standard(name: &str) -> bool {
    ROSTER.iter().chain(&["FEN"]).any(|known| known.eq_ignore_ascii_case(name))
}

/// Whether a tag's value is written with a space in its place.
fn is_blank(character: char) -> bool {
    character.is_whitespace() || character.is_control()
}

fn is_pit(letter: char) -> bool {
    crate::Move::from_letter(letter).is_some()
}
