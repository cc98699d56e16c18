//! Positions as text: the FEN, and a diagram for people.

use std::fmt::{self, Write};

use crate::{BOARD_LEN, Cycle, Error, MAX_SEEDS, Position, ROW, Rules, Side, spec};

const EXAMPLE: &str = "4-4-4-4-4-4-4-4-4-4-4-4-0-0-S";

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let pits = self.row(Side::South).into_iter().chain(self.row(Side::North));
        for count in pits.chain([self.store(Side::South), self.store(Side::North)]) {
            write!(f, "{count}-")?;
        }
        f.write_char(if self.mover() == Side::South { 'S' } else { 'N' })
    }
}

impl Position {
    /// Reads a FEN, and checks that its seeds are those of a game under `rules`.
    pub fn from_fen(fen: &str, rules: &Rules) -> Result<Self, Error> {
        let position = parse_fen(fen).map_err(|reason| bad_position(fen, reason))?;
        rules.check_seeds(position)?;
        Ok(position)
    }

    /// The board as lines of text, with North at the top.
    pub fn diagram(self) -> String {
        let cells = |cells: &mut dyn Iterator<Item = String>, between: &str| -> String {
            cells.map(|cell| format!("{between}{cell:>3} ")).collect()
        };
        let letters = |letters: &str| cells(&mut letters.chars().map(String::from), " ");
        let row = |side: Side, name: &str| {
            let mut pits = self.row(side);
            if side == Side::North {
                pits.reverse();
            }
            let pits = cells(&mut pits.iter().map(u8::to_string), "|");
            format!("{pits}|  {name} {:>2}", self.store(side))
        };
        let rule = format!("{}+", "+----".repeat(ROW));
        let (north, south) = (row(Side::North, "North"), row(Side::South, "South"));
        let lines = [&letters("fedcba"), &rule, &north, &rule, &south, &rule, &letters("ABCDEF")];
        lines.map(|line| line.trim_end()).join("\n")
    }
}

impl Rules {
    /// Refuses a position whose seeds do not add up.
    pub(crate) fn check_seeds(&self, position: Position) -> Result<(), Error> {
        let seeds: u8 = position.board().iter().sum();
        let lost_to_split = self.cycle() == Cycle::Split && position.seeds_in_play() == 0;
        if seeds == self.total_seeds() || lost_to_split && seeds + 1 == self.total_seeds() {
            return Ok(());
        }
        let total = self.total_seeds();
        let mut reason = format!("it has {seeds} seeds, and a game of `{self}` has {total}");
        if seeds > 0 && seeds.is_multiple_of(12) {
            reason += &format!("; add seeds_per_pit={} to the rules", seeds / 12);
        }
        Err(bad_position(&position.to_string(), reason))
    }
}

fn bad_position(text: &str, reason: String) -> Error {
    Error::BadPosition { text: spec::excerpt(text), reason }
}

fn parse_fen(fen: &str) -> Result<Position, String> {
    let fields: Vec<&str> = fen.splitn(BOARD_LEN + 2, '-').map(str::trim).collect();
    if fields.len() != BOARD_LEN + 1 {
        return Err(format!("expected twelve pits, two stores and the mover, as in {EXAMPLE}"));
    }
    let mut board = [0; BOARD_LEN];
    for (count, field) in board.iter_mut().zip(&fields) {
        let refusal = || format!("`{}` is not 0 to {MAX_SEEDS} seeds", spec::excerpt(field));
        *count = field.parse().map_err(|_| refusal())?;
    }
    let mover = match fields[BOARD_LEN] {
        "S" | "s" => Side::South,
        "N" | "n" => Side::North,
        other => return Err(format!("the mover must be S or N, not `{}`", spec::excerpt(other))),
    };
    if mover == Side::North {
        board[..2 * ROW].rotate_left(ROW);
        board.swap(12, 13);
    }
    Position::from_board(board, mover).ok_or_else(|| {
        let seeds: u32 = board.iter().map(|&count| u32::from(count)).sum();
        format!("it has {seeds} seeds, and no game has more than {MAX_SEEDS}")
    })
}
