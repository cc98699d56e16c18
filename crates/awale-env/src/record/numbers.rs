//! Games written as lists of pits, by number.

use super::Problem;
use crate::{Move, ROW, Side, spec};

/// How a list without brackets numbers the mover's pits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Numbering {
    /// 0 to 5, as OpenSpiel and CodinGame do.
    FromZero = 0,
    /// 1 to 6, as a person does.
    FromOne = 1,
}

pub fn is_in_list(character: char) -> bool {
    character.is_ascii_digit() || matches!(character, ' ' | '\t' | ',' | ';' | '"' | '\u{A0}')
}

/// The bytes of the list that starts `text`: a line of numbers, or a column of them.
pub fn length_of_list(text: &str) -> usize {
    let line = text.len() - text.trim_start_matches(is_in_list).len();
    let is_one_pit =
        |line: &str| words(line).count() == 1 && words(line).all(|word| word.len() <= 2);
    let (mut length, is_column) = (line, is_one_pit(&text[..line]));
    while is_column
        && let Some(next) =
            text[length..].strip_prefix("\r\n").or(text[length..].strip_prefix(['\n', '\r']))
    {
        let after = next.trim_start_matches(is_in_list);
        let is_alone = after.chars().next().is_none_or(|c| c == '\n' || c == '\r');
        if !is_alone || !is_one_pit(&next[..next.len() - after.len()]) {
            break;
        }
        length = text.len() - after.len();
    }
    length
}

fn words(list: &str) -> impl Iterator<Item = &str> {
    list.split(|c: char| !c.is_ascii_digit()).filter(|word| !word.is_empty())
}

/// A pit, with its side if the list says that too.
pub type Pit = (Move, Option<Side>);

/// The pits of `list`, with the numbering that was given or else that a 0 or a 6 shows. A list
/// without brackets that counts from 0 may run on through North's row, to 11.
pub fn pits(
    list: &str,
    in_brackets: bool,
    given: Option<Numbering>,
) -> Result<(Vec<Pit>, Numbering), Problem> {
    let excerpt = || spec::excerpt(list.trim());
    // An empty cell is a move that is missing, and all later ones would go to the wrong side.
    let mut cells =
        list.trim_end_matches(|c: char| !c.is_ascii_digit()).split_terminator([',', ';']);
    let is_whole = cells.all(|cell| cell.contains(|c: char| c.is_ascii_digit()));
    let numbers = Vec::from_iter(words(list).map(|word| word.parse().unwrap_or(usize::MAX)));
    let largest = numbers.iter().copied().max().unwrap_or(0);
    // Such a list goes from row to row, so a slip such as `1 2 7` is not taken for one.
    let alternates = numbers.array_windows().all(|&[a, b]| (a < ROW) != (b < ROW));
    let is_of_board = !in_brackets && (ROW..2 * ROW).contains(&largest) && alternates;
    let known = match given {
        _ if in_brackets => Some(Numbering::FromZero),
        Some(_) => given,
        None if numbers.contains(&0) || is_of_board && largest > ROW => Some(Numbering::FromZero),
        None => (largest >= ROW).then_some(Numbering::FromOne),
    };
    let first = known.unwrap_or(Numbering::FromZero) as u8;
    let pit = |&number: &usize| match first == 0 && is_of_board {
        true => Some((Move::new(number % ROW)?, Some([Side::South, Side::North][number / ROW]))),
        false => Some((Move::new(number.checked_sub(first.into())?)?, None)),
    };
    let pits = numbers.iter().map(pit).collect::<Option<Vec<Pit>>>().filter(|_| is_whole);
    let pits = pits.ok_or_else(|| Problem::NotPits { list: excerpt(), first })?;
    Ok((pits, known.ok_or_else(|| Problem::AmbiguousNumbers(excerpt()))?))
}
