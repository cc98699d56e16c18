//! Self-play by any player, such as minimax or an outside engine.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use awale_arena::{Analysis, Contender, Request};
use awale_env::random::stream;
use awale_env::{Moves, ROW, Side};
use awale_search::Decision;
use rayon::prelude::*;

use super::episode::Episode;
use super::round::{Progress, Watch};
use super::row::Row;
use super::setup::SelfPlay;
use crate::{Error, streams};

const POLL: Duration = Duration::from_millis(20);

/// The rows of these games in order, played on rayon's threads.
pub(super) fn play(
    play: &SelfPlay,
    teacher: &Contender,
    numbers: Range<u64>,
    watch: Watch,
) -> Result<Vec<Row>, Error> {
    let next = AtomicU64::new(numbers.start);
    let [games, positions] = [0, 0].map(AtomicU64::new);
    let stop = Arc::new(AtomicBool::new(false));
    let request = Request::until(&stop);
    let work = || {
        let mut players =
            [teacher.player(&play.settings.rules)?, teacher.player(&play.settings.rules)?];
        let mut rows = Vec::new();
        while let number = next.fetch_add(1, Relaxed)
            && number < numbers.end
        {
            let mut episode = Episode::new(play, number);
            for side in [Side::South, Side::North] {
                let rng = stream(play.settings.seed, &[streams::GAMES, number, side as u64]);
                players[side as usize].start_game(side, rng);
            }
            rows.extend(loop {
                let player = &mut players[episode.game.mover() as usize];
                let found = player.analyze(&episode.game, &request);
                if stop.load(Relaxed) {
                    return Err(Error::Interrupted);
                }
                let found = found?;
                positions.fetch_add(1, Relaxed);
                episode.has_values &= found.value.is_some();
                if let Some(played) = episode.advance(play, decision(&found)) {
                    break played.rows;
                }
            });
            games.fetch_add(1, Relaxed);
        }
        Ok(rows)
    };
    // After a failure the other threads start no new game.
    let part = |_| work().inspect_err(|_| next.store(numbers.end, Relaxed));
    let threads = (rayon::current_num_threads() / teacher.threads()).max(1);
    let parts = thread::scope(|scope| {
        // A thread of its own watches, since a teacher's move can take any time.
        let (_playing, ended) = mpsc::channel::<()>();
        let progress =
            || Progress { games: games.load(Relaxed), positions: positions.load(Relaxed) };
        let stop = &stop;
        scope.spawn(move || {
            while ended.recv_timeout(POLL) == Err(mpsc::RecvTimeoutError::Timeout) {
                stop.fetch_or(watch(progress()).is_break(), Relaxed);
            }
        });
        (0..threads).into_par_iter().map(part).collect::<Result<Vec<_>, _>>()
    });
    let mut rows = parts?.concat();
    rows.sort_unstable_by_key(|row| (row.game, row.ply));
    Ok(rows)
}

/// The policy is a tree's visits where those chose the move, and else that move alone.
fn decision(found: &Analysis) -> Decision {
    let mut policy = [0.0; ROW];
    found.moves.iter().for_each(|view| policy[view.pit.index()] = view.visits as f32);
    let own = policy[found.best.index()];
    let all = policy.iter().sum::<f32>();
    if own == 0.0 || found.proof.is_some() || policy.iter().any(|&visits| visits > own) {
        policy = Moves::from_iter([found.best]).mask();
    } else {
        policy = policy.map(|visits| visits / all);
    }
    let (value, forecast) = (found.value.unwrap_or(0.0), found.forecast());
    Decision { best: found.best, value, forecast, policy, proof: found.proof, simulations: 0 }
}
