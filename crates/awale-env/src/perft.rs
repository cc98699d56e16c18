use crate::Game;

/// The deepest count worth asking for: only forced lines can be followed this far.
pub const MAX_PERFT_DEPTH: u32 = 64;

/// Counts the move paths of `depth` plies from the game's position. A game that ends sooner adds
/// none.
pub fn perft(game: &Game, depth: u32) -> u64 {
    count(&mut game.clone(), depth)
}

fn count(game: &mut Game, depth: u32) -> u64 {
    match depth {
        0 => 1,
        1 => game.legal_moves().len() as u64,
        _ => {
            let mut paths = 0;
            for pit in game.legal_moves().iter() {
                game.play(pit).expect("a legal move");
                paths += count(game, depth - 1);
                game.undo();
            }
            paths
        }
    }
}
