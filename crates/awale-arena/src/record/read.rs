//! From tokens to games.

use std::collections::BTreeMap;
use std::iter::Peekable;

use awale_env::{Game, Rules, spec};

use super::tokens::{Placed, Token, Tokens};
use super::{ABAPA_VARIANT, Record, final_stores, gains};
use crate::Error;

const MAX_TAGS: usize = 1000;

/// The games of a text, one by one. It ends after its first error.
///
/// A game ends at its result or at the next game's tags. One with no tags ends with its line or,
/// if its moves are numbered, at a blank line or the next `1.`.
pub struct Reader<'a> {
    tokens: Peekable<Tokens<'a>>,
    rules: Option<Rules>,
    default_rules: Rules,
    /// The games begun, and the line reached, for messages.
    games: usize,
    line: usize,
}

impl<'a> Reader<'a> {
    /// Reads under `rules` if they are given, else under each game's `Variant`, else the default.
    pub fn new(text: &'a str, rules: Option<Rules>) -> Self {
        let (tokens, default_rules) = (Tokens::new(text).peekable(), Rules::default());
        Self { tokens, rules, default_rules, games: 0, line: 1 }
    }

    /// Changes the rules that are taken when nothing names any.
    pub fn with_default_rules(self, default_rules: Rules) -> Self {
        Self { default_rules, ..self }
    }

    fn take_if(&mut self, wanted: impl FnOnce(&Placed) -> bool) -> Option<Token<'a>> {
        let placed = self.tokens.next_if(wanted)?;
        self.line = placed.line;
        Some(placed.token)
    }

    fn read_game(&mut self) -> Result<Record, String> {
        let (game, comments) = (Game::new(Rules::default()), BTreeMap::new());
        let mut record = Record { game, tags: Vec::new(), comments, warnings: Vec::new() };
        self.read_tags(&mut record)?;
        let rules = self.choose_rules(&mut record)?;
        let fen = match self.take_if(|next| matches!(next.token, Token::Position(_))) {
            Some(Token::Position(fen)) => Some(fen),
            _ => None,
        };
        record.game = match fen.or(record.tag("FEN")) {
            Some(fen) => Game::from_fen(rules, fen).map_err(|error| error.to_string())?,
            None => Game::new(rules),
        };
        self.read_moves(&mut record, fen.is_some())?;
        check_result(&mut record);
        Ok(record)
    }

    fn read_tags(&mut self, record: &mut Record) -> Result<(), String> {
        loop {
            // A tag that comes twice belongs to the next game, and this one has no moves.
            let belongs = |next: &Placed| match next.token {
                Token::Tag(name, _) => {
                    !record.tags().any(|(seen, _)| seen.eq_ignore_ascii_case(name))
                }
                Token::Comment(_) => true,
                _ => false,
            };
            match self.take_if(belongs) {
                Some(_) if record.tags.len() == MAX_TAGS => {
                    return Err(format!("it has more than {MAX_TAGS} tags"));
                }
                Some(Token::Tag(name, value)) => record.tags.push((name.to_owned(), value)),
                Some(Token::Comment(text)) => add_comment(record, text),
                _ => return Ok(()),
            }
        }
    }

    fn choose_rules(&self, record: &mut Record) -> Result<Rules, String> {
        let Some(variant) = record.tag("Variant") else {
            return Ok(self.rules.unwrap_or(self.default_rules));
        };
        let is_abapa =
            [ABAPA_VARIANT, "Oware"].iter().any(|name| name.eq_ignore_ascii_case(variant));
        match (self.rules, if is_abapa { Ok(Rules::ABAPA) } else { variant.parse() }) {
            (Some(given), Ok(stated)) if given != stated => {
                record.warnings.push(format!("it was played under `{stated}`, not `{given}`"));
                Ok(given)
            }
            (Some(rules), _) | (None, Ok(rules)) => Ok(rules),
            (None, Err(error)) => {
                Err(format!("in its Variant, {error}; name the rules with --rules"))
            }
        }
    }

    fn read_moves(&mut self, record: &mut Record, mut begun: bool) -> Result<(), String> {
        let (tagged, mut numbered, mut surplus) = (!record.tags.is_empty(), false, 0);
        let (mut captures_agree, mut breaks_before_comment) = (true, 0);
        loop {
            let moved = !record.game.moves().is_empty();
            // A comment that opens a line does not join that line to the one before.
            let breaks = self.tokens.peek().map_or(0, |next| next.breaks);
            let breaks = breaks.max(std::mem::take(&mut breaks_before_comment));
            let belongs = |next: &Placed| match next.token {
                Token::Tag(..) | Token::Position(_) => false,
                Token::Number(1, false) => tagged || !moved,
                Token::Move(_) | Token::Bad(_) if !tagged && begun => {
                    breaks <= usize::from(numbered)
                }
                _ => true,
            };
            match self.take_if(belongs) {
                Some(Token::Move(_)) if record.game.end().is_some() => surplus += 1,
                Some(Token::Move(letter)) => {
                    record
                        .game
                        .play_letter(letter)
                        .map_err(|error| self.explain(&error, record))?;
                }
                Some(Token::Capture(seeds)) if moved && surplus == 0 && captures_agree => {
                    captures_agree = check_capture(record, seeds);
                }
                Some(Token::Number(..)) => numbered = true,
                Some(Token::Comment(text)) => {
                    breaks_before_comment = breaks;
                    add_comment(record, text);
                }
                Some(Token::Bad(problem)) => return Err(problem),
                Some(Token::Result(result)) => {
                    if record.tag("Result").is_none() {
                        record.set_tag("Result", result);
                    }
                    break;
                }
                Some(_) => {}
                None => break,
            }
            begun = true;
        }
        while let Some(Token::Comment(text)) =
            self.take_if(|next| next.breaks == 0 && matches!(next.token, Token::Comment(_)))
        {
            add_comment(record, text);
        }
        if let (1.., Some(end)) = (surplus, record.game.end()) {
            let (plies, moves) =
                (record.game.moves().len(), if surplus == 1 { "move" } else { "moves" });
            let warning = format!("ignored {surplus} {moves} after the end ({end}) at ply {plies}");
            record.warnings.push(warning);
        }
        Ok(())
    }

    fn explain(&self, error: &awale_env::Error, record: &Record) -> String {
        if self.rules.is_some() || record.tag("Variant").is_some() {
            return error.to_string();
        }
        format!("{error}. If its rules are not `{}`, name them with --rules", record.game.rules())
    }
}

impl Iterator for Reader<'_> {
    type Item = Result<Record, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        // Comments between games belong to none.
        while self.take_if(|next| matches!(next.token, Token::Comment(_))).is_some() {}
        self.line = self.tokens.peek()?.line;
        self.games += 1;
        Some(self.read_game().map_err(|problem| {
            self.tokens = Tokens::new("").peekable();
            Error::Record(format!("game {}, line {}: {problem}", self.games, self.line))
        }))
    }
}

fn add_comment(record: &mut Record, text: &str) {
    let comment = record.comments.entry(record.game.moves().len()).or_default();
    comment.extend([" ", text]);
}

/// Whether the last move's `+n` is right. A wrong one is the first sign of the wrong rules.
fn check_capture(record: &mut Record, stated: u64) -> bool {
    let (ply, rules) = (record.game.moves().len(), record.game.rules());
    let [taken, swept] = gains(&record.game, ply - 1).map(u64::from);
    let agrees = stated == taken || stated == swept;
    if !agrees {
        record
            .warnings
            .push(format!("ply {ply} says +{stated}, and takes {swept} under `{rules}`"));
    }
    agrees
}

fn check_result(record: &mut Record) {
    let (Some([south, north]), Some(stated)) = (final_stores(&record.game), record.tag("Result"))
    else {
        return;
    };
    let figures: Vec<u8> = stated.split('-').filter_map(|part| part.trim().parse().ok()).collect();
    let agrees = match figures[..] {
        [1, 0] => south > north,
        [0, 1] => south < north,
        [a, b] => [a, b] == [south, north],
        _ => true,
    };
    if !agrees {
        let stated = spec::excerpt(stated);
        record
            .warnings
            .push(format!("its result says {stated}, and its moves give {south}-{north}"));
    }
}
