//! Monte Carlo tree search with proven wins, draws and losses.

mod arena;
mod bursts;
mod choice;
mod forecasts;
mod gumbel;
mod lockstep;
mod margin;
mod node;
mod paths;
mod plan;
mod puct;
mod referee;
mod report;
mod rounds;
mod threads;
mod tree;
mod twins;

pub use self::choice::Decision;
pub use self::lockstep::{Seat, search_many};
pub use self::report::MoveStats;
pub use self::tree::Mcts;

#[cfg(test)]
mod tests {
    use awale_env::random::stream;
    use awale_env::{Game, Position, Rules};

    use super::*;
    use crate::{Evaluation, Gumbel};

    #[test]
    fn the_arena_sheds_the_branches_that_a_game_leaves_behind() {
        let (mut game, rng) = (Game::new(Rules::AWALE), &mut stream(0, &[]));
        let (mut mcts, mut made) = (Mcts::new(Gumbel::default()), 0);
        while let Some(decision) =
            mcts.search(&game, &mut |_: Position| Evaluation::default(), 100, rng)
        {
            made += decision.simulations;
            assert!(mcts.nodes.slots.len() < 1000, "after {made} simulations");
            game.play(decision.best).unwrap();
        }
        assert!(made > 3000, "the game is too short to tell: {made} simulations");
    }
}
