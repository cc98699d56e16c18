//! A position as a picture, for notebooks.

use awale_env::{Game, Move, ROW, Side, Winner};

const PITCH: usize = 56;
/// Seeds placed this far round from each other pack like a sunflower's.
const GOLDEN_ANGLE: f32 = 2.399_963;

/// Whose turn it is, or how the game ended.
pub fn caption(game: &Game) -> String {
    let title = |side| if side == Side::South { "South" } else { "North" };
    match (game.end(), game.winner()) {
        (Some(end), Some(Winner::South)) => format!("South wins ({end})"),
        (Some(end), Some(Winner::North)) => format!("North wins ({end})"),
        (Some(end), _) => format!("A draw ({end})"),
        (None, _) => format!("{} to move", title(game.mover())),
    }
}

/// The board with North at the top. The legal pits have a gold rim.
pub fn svg(game: &Game) -> String {
    let position = game.position();
    let mut shapes = String::new();
    for (side, y, label_y) in [(Side::North, 58, 22), (Side::South, 114, 160)] {
        // Each side sows to its own right, where its store is.
        let x =
            |place: usize| 34 + PITCH * if side == Side::South { place + 1 } else { ROW - place };
        for pit in (0..ROW).filter_map(Move::new) {
            let seeds = position.row(side)[pit.index()];
            let legal = side == game.mover() && game.legal_moves().contains(pit);
            shapes += &hollow(x(pit.index()), y, seeds, legal);
            shapes += &text(x(pit.index()), label_y, &format!("{}: {seeds}", pit.letter(side)));
        }
        shapes += &hollow(x(ROW), 86, position.store(side), false);
        shapes += &text(x(ROW), 52, if side == Side::South { "South" } else { "North" });
        shapes += &text(x(ROW), 130, &position.store(side).to_string());
    }
    let caption = text(230, 184, &caption(game));
    format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='460' height='196' viewBox='0 0 460 196' \
         role='img' font-family='sans-serif' font-size='13' text-anchor='middle' fill='#fff6e5'>\
         <title>{position}</title><rect width='460' height='196' rx='24' fill='#7a4a24'/>\
         {shapes}{caption}</svg>"
    )
}

fn hollow(x: usize, y: usize, seeds: u8, legal: bool) -> String {
    let rim = if legal { " stroke='#f2c14e' stroke-width='2'" } else { "" };
    let spacing = (19.0 / f32::from(seeds).sqrt()).min(5.5);
    let seed = |index: u8| {
        let (sin, cos) = (f32::from(index) * GOLDEN_ANGLE).sin_cos();
        let distance = spacing * (f32::from(index) + 0.5).sqrt();
        format!("M{:.1} {:.1}h0", x as f32 + distance * cos, y as f32 + distance * sin)
    };
    let (dots, width): (String, f32) = ((0..seeds).map(seed).collect(), 1.4 * spacing);
    format!(
        "<circle cx='{x}' cy='{y}' r='25' fill='#43260f'{rim}/>\
         <path d='{dots}' stroke='#dfe8c8' stroke-width='{width:.1}' stroke-linecap='round'/>"
    )
}

fn text(x: usize, y: usize, words: &str) -> String {
    format!("<text x='{x}' y='{y}'>{words}</text>")
}
