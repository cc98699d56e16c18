//! Game records: Auale's OGN format, and plain lists of moves.
//!
//! ```
//! use awale_arena::record::Reader;
//!
//! let text = "[Variant \"Oware Abapa\"]\n[South \"Ama\"]\n\n1. F e 2. B { bold } *";
//! let record = Reader::new(text, None).next().unwrap()?;
//! assert_eq!(record.game().move_list(), "FeB");
//! assert_eq!(record.tag("south"), Some("Ama"));
//! assert!(record.to_string().ends_with("1. F e 2. B { bold } *\n"));
//! # Ok::<(), awale_arena::Error>(())
//! ```

mod read;
mod text;
mod tokens;
mod write;

use std::collections::BTreeMap;

use awale_env::{Game, Side};

pub use self::read::Reader;
pub use self::text::read_text;
use crate::Pair;

/// Auale's name for the `abapa` rules. Others go by their own notation.
const ABAPA_VARIANT: &str = "Oware Abapa";

/// A game with its tags and comments. It prints as OGN.
#[derive(Clone, Debug)]
pub struct Record {
    game: Game,
    tags: Vec<(String, String)>,
    /// By the number of moves before them.
    comments: BTreeMap<usize, String>,
    warnings: Vec<String>,
}

impl Record {
    /// The record of a game played today.
    pub fn new(game: Game) -> Self {
        let today = jiff::Zoned::now().strftime("%Y.%m.%d").to_string();
        let tags = vec![("Date".to_owned(), today)];
        Self { game, tags, comments: BTreeMap::new(), warnings: Vec::new() }
    }

    /// The two games of a pair between the contenders of these names.
    pub fn of_pair(pair: &Pair, event: &str, names: [&str; 2]) -> [Self; 2] {
        [0, 1].map(|leg| {
            let mut record = Self::new(pair.games[leg].clone());
            record.set_tag("Event", event);
            record.set_tag("Round", &format!("{}.{}", pair.index + 1, leg + 1));
            record.set_tag("South", names[leg]);
            record.set_tag("North", names[1 - leg]);
            if let Some(reason) = &pair.forfeits[leg] {
                let loser = record.game.mover().name();
                record.set_tag("Termination", &format!("{loser} forfeits: {reason}"));
            }
            record
        })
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

    /// What was odd in the text that it was read from.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

/// South's and North's stores, if the game is over.
fn final_stores(game: &Game) -> Option<[u8; 2]> {
    game.end().map(|_| [Side::South, Side::North].map(|side| game.position().store(side)))
}

/// The seeds that move number `index` brought its player: without the last sweep, and with it.
fn gains(game: &Game, index: usize) -> [u8; 2] {
    let (before, after) = (game.positions()[index], game.positions()[index + 1]);
    let swept = if index + 1 == game.moves().len() { game.position() } else { after };
    [after, swept].map(|after| after.store(before.mover()) - before.store(before.mover()))
}
