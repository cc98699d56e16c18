//! From tokens to games.

use std::iter::Peekable;

use super::draft::Draft;
use super::tokens::{Placed, Token, Tokens};
use super::{
    ABAPA_VARIANT, Error, MAX_TAGS, Notes, Numbering, Problem, Record, Stated, is_standard, numbers,
};
use crate::{Game, Rules, spec};

/// Far beyond any game, and small enough to count from on any machine.
const MAX_MOVE_NUMBER: u64 = 1_000_000;

/// The games of a text, one by one. A bad game is an error, and the next one follows it.
///
/// A game ends at its result or at the next game's tags. One with no tags ends with its line or,
/// if its moves are numbered, at a blank line or the next `1.`.
pub struct Reader<'a> {
    tokens: Peekable<Tokens<'a>>,
    rules: Option<Rules>,
    default_rules: Rules,
    numbering: Option<Numbering>,
    /// The games begun, and the line reached, for messages.
    games: usize,
    line: usize,
    /// Whether the last game had tags and ended in a result, as a program's records all do.
    is_orderly: bool,
    /// What followed the last game on lines of its own, and so introduces the next.
    preface: Notes,
}

impl<'a> Reader<'a> {
    /// Reads under `rules` if they are given, else under each game's `Variant`, else under `abapa`
    /// in the notation of a program that plays nothing else, else under the default.
    pub fn new(text: &'a str, rules: Option<Rules>) -> Self {
        Self {
            tokens: Tokens::new(text, 1).peekable(),
            rules,
            default_rules: Rules::default(),
            numbering: None,
            games: 0,
            line: 1,
            is_orderly: false,
            preface: Notes::default(),
        }
    }

    /// Changes the rules that are taken when nothing names any.
    pub fn with_default_rules(self, default_rules: Rules) -> Self {
        Self { default_rules, ..self }
    }

    /// Says how lists of numbers without brackets count the pits. Unless told, the reader takes
    /// only those that show it.
    pub fn with_numbering(self, numbering: Option<Numbering>) -> Self {
        Self { numbering, ..self }
    }

    /// The bytes from the start of the next game to the end of the text.
    pub fn unread(&mut self) -> usize {
        self.tokens.peek().map_or(0, |next| next.left)
    }

    /// A reader that goes on from here in `text`, which starts with what is [unread](Self::unread).
    pub fn continued<'b>(&mut self, text: &'b str) -> Reader<'b> {
        let line = self.tokens.peek().map_or(self.line, |next| next.line);
        let Self { rules, default_rules, numbering, games, is_orderly, .. } = *self;
        let tokens = Tokens::new(text, line).peekable();
        let preface = self.preface.clone();
        Reader { tokens, rules, default_rules, numbering, games, line, is_orderly, preface }
    }

    fn take_if(&mut self, wanted: impl FnOnce(&Placed) -> bool) -> Option<Token<'a>> {
        let placed = self.tokens.next_if(wanted)?;
        self.line = placed.line;
        Some(placed.token)
    }

    fn read_preface(&mut self) {
        while let Some(Token::Note(note)) = self.take_if(|next| next.is_note()) {
            self.preface.add(note);
        }
    }

    /// Notes the first problem of a game. Reading goes on, to find where the next game starts.
    fn fail(&self, draft: &mut Draft, problem: Problem) {
        draft.fault.get_or_insert((self.line, problem));
    }

    fn read_game(&mut self) -> Result<Record, (usize, Problem)> {
        let mut draft = Draft::new(Record::new(Game::new(Rules::default())));
        draft.record.notes.insert(0, std::mem::take(&mut self.preface));
        self.read_tags(&mut draft);
        let position = self.take_if(|next| matches!(next.token, Token::Position(..)));
        let (fen, is_foreign) = match position {
            Some(Token::Position(fen, is_foreign)) => (Some(fen), is_foreign),
            _ => (None, false),
        };
        let is_list = |next: &Placed| {
            matches!(next.token, Token::Pits(..)) && (fen.is_none() || next.breaks == 0)
        };
        let list = self.take_if(is_list);
        let begun = fen.is_some() || list.is_some();
        if let Err(problem) = self.start(&mut draft, fen, is_foreign, list) {
            self.fail(&mut draft, problem);
        }
        let has_result = self.read_moves(&mut draft, begun);
        self.close(&mut draft, has_result);

        let rules = *draft.record.game.rules();
        let is_assumed = self.rules.is_none() && draft.record.tag("Variant").is_none();
        match draft.fault.take() {
            Some((line, Problem::Illegal(cause @ crate::Error::IllegalMove { .. })))
                if is_assumed =>
            {
                Err((line, Problem::IllegalUnderAssumedRules { cause, rules }))
            }
            Some(fault) => Err(fault),
            None => Ok(draft.finish()),
        }
    }

    /// Sets up the game under its rules, and plays its `list` of pits.
    fn start(
        &mut self,
        draft: &mut Draft,
        fen: Option<&str>,
        is_foreign: bool,
        list: Option<Token>,
    ) -> Result<(), Problem> {
        let list = match list {
            Some(Token::Pits(_, false)) if self.ends_inside(&draft.record) => {
                return Err(Problem::CutOff);
            }
            Some(Token::Pits(list, in_brackets)) => {
                Some(numbers::pits(list, in_brackets, self.numbering)?)
            }
            _ => None,
        };
        let is_abapa = is_foreign || matches!(list, Some((_, Numbering::FromZero)));
        let assumed = if is_abapa { Rules::ABAPA } else { self.default_rules };
        let rules = self.named_rules(draft)?.unwrap_or(assumed);
        draft.record.game = match fen.or(draft.record.tag("FEN")) {
            Some(fen) => Game::from_fen(rules, fen)?,
            None => Game::new(rules),
        };
        for (pit, side) in list.into_iter().flat_map(|(pits, _)| pits) {
            draft.play(pit.letter(side.unwrap_or(draft.record.game.mover())), None)?;
        }
        Ok(())
    }

    /// Whether the text is at its end, in a game that would have gone on if it were like the last.
    fn ends_inside(&mut self, record: &Record) -> bool {
        self.is_orderly && !record.tags.is_empty() && self.tokens.peek().is_none()
    }

    fn read_tags(&mut self, draft: &mut Draft) {
        loop {
            // A standard tag that comes twice belongs to the next game, and this one has no moves.
            let belongs = |next: &Placed| match next.token {
                Token::Tag(name, _) => {
                    !is_standard(name)
                        || !draft.record.tags().any(|(seen, _)| seen.eq_ignore_ascii_case(name))
                }
                Token::Note(_) | Token::Bad(Problem::BadTag) => true,
                _ => false,
            };
            match self.take_if(belongs) {
                Some(Token::Note(note)) => draft.note(note),
                Some(Token::Bad(problem)) => self.fail(draft, problem),
                Some(_) if draft.record.tags.len() == MAX_TAGS => {
                    self.fail(draft, Problem::TooManyTags)
                }
                Some(Token::Tag(name, value)) => draft.record.tags.push((name.to_owned(), value)),
                _ => break,
            }
        }
        // PlayStrategy's names for the sides.
        let record = &mut draft.record;
        for (side, theirs) in [("South", "P1"), ("North", "P2")] {
            if let (None, Some(name)) = (record.tag(side), record.tag(theirs).map(str::to_owned)) {
                record.set_tag(side, &name);
            }
        }
    }

    fn named_rules(&self, draft: &mut Draft) -> Result<Option<Rules>, Problem> {
        let Some(variant) = draft.record.tag("Variant") else { return Ok(self.rules) };
        let is_abapa = ABAPA_VARIANT.eq_ignore_ascii_case(variant);
        match (self.rules, if is_abapa { Ok(Rules::ABAPA) } else { variant.parse() }) {
            (Some(given), Ok(stated)) if given != stated => {
                draft.warn(format!("it was played under `{stated}`, not `{given}`"));
                Ok(Some(given))
            }
            (Some(rules), _) | (None, Ok(rules)) => Ok(Some(rules)),
            (None, Err(error)) => Err(Problem::UnknownVariant(error)),
        }
    }

    /// Gives whether the moves end in a result.
    fn read_moves(&mut self, draft: &mut Draft, mut begun: bool) -> bool {
        let tagged = !draft.record.tags.is_empty();
        let mut numbered = false;
        let mut breaks_before_note = 0;
        // The last move number, until a move follows it.
        let mut idle_number = None;
        loop {
            // A comment that opens a line does not join that line to the one before.
            let breaks = self.tokens.peek().map_or(0, |next| next.breaks);
            let breaks = breaks.max(std::mem::take(&mut breaks_before_note));
            let belongs = |next: &Placed| match next.token {
                Token::Tag(..) | Token::Position(..) => false,
                Token::Pits(_, in_brackets) => tagged && !in_brackets,
                Token::Cut(Problem::BadTag) => !begun,
                Token::Bad(Problem::BadTag) => breaks == 0,
                Token::Number(1, false) => {
                    tagged || draft.moves == 0 && (!begun || draft.fault.is_none())
                }
                Token::Note(_) if numbered => true,
                Token::Move(..) | Token::Note(_) | Token::Bad(_) | Token::Cut(_)
                    if !tagged && begun =>
                {
                    breaks <= usize::from(numbered)
                }
                _ => true,
            };
            let checked = match self.take_if(belongs) {
                Some(Token::Move(letter, sown)) => {
                    idle_number = None;
                    draft.play(letter, sown)
                }
                Some(Token::Capture(seeds)) => draft.check_capture(seeds),
                Some(Token::Number(number, is_second_half)) => {
                    if draft.moves == 0 {
                        let whole_moves = number.clamp(1, MAX_MOVE_NUMBER) as usize - 1;
                        draft.record.earlier_plies = 2 * whole_moves + usize::from(is_second_half);
                    }
                    numbered = true;
                    let idle = idle_number.replace(number).filter(|_| !is_second_half);
                    idle.map_or(Ok(()), |idle| Err(Problem::NumberWithoutMove(idle)))
                }
                Some(Token::Note(note)) => {
                    breaks_before_note = breaks;
                    draft.note(note);
                    Ok(())
                }
                Some(Token::Result(Some(result))) if !tagged && !begun => {
                    Err(Problem::NotAMove(result.to_string()))
                }
                Some(Token::Result(result)) => {
                    draft.state_result(result);
                    return true;
                }
                Some(Token::Cut(Problem::BadTag | Problem::NotText)) if self.games > 1 => {
                    Err(Problem::CutOff)
                }
                Some(Token::Cut(_) | Token::Pits(..)) if self.ends_inside(&draft.record) => {
                    Err(Problem::CutOff)
                }
                Some(Token::Bad(problem) | Token::Cut(problem)) => Err(problem),
                Some(Token::Pits(list, _)) => Err(Problem::StrayFigures(spec::excerpt(list))),
                Some(Token::Tag(..) | Token::Position(..)) | None => {
                    if let Some(idle) = idle_number.filter(|_| !tagged && draft.moves == 0) {
                        self.fail(draft, Problem::NumberWithoutMove(idle));
                    }
                    return false;
                }
            };
            checked.unwrap_or_else(|problem| self.fail(draft, problem));
            begun = true;
        }
    }

    fn close(&mut self, draft: &mut Draft, has_result: bool) {
        while let Some(Token::Note(note)) = self.take_if(|next| next.breaks == 0 && next.is_note())
        {
            draft.note(note);
        }
        self.read_preface();
        let is_last = self.tokens.peek().is_none();
        if is_last {
            draft.record.notes_after(draft.moves).append(std::mem::take(&mut self.preface));
        }
        if is_last && !has_result && draft.record.game.end().is_none() {
            let was_played_out = matches!(draft.record.stated_result(), Some(Stated::Seeds(_)));
            let ends_inside = self.ends_inside(&draft.record);
            if ends_inside && (was_played_out || draft.moves == 0) {
                self.fail(draft, Problem::CutOff);
            } else if ends_inside || was_played_out {
                draft.warn("no result follows its moves, so the text may be cut off".to_owned());
            }
        }
        self.is_orderly = has_result && !draft.record.tags.iter().all(|(name, _)| name == "Result");
    }
}

impl Iterator for Reader<'_> {
    type Item = Result<Record, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read_preface();
        self.line = self.tokens.peek()?.line;
        self.games += 1;
        Some(self.read_game().map_err(|(line, problem)| Error { game: self.games, line, problem }))
    }
}
