//! Cuts the text of records into tokens.

use super::result::{DASHES, Stated};
use super::tags::{self, QUOTES};
use super::{Note, Problem, is_pit, numbers};
use crate::{Move, ROW, Side, spec};

const DOTS: [char; 2] = ['.', '\u{2026}'];
/// Punctuation that says nothing, and the invisible marks that editors leave.
const IDLE: &str = ",;.\u{2026}\u{FEFF}\u{200B}\u{1A}";

pub enum Token<'a> {
    Tag(&'a str, String),
    Note(Note<'a>),
    /// A move number, and whether it has the dots of a second half, as `1...` does.
    Number(u64, bool),
    /// A pit's letter, and the seeds that it is said to sow.
    Move(char, Option<u64>),
    /// Pits by number, and whether they are in brackets.
    Pits(&'a str, bool),
    /// The `+2` or `×2` after a move.
    Capture(u64),
    /// A position, and whether it is written as only programs that play `abapa` write it.
    Position(&'a str, bool),
    /// None for the `*` of an unfinished game.
    Result(Option<Stated>),
    /// Text that is none of these.
    Bad(Problem),
    /// The same, if it can be the start of a token that the end of the text cuts short.
    Cut(Problem),
}

/// A token and its place.
pub struct Placed<'a> {
    pub token: Token<'a>,
    pub line: usize,
    /// The line ends between it and the token before.
    pub breaks: usize,
    /// The bytes from its start to the end of the text.
    pub left: usize,
}

impl Placed<'_> {
    pub fn is_note(&self) -> bool {
        matches!(self.token, Token::Note(_))
    }
}

pub struct Tokens<'a> {
    rest: &'a str,
    line: usize,
    /// Whether the last character was white space.
    spaced: bool,
    /// Whether the line has had no token so far, or only a position.
    at_line_start: bool,
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Placed<'a>;

    fn next(&mut self) -> Option<Placed<'a>> {
        let after_last = self.line;
        loop {
            let (first, line, left) = (self.rest.chars().next()?, self.line, self.rest.len());
            if let Some(token) = self.token(first) {
                self.at_line_start = matches!(token, Token::Position(..));
                return Some(Placed { token, line, breaks: line - after_last, left });
            }
        }
    }
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str, line: usize) -> Self {
        Self { rest: text, line, spaced: true, at_line_start: true }
    }

    fn take(&mut self, bytes: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(bytes);
        // A carriage return ends a line only where no line feed does.
        let is_end =
            |&(at, end): &(usize, &str)| end == "\n" || !self.rest[at + 1..].starts_with('\n');
        let line_ends = taken.match_indices(['\n', '\r']).filter(is_end).count();
        self.line += line_ends;
        self.at_line_start |= line_ends > 0;
        self.spaced = taken.ends_with(|c: char| c.is_whitespace() || c == '\u{FEFF}');
        self.rest = rest;
        taken
    }

    fn take_while(&mut self, keep: impl Fn(char) -> bool) -> &'a str {
        self.take(self.rest.find(|c| !keep(c)).unwrap_or(self.rest.len()))
    }

    fn take_line(&mut self) -> &'a str {
        self.take_while(|c| c != '\n' && c != '\r')
    }

    /// Takes one token, or else something to pass over.
    fn token(&mut self, first: char) -> Option<Token<'a>> {
        Some(match first {
            '[' => self.bracketed(),
            '{' => self.comment(),
            '(' => self.variation(),
            '!' | '?' => Token::Note(Note::Mark(self.take_while(|c| "!?".contains(c)))),
            '*' => {
                self.take(1);
                Token::Result(None)
            }
            '0'..='9' | '\u{BD}' => self.numeric(),
            '+' | '$' | '\u{D7}' | 'x' if first != 'x' || !self.spaced => {
                let start = self.rest;
                self.take(first.len_utf8());
                let digits = self.take_while(|c| c.is_ascii_digit());
                match digits.parse() {
                    Ok(_) if first == '$' => Token::Note(Note::Mark(&start[..=digits.len()])),
                    Ok(seeds) => Token::Capture(seeds),
                    // PGN marks a capture with a bare `+`.
                    _ if first == '+' && digits.is_empty() && !self.rest.is_empty() => return None,
                    _ => self.bad(Problem::NotAMove(spec::excerpt(first_word(start)))),
                }
            }
            '\0' => self.bad(Problem::NotText),
            '#' | '%' | ';' if self.spaced => Token::Note(Note::Comment(&self.take_line()[1..])),
            ',' if self.at_line_start
                && self.rest[1..].starts_with(|c: char| c.is_ascii_digit())
                && let Some(list) = self.whole_line() =>
            {
                list
            }
            _ if first.is_whitespace() || QUOTES.contains(&first) || IDLE.contains(first) => {
                self.take(first.len_utf8());
                return None;
            }
            _ => self.letter(first),
        })
    }

    fn letter(&mut self, first: char) -> Token<'a> {
        // PlayStrategy names the pit sown and the one where the sowing ends.
        if let [file @ b'a'..=b'f', rank @ (b'1' | b'2'), b'a'..=b'f', b'1' | b'2', ..] =
            *self.rest.as_bytes()
            && !self.rest[4..].starts_with('.')
        {
            let column = usize::from(file - b'a');
            let (side, index) =
                if rank == b'1' { (Side::South, column) } else { (Side::North, ROW - 1 - column) };
            self.take(4);
            return Token::Move(Move::new(index).expect("one of six files").letter(side), None);
        }
        // The `D` of `Date` is no move: a word is judged as a whole, at its start.
        let after_pits = self.rest.trim_start_matches(is_pit);
        let is_capture = matches!(after_pits.as_bytes(), [b'x', b'0'..=b'9', ..]);
        let is_word = self.spaced && after_pits.starts_with(char::is_alphabetic) && !is_capture;
        if is_pit(first) && !is_word {
            self.take(1);
            // The literature adds the seeds sown. Before a dot or a dash, figures start something else.
            let after = self.rest.trim_start_matches(|c: char| c.is_ascii_digit());
            let goes_on = after.starts_with(['.', '\u{2026}', '/']) || after.starts_with(DASHES);
            let digits = if goes_on { "" } else { self.take(self.rest.len() - after.len()) };
            return Token::Move(first, digits.parse().ok());
        }
        let word = self.take_while(|c| !c.is_whitespace());
        Token::Bad(match word.contains('\0') {
            true => Problem::NotText,
            false => Problem::NotAMove(spec::excerpt(word)),
        })
    }

    fn numeric(&mut self) -> Token<'a> {
        if let Some(token) = self.at_line_start.then(|| self.whole_line()).flatten() {
            return token;
        }
        let (start, spaced) = (self.rest, self.spaced);
        let figures =
            self.take_while(|c| c.is_ascii_digit() || DASHES.contains(&c) || "/\u{BD}".contains(c));
        let after_mark = self.rest.strip_prefix([')', ':']).unwrap_or(self.rest);
        match (figures.matches(DASHES).count(), figures.parse(), Stated::parse(figures)) {
            (0, Ok(number), _) if self.rest.starts_with(DOTS) => {
                // A second half is `16...` or `16. ...`.
                let is_lone_dot = self.take_while(|c| DOTS.contains(&c)) == ".";
                Token::Number(number, !is_lone_dot || self.rest.trim_start().starts_with(DOTS))
            }
            // Without a move after it, a bare number may be a pit's, and must not pass unnoticed.
            (0, Ok(number), _) if spaced && after_mark.trim_start().starts_with(is_pit) => {
                self.take(self.rest.len() - after_mark.len());
                Token::Number(number, false)
            }
            (1, _, result @ Some(_)) => Token::Result(result),
            (3.., ..) => {
                let mover = self.rest.starts_with(['S', 'N', 's', 'n']);
                let fen = &start[..figures.len() + self.take(usize::from(mover)).len()];
                Token::Position(fen, self.take_keyword("moves"))
            }
            _ => self.bad(Problem::StrayFigures(spec::excerpt(figures))),
        }
    }

    /// The notations that only the start of a line can hold, as their numbers are parted by spaces.
    fn whole_line(&mut self) -> Option<Token<'a>> {
        let start = self.rest;
        let length = if start.trim_start_matches(numbers::is_in_list).starts_with('|') {
            // OpenSpiel's position has 15 numbers, and a list of moves may follow.
            length_of_words(start, 15, |c| c.is_ascii_digit())
        } else if first_word(start).contains('/') && first_word(start).contains('S') {
            // PlayStrategy's has its board, the stores, the mover, and mostly a move number.
            let [without, with] = [4, 5].map(|n| length_of_words(start, n, |c| !c.is_whitespace()));
            if start[without..with].trim().parse::<u32>().is_ok() { with } else { without }
        } else {
            let length = numbers::length_of_list(start);
            let ends = |c: char| "\n\r#%".contains(c) || QUOTES.contains(&c);
            let is_list = start[length..].chars().next().is_none_or(ends);
            return is_list.then(|| Token::Pits(self.take(length), false));
        };
        let position = self.take(length);
        self.take_keyword("moves");
        Some(Token::Position(position, true))
    }

    fn take_keyword(&mut self, keyword: &str) -> bool {
        let ahead = self.rest.trim_start_matches([' ', '\t']);
        let is_next = ahead.get(..keyword.len()).is_some_and(|w| w.eq_ignore_ascii_case(keyword));
        if is_next {
            self.take(self.rest.len() - ahead.len() + keyword.len());
        }
        is_next
    }

    fn comment(&mut self) -> Token<'a> {
        match end_of_comment(self.rest) {
            Some(end) => Token::Note(Note::Comment(&self.take(end + 1)[1..end])),
            None => self.unclosed('}'),
        }
    }

    fn variation(&mut self) -> Token<'a> {
        let (mut depth, mut in_comment) = (0usize, false);
        for (at, character) in self.rest.char_indices() {
            match character {
                '\n' if !in_comment && starts_a_tag(&self.rest[at + 1..]) => break,
                '{' | '}' => in_comment = character == '{',
                '(' if !in_comment => depth += 1,
                ')' if !in_comment => depth -= 1,
                _ => {}
            }
            if depth == 0 {
                // Python prints a tuple of pits so.
                let (at_line_start, whole) = (self.at_line_start, self.take(at + 1));
                let inside = &whole[1..at];
                let is_list = inside.contains(',') && inside.chars().all(numbers::is_in_list);
                return match at_line_start && is_list {
                    true => Token::Pits(inside, false),
                    false => Token::Note(Note::SideLine(whole)),
                };
            }
        }
        self.unclosed(')')
    }

    fn bracketed(&mut self) -> Token<'a> {
        let inside = self.rest[1..].trim_start();
        let after_list =
            inside.trim_start_matches(|c: char| numbers::is_in_list(c) || c.is_whitespace());
        if let Some(rest) = after_list.strip_prefix(']') {
            self.take(self.rest.len() - rest.len());
            return Token::Pits(&inside[..inside.len() - after_list.len()], true);
        }
        if let Some((name, value, rest)) = tags::split(inside) {
            self.take(self.rest.len() - rest.len());
            return Token::Tag(name, value);
        }
        let line = self.take_line();
        let is_cut =
            self.rest.trim_start().is_empty() && (line.contains('"') || !line.contains(']'));
        (if is_cut { Token::Cut } else { Token::Bad })(Problem::BadTag)
    }

    /// A comment can run over several lines, but not into the tags of another game.
    fn unclosed(&mut self, mark: char) -> Token<'a> {
        let mut line_ends = self.rest.match_indices(['\n', '\r']).map(|(at, _)| at);
        let end = line_ends.find(|&at| starts_a_tag(&self.rest[at + 1..]));
        self.take(end.unwrap_or(self.rest.len()));
        (if end.is_none() { Token::Cut } else { Token::Bad })(Problem::Unclosed(mark))
    }

    fn bad(&mut self, problem: Problem) -> Token<'a> {
        // A power cut can leave a file's last bytes as zeros.
        self.take_while(|c| c == '\0');
        if self.rest.is_empty() { Token::Cut(problem) } else { Token::Bad(problem) }
    }
}

fn starts_a_tag(line: &str) -> bool {
    line.starts_with('[') && !line.starts_with("[%")
}

/// Where the `}` is, unless a tag follows a blank line first: then that `}` is a later game's.
fn end_of_comment(text: &str) -> Option<usize> {
    let (mut start, mut follows_blank) = (0, false);
    for piece in text.split_inclusive(['\n', '}']) {
        start += piece.len();
        if piece.ends_with('}') {
            return Some(start - 1);
        }
        if follows_blank && starts_a_tag(piece) && piece.trim_end().ends_with("\"]") {
            break;
        }
        follows_blank = piece.trim().is_empty();
    }
    None
}

fn first_word(text: &str) -> &str {
    text.split(char::is_whitespace).next().unwrap_or_default()
}

/// The bytes of `text` to the end of its first `count` words, or of its first line if that has fewer.
fn length_of_words(text: &str, count: usize, is_in_word: fn(char) -> bool) -> usize {
    let is_gap = |c: char| !is_in_word(c) && c != '\n' && c != '\r';
    let rest = (0..count)
        .fold(text, |rest, _| rest.trim_start_matches(is_gap).trim_start_matches(is_in_word));
    text.len() - rest.len()
}
