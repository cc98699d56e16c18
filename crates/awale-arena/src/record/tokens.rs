//! Cuts the text of records into tokens.

use awale_env::{Move, spec};

const QUOTES: [char; 4] = ['"', '\'', '\u{201C}', '\u{201D}'];
const DASHES: [char; 3] = ['-', '\u{2013}', '\u{2212}'];

#[derive(Clone, Debug, PartialEq)]
pub enum Token<'a> {
    Tag(&'a str, String),
    Comment(&'a str),
    /// A move number, and whether it has the dots of a second half, as `1...` does.
    Number(u64, bool),
    Move(char),
    /// The `+2` after a move.
    Capture(u64),
    Position(&'a str),
    Result(&'a str),
    /// Text that is none of these, and why.
    Bad(String),
}

/// A token and its place.
#[derive(Clone, Debug)]
pub struct Placed<'a> {
    pub token: Token<'a>,
    pub line: usize,
    /// The line ends between it and the token before.
    pub breaks: usize,
}

pub struct Tokens<'a> {
    rest: &'a str,
    line: usize,
    /// Whether the last character was white space.
    spaced: bool,
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Placed<'a>;

    fn next(&mut self) -> Option<Placed<'a>> {
        let after_last = self.line;
        loop {
            let (first, line) = (self.rest.chars().next()?, self.line);
            if let Some(token) = self.token(first) {
                return Some(Placed { token, line, breaks: line - after_last });
            }
        }
    }
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { rest: text, line: 1, spaced: true }
    }

    fn take(&mut self, bytes: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(bytes);
        // A carriage return ends a line only where no line feed does.
        let is_end =
            |&(at, end): &(usize, &str)| end == "\n" || !self.rest[at + 1..].starts_with('\n');
        self.line += taken.match_indices(['\n', '\r']).filter(is_end).count();
        self.spaced = taken.ends_with(|c: char| c.is_whitespace() || c == '\u{FEFF}');
        self.rest = rest;
        taken
    }

    fn take_while(&mut self, keep: impl Fn(char) -> bool) -> &'a str {
        self.take(self.rest.find(|c| !keep(c)).unwrap_or(self.rest.len()))
    }

    /// Takes one token, or else something to pass over.
    fn token(&mut self, first: char) -> Option<Token<'a>> {
        match first {
            '[' => return Some(self.tag()),
            '{' => return Some(self.comment()),
            '(' => return self.variation(),
            '*' => return Some(Token::Result(self.take(1))),
            '0'..='9' | '\u{BD}' => return Some(self.numeric()),
            '+' => {
                self.take(1);
                return self.take_while(|c| c.is_ascii_digit()).parse().ok().map(Token::Capture);
            }
            '$' => {
                self.take(1);
                self.take_while(|c| c.is_ascii_digit());
            }
            '#' | '%' | ';' if self.spaced => {
                self.take_while(|c| c != '\n' && c != '\r');
            }
            ',' | ';' | '.' | '!' | '?' | '\u{2026}' | '\u{FEFF}' | '\u{200B}' | '\u{1A}' => {
                self.take(first.len_utf8());
            }
            _ if first.is_whitespace() || QUOTES.contains(&first) => {
                self.take(first.len_utf8());
            }
            _ => return Some(self.letter(first)),
        }
        None
    }

    fn letter(&mut self, first: char) -> Token<'a> {
        // The `D` of `Date` is no move: a word is judged as a whole, at its start.
        let is_word =
            self.spaced && self.rest.trim_start_matches(is_pit).starts_with(char::is_alphabetic);
        if is_pit(first) && !is_word {
            self.take(1);
            return Token::Move(first);
        }
        let word = self.take_while(|c| !c.is_whitespace());
        Token::Bad(format!(
            "`{}` is not a move; pits are A to F and a to f, and a comment goes in {{braces}}",
            spec::excerpt(word).escape_debug()
        ))
    }

    fn numeric(&mut self) -> Token<'a> {
        let (start, spaced) = (self.rest, self.spaced);
        let figures =
            self.take_while(|c| c.is_ascii_digit() || DASHES.contains(&c) || "/\u{BD}".contains(c));
        let after_mark = self.rest.strip_prefix([')', ':']).unwrap_or(self.rest);
        match (figures.matches(DASHES).count(), figures.parse()) {
            (0, Ok(number)) if self.rest.starts_with(['.', '\u{2026}']) => {
                Token::Number(number, self.take_while(|c| c == '.' || c == '\u{2026}') != ".")
            }
            // Without a move after it, a bare number may be a pit's, and must not pass unnoticed.
            (0, Ok(number)) if spaced && after_mark.trim_start().starts_with(is_pit) => {
                self.take(self.rest.len() - after_mark.len());
                Token::Number(number, false)
            }
            (1, _) => Token::Result(figures),
            (3.., _) => {
                let mover = self.rest.starts_with(['S', 'N', 's', 'n']);
                Token::Position(&start[..figures.len() + self.take(usize::from(mover)).len()])
            }
            _ => Token::Bad(format!(
                "`{}` is neither a move number, as `1.` is, nor a result, as `25-23` is",
                spec::excerpt(figures)
            )),
        }
    }

    fn comment(&mut self) -> Token<'a> {
        match self.rest.find('}') {
            Some(end) => Token::Comment(&self.take(end + 1)[1..end]),
            None => self.unclosed("a comment has no closing `}`"),
        }
    }

    fn variation(&mut self) -> Option<Token<'a>> {
        let (mut depth, mut in_comment) = (0usize, false);
        for (at, character) in self.rest.char_indices() {
            match character {
                '{' | '}' => in_comment = character == '{',
                '(' if !in_comment => depth += 1,
                ')' if !in_comment => depth -= 1,
                _ => {}
            }
            if depth == 0 {
                self.take(at + 1);
                return None;
            }
        }
        Some(self.unclosed("a variation has no closing `)`"))
    }

    fn tag(&mut self) -> Token<'a> {
        let inside = self.rest[1..].trim_start();
        let value = inside.trim_start_matches(|c: char| c.is_alphanumeric() || "_-".contains(c));
        let name = &inside[..inside.len() - value.len()];
        let (value, rest) = match split_value(value.trim_start()) {
            Some(parts) if !name.is_empty() => parts,
            _ => return self.unclosed("a tag must look like [Name \"value\"]"),
        };
        self.take(self.rest.len() - rest.len());
        Token::Tag(name, value.trim().to_owned())
    }

    fn unclosed(&mut self, problem: &str) -> Token<'a> {
        self.rest = "";
        Token::Bad(problem.to_owned())
    }
}

fn is_pit(letter: char) -> bool {
    Move::from_letter(letter).is_some()
}

/// A tag's value, and the text after the tag's `]`.
fn split_value(text: &str) -> Option<(String, &str)> {
    let Some(quoted) = text.strip_prefix('"') else {
        let (value, rest) = text.split_at(text.find([']', '\n', '\r'])?);
        return Some((value.trim().trim_matches(QUOTES).to_owned(), rest.strip_prefix(']')?));
    };
    let after_tag = |at: usize| quoted[at + 1..].trim_start().strip_prefix(']');
    let (mut value, mut escaped, mut last_resort) = (String::new(), false, None);
    for (at, character) in quoted.char_indices().take_while(|&(_, c)| c != '\n' && c != '\r') {
        if character == '"'
            && let Some(rest) = after_tag(at)
        {
            if !escaped {
                return Some((value, rest));
            }
            // A writer that escapes nothing ends a Windows path like this.
            last_resort = Some((value.len(), rest));
        }
        if escaped && matches!(character, '"' | '\\') {
            value.pop();
        }
        value.push(character);
        escaped = character == '\\' && !escaped;
    }
    last_resort.map(|(length, rest)| (format!("{}\\", &value[..length - 1]), rest))
}
