//! A position as a picture.

pub mod pixels;
pub mod svg;

use awale_env::{Game, Move, ROW, Side, Winner};

type Colour = [u8; 3];

const WOOD: Colour = [0x7a, 0x4a, 0x24];
const HOLLOW: Colour = [0x43, 0x26, 0x0f];
const GOLD: Colour = [0xf2, 0xc1, 0x4e];
const SEED: Colour = [0xdf, 0xe8, 0xc8];
const INK: Colour = [0xff, 0xf6, 0xe5];

const WIDTH: usize = 460;
const HEIGHT: usize = 196;
const PITCH: usize = 56;
/// Seeds placed this far round from each other pack like a sunflower's.
const GOLDEN_ANGLE: f32 = 2.399_963;

enum Shape {
    Disc {
        centre: [f32; 2],
        radius: f32,
        colour: Colour,
    },
    Seeds {
        centres: Vec<[f32; 2]>,
        radius: f32,
    },
    /// `at` is the middle of its baseline.
    Label {
        at: [usize; 2],
        words: String,
    },
}

/// Whose turn it is, or how the game ended.
pub fn caption(game: &Game) -> String {
    match (game.end(), game.winner()) {
        (Some(end), Some(Winner::South)) => format!("South wins ({end})"),
        (Some(end), Some(Winner::North)) => format!("North wins ({end})"),
        (Some(end), _) => format!("A draw ({end})"),
        (None, _) => format!("{} to move", game.mover().title()),
    }
}

/// The board with North at the top. The legal pits have a gold rim.
fn shapes(game: &Game) -> Vec<Shape> {
    let (position, mut shapes) = (game.position(), Vec::new());
    let label = |x, y, words: String| Shape::Label { at: [x, y], words };
    for (side, y, label_y) in [(Side::North, 58, 22), (Side::South, 114, 160)] {
        // Each side sows to its own right, where its store is.
        let x =
            |place: usize| 34 + PITCH * if side == Side::South { place + 1 } else { ROW - place };
        for pit in (0..ROW).filter_map(Move::new) {
            let seeds = position.row(side)[pit.index()];
            let legal = side == game.mover() && game.legal_moves().contains(pit);
            shapes.extend(hollow(x(pit.index()), y, seeds, legal));
            shapes.push(label(x(pit.index()), label_y, format!("{}: {seeds}", pit.letter(side))));
        }
        shapes.extend(hollow(x(ROW), 86, position.store(side), false));
        shapes.push(label(x(ROW), 52, side.title().to_owned()));
        shapes.push(label(x(ROW), 130, position.store(side).to_string()));
    }
    shapes.push(label(WIDTH / 2, 184, caption(game)));
    shapes
}

fn hollow(x: usize, y: usize, seeds: u8, legal: bool) -> impl Iterator<Item = Shape> {
    let (x, y) = (x as f32, y as f32);
    let disc = |radius, colour| Shape::Disc { centre: [x, y], radius, colour };
    let rim = legal.then(|| disc(27.0, GOLD));
    let spacing = (19.0 / f32::from(seeds).sqrt()).min(5.5);
    let seed = |index: u8| {
        let (sin, cos) = (f32::from(index) * GOLDEN_ANGLE).sin_cos();
        let distance = spacing * (f32::from(index) + 0.5).sqrt();
        [x + distance * cos, y + distance * sin]
    };
    let seeds = Shape::Seeds { centres: (0..seeds).map(seed).collect(), radius: 0.7 * spacing };
    rim.into_iter().chain([disc(25.0, HOLLOW), seeds])
}
