//! OGN, as far as Auale's reader takes it.

use std::collections::HashSet;
use std::fmt;

use super::{ABAPA_VARIANT, ROSTER, Record, gains, is_blank, is_standard};
use crate::Rules;

const LINE_WIDTH: usize = 79;

impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rules = self.game.rules();
        let result = self.result().map(|result| result.to_string());
        let variant =
            if *rules == Rules::ABAPA { ABAPA_VARIANT.to_owned() } else { rules.to_string() };
        for name in ROSTER {
            let value = match name {
                "Variant" => &variant,
                // A result in words has no place after the moves, and is kept here.
                "Result" => result.as_deref().or(self.tag(name)).unwrap_or("*"),
                _ => self.tag(name).unwrap_or("?"),
            };
            write_tag(f, name, value)?;
        }
        if self.game.start() != rules.start() {
            write_tag(f, "FEN", &self.game.start().to_string())?;
        }
        let mut written = HashSet::new();
        for (name, value) in self.tags() {
            if !is_standard(name) {
                // Many readers keep one value for a name.
                let mut name = name.replace(|c: char| !c.is_alphanumeric(), "_");
                while !written.insert(name.to_ascii_lowercase()) {
                    name.push('_');
                }
                write_tag(f, &name, value)?;
            }
        }

        let mut column = LINE_WIDTH;
        for word in self.words().into_iter().chain([result.unwrap_or_else(|| "*".to_owned())]) {
            let fits = column + 1 + word.len() <= LINE_WIDTH;
            write!(f, "{}{word}", if fits { ' ' } else { '\n' })?;
            column = word.len() + if fits { column + 1 } else { 0 };
        }
        writeln!(f)
    }
}

impl Record {
    fn words(&self) -> Vec<String> {
        let (mut words, moves) = (Vec::new(), self.game.move_list());
        // Auale fails on a comment before the first move, so that one follows it, if there is one.
        let mut notes = self.notes.get(&0).cloned().unwrap_or_default();
        for (index, letter) in moves.chars().enumerate() {
            if index == 0 || (self.earlier_plies + index).is_multiple_of(2) {
                words.push(self.move_number(index));
            }
            words.push(match gains(&self.game, index) {
                [_, 0] => letter.to_string(),
                [_, seeds] => format!("{letter}+{seeds}"),
            });
            notes.append(self.notes.get(&(index + 1)).cloned().unwrap_or_default());
            std::mem::take(&mut notes).write(&mut words);
        }
        notes.write(&mut words);
        words
    }
}

fn write_tag(f: &mut fmt::Formatter<'_>, name: &str, value: &str) -> fmt::Result {
    write!(f, "[{name} \"")?;
    for (at, character) in value.char_indices() {
        match character {
            // Auale ends the tag at a quote before a bracket, even an escaped one.
            '"' if value[at + 1..].trim_start_matches(is_blank).starts_with(']') => {
                f.write_str("'")?
            }
            '"' | '\\' => write!(f, "\\{character}")?,
            _ if character.is_control() => f.write_str(" ")?,
            _ => write!(f, "{character}")?,
        }
    }
    writeln!(f, "\"]")
}
