use crate::Rules;

/// Where a text of records cannot be read, and why.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("game {game}, line {line}: {problem}")]
pub struct Error {
    /// The game, from 1.
    pub game: usize,
    /// The line of the text, from 1.
    pub line: usize,
    /// What is wrong there.
    pub problem: Problem,
}

/// What is wrong with a record.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Problem {
    /// A position or a move that the rules do not allow.
    #[error(transparent)]
    Illegal(#[from] crate::Error),
    /// The same, under rules that were taken because nothing named any.
    #[error("{cause}. Its rules were taken to be `{rules}`")]
    IllegalUnderAssumedRules {
        /// What they do not allow.
        cause: crate::Error,
        /// The rules taken.
        rules: Rules,
    },
    /// A `Variant` tag that names no rules of ours.
    #[error("in its Variant, {0}")]
    UnknownVariant(crate::Error),
    /// A list of numbers with neither a 0 nor a 6. See [`super::Reader::with_numbering`].
    #[error("the pits of `{0}` could be counted from 0 or from 1")]
    AmbiguousNumbers(String),
    /// A list of numbers that are neither all the mover's pits nor all the board's.
    #[error("`{list}` is not a list of pits from {first} to {}", first + 5)]
    NotPits {
        /// The start of the list.
        list: String,
        /// The number of the first pit.
        first: u8,
    },
    /// A word that is no part of any notation.
    #[error("`{}` is not a move; pits are A to F and a to f, and a comment goes in {{braces}}", .0.escape_debug())]
    NotAMove(String),
    /// Figures that are no part of any notation.
    #[error("`{0}` is neither a move number, as `1.` is, nor a result, as `25-23` is")]
    StrayFigures(String),
    /// A move number that another follows.
    #[error("the move number `{0}.` has no move")]
    NumberWithoutMove(u64),
    /// Brackets that hold neither a tag nor a list of numbers.
    #[error("a tag must look like [Name \"value\"], and a list of pits like [5, 5, 1, 4]")]
    BadTag,
    /// A comment or a variation that lacks this closing mark.
    #[error("a comment or a variation has no closing `{0}`")]
    Unclosed(char),
    /// More tags than any game needs.
    #[error("it has more than {} tags", super::MAX_TAGS)]
    TooManyTags,
    /// The text ends inside this game, as after a kill.
    #[error("the text is cut off before this game ends")]
    CutOff,
    /// Bytes that no text holds.
    #[error("it is not text; records are OGN or lists of moves, in UTF-8")]
    NotText,
}
