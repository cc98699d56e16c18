//! Where the games of self-play start.

use awale_env::random::Stream;
use awale_env::{BOARD_LEN, Game, Position, ROW, Rules, Side};
use rand::RngExt;

use crate::config::Settings;

/// A game that is not over.
pub(crate) fn draw(settings: &Settings, rng: &mut Stream) -> Game {
    let rules = settings.rules;
    if rng.random_bool(settings.endgame_starts) {
        let mut endgames = std::iter::repeat_with(|| endgame(rules, rng));
        endgames.find(|game| game.end().is_none()).expect("an endless supply")
    } else {
        opening(rules, rng.random_range(0..=settings.opening_plies), rng)
    }
}

/// A game after random plies, which never finish it.
fn opening(rules: Rules, plies: u64, rng: &mut Stream) -> Game {
    let mut game = Game::new(rules);
    for _ in 0..plies {
        game.play(game.legal_moves().choose(rng).expect("a move")).expect("a legal move");
        if game.end().is_some() {
            game.undo();
        }
    }
    game
}

/// Up to half of the seeds strewn over the pits, and the others stored so that the score is close.
fn endgame(rules: Rules, rng: &mut Stream) -> Game {
    let half = rules.total_seeds() / 2;
    let in_play = rng.random_range(2..=half);
    let mut board = [0; BOARD_LEN];
    // Each seed makes its pit likelier, and so every board is as likely as another.
    let mut pits: Vec<usize> = (0..2 * ROW).collect();
    for _ in 0..in_play {
        let pit = pits[rng.random_range(0..pits.len() as u32) as usize];
        pits.push(pit);
        board[pit] += 1;
    }
    let needed = rng.random_range(in_play / 4..=in_play - in_play / 4);
    (board[2 * ROW], board[2 * ROW + 1]) = (half - needed, half - (in_play - needed));
    let position = Position::from_board(board, Side::South).expect("the rules' seeds");
    Game::from_position(rules, position).expect("the rules' seeds")
}

#[cfg(test)]
mod tests {
    use awale_env::random::stream;

    use super::*;

    #[test]
    fn the_share_of_endgames_is_as_asked_and_every_start_can_be_played() {
        let settings = Settings { endgame_starts: 0.3, opening_plies: 100, ..Settings::default() };
        for rules in ["awale", "awari:seeds_per_pit=1", "abapa:seeds_per_pit=8"] {
            let (rules, rng): (Rules, _) = (rules.parse().unwrap(), &mut stream(0, &[]));
            let settings = Settings { rules, ..settings.clone() };
            let games: Vec<Game> = (0..2000).map(|_| draw(&settings, rng)).collect();
            assert!(games.iter().all(|game| game.end().is_none()));

            let endgames = games.iter().map(Game::start).filter(|&start| start != rules.start());
            let half = rules.total_seeds() / 2;
            for start in endgames.clone() {
                assert!(start.seeds_in_play() <= half && start.stores().iter().all(|&n| n <= half));
            }
            assert!((520..680).contains(&endgames.count()));
        }
    }
}
