//! Positions as text: the FEN, and a diagram for people.

use std::fmt::{self, Write};

use crate::{BOARD_LEN, Cycle, Error, MAX_SEEDS, Position, ROW, Rules, Side, Status, spec};

const EXAMPLE: &str = "4-4-4-4-4-4-4-4-4-4-4-4-0-0-S";
const OPEN_SPIEL: &str = "0 | 0 0 | 4 4 4 4 4 4 4 4 4 4 4 4";
const PLAY_STRATEGY: &str = "4S,4S,4S,4S,4S,4S/4S,4S,4S,4S,4S,4S 0 0 S 1";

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
    /// Reads a FEN, or a position as PlayStrategy or OpenSpiel writes it, and checks that its seeds
    /// are those of a game under `rules`.
    pub fn from_fen(fen: &str, rules: &Rules) -> Result<Self, Error> {
        let position = parse_fen(fen).map_err(|reason| bad_position(fen, reason))?;
        rules.check_seeds(position)?;
        Ok(position)
    }

    /// The board as lines of text, with North at the top.
    pub fn diagram(self) -> String {
        const RULE: &str = "+----+----+----+----+----+----+";
        let [mut north, south] =
            [Side::North, Side::South].map(|side| self.row(side).map(|pit| format!("|{pit:>3} ")));
        north.reverse();
        let north = format!("{}|  North {:>2}", north.concat(), self.store(Side::North));
        let south = format!("{}|  South {:>2}", south.concat(), self.store(Side::South));
        let [above, below] = ["   f    e    d    c    b    a", "   A    B    C    D    E    F"];
        [above, RULE, &north, RULE, &south, RULE, below].join("\n")
    }
}

impl Rules {
    /// Refuses a position that no game can be played from: its seeds do not add up, or it is over.
    pub fn check_start(&self, position: Position) -> Result<(), Error> {
        self.check_seeds(position)?;
        let Status::Over(end) = self.status(position, || false) else { return Ok(()) };
        Err(bad_position(&position.to_string(), format!("the game is already over ({end})")))
    }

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
    Error::BadPosition(format!("impossible position `{}`: {reason}", spec::excerpt(text)))
}

/// South's pits, North's, South's store and North's; and the mover.
type Parts = ([u8; BOARD_LEN], Side);

fn seeds(field: &str) -> Result<u8, String> {
    field.parse().map_err(|_| format!("`{}` is not 0 to {MAX_SEEDS} seeds", spec::excerpt(field)))
}

fn counts(fields: &[&str]) -> Result<[u8; BOARD_LEN], String> {
    let mut board = [0; BOARD_LEN];
    for (count, field) in board.iter_mut().zip(fields) {
        *count = seeds(field)?;
    }
    Ok(board)
}

fn mover(field: &str) -> Result<Side, String> {
    match field {
        "S" | "s" => Ok(Side::South),
        "N" | "n" => Ok(Side::North),
        other => Err(format!("the mover must be S or N, not `{}`", spec::excerpt(other))),
    }
}

fn auale(fen: &str) -> Result<Parts, String> {
    let fields: Vec<&str> = fen.splitn(BOARD_LEN + 2, '-').map(str::trim).collect();
    if fields.len() != BOARD_LEN + 1 {
        return Err(format!("expected twelve pits, two stores and the mover, as in {EXAMPLE}"));
    }
    Ok((counts(&fields)?, mover(fields[BOARD_LEN])?))
}

/// The mover as 0 or 1, the stores, and the pits.
fn open_spiel(text: &str) -> Result<Parts, String> {
    let parts = text.splitn(4, '|').map(|part| part.split_whitespace().take(BOARD_LEN).collect());
    match &parts.collect::<Vec<Vec<&str>>>()[..] {
        [mover, stores, pits] if stores.len() == 2 && pits.len() == 2 * ROW => {
            let mover = match mover[..] {
                ["0"] => Side::South,
                ["1"] => Side::North,
                _ => return Err("the mover must be 0 or 1".to_owned()),
            };
            Ok((counts(&[&pits[..], stores].concat())?, mover))
        }
        _ => Err(format!("expected the mover, two stores and twelve pits, as in {OPEN_SPIEL}")),
    }
}

/// North's row from `f` to `a`, then South's, the stores, the mover and any move number. `4S` is a
/// pit of four seeds, and `4` is four empty pits.
fn play_strategy(text: &str) -> Result<Parts, String> {
    let malformed =
        || format!("expected two rows, two stores and the mover, as in {PLAY_STRATEGY}");
    let row = |row: &str| {
        let mut pits = Vec::new();
        for cell in row.split(',').take(ROW + 1) {
            match cell.strip_suffix('S') {
                Some(count) => pits.push(seeds(count)?),
                None => pits.extend(std::iter::repeat_n(0, seeds(cell)?.into())),
            }
        }
        if pits.len() == ROW { Ok(pits) } else { Err(malformed()) }
    };
    let fields: Vec<&str> = text.split_whitespace().take(6).collect();
    let [rows, south_store, north_store, side, ref number @ ..] = fields[..] else {
        return Err(malformed());
    };
    let is_number = number.len() <= 1 && number.iter().all(|n| n.parse::<u32>().is_ok());
    let (north, south) = rows.split_once('/').filter(|_| is_number).ok_or_else(malformed)?;
    let stores = [seeds(south_store)?, seeds(north_store)?];
    let mut board = [0; BOARD_LEN];
    let pits = row(south)?.into_iter().chain(row(north)?.into_iter().rev());
    board.iter_mut().zip(pits.chain(stores)).for_each(|(place, count)| *place = count);
    // A finished game keeps on its board the seeds that its stores have already counted.
    if stores[0].checked_add(stores[1]) == Some(Rules::ABAPA.total_seeds()) {
        board[..2 * ROW].fill(0);
    }
    Ok((board, mover(side)?))
}

fn parse_fen(fen: &str) -> Result<Position, String> {
    let (mut board, mover) = match fen.chars().find(|c| "|/".contains(*c)) {
        Some('|') => open_spiel(fen),
        Some(_) => play_strategy(fen),
        None => auale(fen),
    }?;
    if mover == Side::North {
        board[..2 * ROW].rotate_left(ROW);
        board.swap(12, 13);
    }
    Position::from_board(board, mover).ok_or_else(|| {
        let seeds: u32 = board.iter().map(|&count| u32::from(count)).sum();
        format!("it has {seeds} seeds, and no game has more than {MAX_SEEDS}")
    })
}
