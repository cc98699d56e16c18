//! The board, moves and hints as a person sees them.

use awale_arena::Analysis;
use awale_env::{Game, Move, Moves, Outcome, ROW, Side};
use clap::builder::styling::{AnsiColor, Style};

const BAR_WIDTH: usize = 20;

/// The board from the seat of `you`, whose legal pits are in brackets. It holds ANSI styles.
pub fn board(game: &Game, you: Side) -> String {
    let (position, opponent) = (game.position(), you.opponent());
    let legal = if game.mover() == you { game.legal_moves() } else { Moves::NONE };
    let cells = |side: Side, cell: &dyn Fn(Move) -> String| {
        let mut cells: Vec<String> = Moves::ALL.iter().map(cell).collect();
        if side == opponent {
            cells.reverse();
        }
        cells
    };
    let letters = |side: Side| {
        let label = |pit: Move| match pit.letter(side) {
            letter if side == you && legal.contains(pit) => {
                format!(" {} ", paint(AnsiColor::Green.on_default().bold(), &format!("[{letter}]")))
            }
            letter => format!("  {letter}  "),
        };
        format!("   {}", cells(side, &label).join(" ").trim_end())
    };
    let seeds = |side: Side, owner: &str| {
        let count = |pit: Move| match position.row(side)[pit.index()] {
            0 => paint(Style::new().dimmed(), "  ·  "),
            count => paint(Style::new().bold(), &format!(" {count:>2}  ")),
        };
        let (pits, store) = (cells(side, &count).join("│"), position.store(side));
        format!("  │{pits}│  {} {store:>2}{owner}", side.title())
    };
    let edge = |left, joint, right| format!("  {left}{}{right}", ["─────"; ROW].join(joint));
    [
        letters(opponent),
        edge("╭", "┬", "╮"),
        seeds(opponent, ""),
        edge("├", "┼", "┤"),
        seeds(you, "  (you)"),
        edge("╰", "┴", "╯"),
        letters(you),
    ]
    .join("\n")
}

/// A sentence on the move just played.
pub fn last_move(game: &Game) -> Option<String> {
    let (pit, &[before, after]) = (game.moves().last()?, game.positions().last_chunk()?);
    let mover = before.mover();
    let capture = match after.store(mover) - before.store(mover) {
        0 => String::new(),
        seeds => format!(" and captures {seeds} seeds"),
    };
    Some(format!("{} plays {}{capture}.", mover.title(), pit.letter(mover)))
}

/// Each move's expected score, in which a draw counts half.
pub fn chances(analysis: &Analysis, mover: Side) -> String {
    let lines = analysis.moves.iter().map(|found| {
        let chance = (found.value + 1.0) / 2.0;
        let bar = "█".repeat((chance * BAR_WIDTH as f32).round() as usize);
        let proof = found.proof.map(|proof| match proof {
            Outcome::Win => "  wins",
            Outcome::Draw => "  draws",
            Outcome::Loss => "  loses",
        });
        let best = if found.pit == analysis.best { "  <- suggested" } else { "" };
        let (letter, percent) = (found.pit.letter(mover), 100.0 * chance);
        format!("  {letter} {percent:>4.0}%  {bar:░<BAR_WIDTH$}{}{best}", proof.unwrap_or_default())
    });
    lines.collect::<Vec<_>>().join("\n")
}

fn paint(style: Style, text: &str) -> String {
    format!("{style}{text}{style:#}")
}
