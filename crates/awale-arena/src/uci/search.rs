//! The thread on which our engine thinks, so that the other can go on listening.

use std::io::{self, Write};
use std::sync::Mutex;
use std::sync::mpsc::Receiver;
use std::time::Instant;

use awale_env::random::stream;
use awale_env::{Game, Move, Outcome, Side, spec};
use awale_search::Forecast;

use super::options::Options;
use crate::analysis::scale::lead_of_value;
use crate::{Analysis, Player, Request, think_aloud};

/// The GUI's end of the pipe, which both threads write to.
pub struct Output<W>(pub Mutex<W>);

impl<W: Write> Output<W> {
    /// Writes a line. A GUI that has gone closes our input too, and that is what ends us.
    pub fn say(&self, line: &str) {
        let _ = self.try_say(line);
    }

    pub fn try_say(&self, line: &str) -> io::Result<()> {
        let mut output = self.0.lock().expect("no writer panicked");
        output.write_all(format!("{line}\n").as_bytes()).and_then(|()| output.flush())
    }

    pub fn remark(&self, text: &str) {
        self.say(&format!("info string {}", spec::printable(text)));
    }
}

pub enum Job {
    /// Forget the last game, and carry on with this player if there is one.
    NewGame(Option<Box<dyn Player>>),
    /// With a receiver, the search is endless, and never answers before that says whether to.
    Search(Box<Search>, Option<Receiver<bool>>),
}

#[derive(Clone)]
pub struct Search {
    /// None after a position that was refused.
    pub game: Option<Game>,
    pub request: Request,
    pub options: Options,
}

/// Does the jobs in order, until there will be no more.
pub fn work(
    mut player: Box<dyn Player>,
    seed: u64,
    jobs: Receiver<Job>,
    output: &Output<impl Write + Send>,
) {
    let mut games = 0;
    player.start_game(Side::South, stream(seed, &[games]));
    for job in jobs {
        match job {
            Job::NewGame(successor) => {
                games += 1;
                player = successor.unwrap_or(player);
                player.start_game(Side::South, stream(seed, &[games]));
            }
            Job::Search(search, is_wanted) => {
                let answer = search.run(player.as_mut(), output);
                if let Some((info, _)) = answer.as_ref().filter(|_| is_wanted.is_some()) {
                    output.say(info);
                }
                if is_wanted.is_none_or(|is_wanted| is_wanted.recv().unwrap_or(true)) {
                    let answer = answer.map(|(info, best)| format!("{info}\nbestmove {best}"));
                    output.say(answer.as_deref().unwrap_or("bestmove 0000"));
                }
            }
        }
    }
}

impl Search {
    /// Reports as it goes. If there is a move, it gives the last report and the words after `bestmove`.
    fn run(
        &self,
        player: &mut dyn Player,
        output: &Output<impl Write + Send>,
    ) -> Option<(String, String)> {
        let (game, started) = (self.game.as_ref()?, Instant::now());
        let allowed = self.request.moves_in(game);
        let any_move = allowed.iter().next()?;
        let info = |found: &Analysis| self.info(found, game, started);
        let found = think_aloud(player, game, &self.request, |found| output.say(&info(&found)));
        let found = found.inspect_err(|error| output.remark(&error.to_string())).ok();
        // A player from outside this crate may take no notice of `searchmoves`.
        let found = found
            .filter(|found| allowed.contains(found.best))
            .unwrap_or(Analysis::of_move(any_move));
        let ponder = found
            .line
            .get(1)
            .map(|reply| format!(" ponder {}", reply.letter(game.mover().opponent())));
        Some((
            info(&found),
            format!("{}{}", found.best.letter(game.mover()), ponder.unwrap_or_default()),
        ))
    }

    /// A line for the best move, and for as many others as were asked for.
    fn info(&self, found: &Analysis, game: &Game, started: Instant) -> String {
        let (depth, nodes, time) = (found.depth, found.nodes, started.elapsed());
        let (nps, ms) = ((nodes as f64 / time.as_secs_f64().max(1e-6)) as u64, time.as_millis());
        let line = |rank: usize, score: Option<String>, line: &[Move]| {
            let rank =
                if self.options.lines > 1 { format!(" multipv {rank}") } else { String::new() };
            let (score, pv) = (score.unwrap_or_default(), game.mover().letters(line));
            format!("info depth {depth}{rank}{score} nodes {nodes} nps {nps} time {ms} pv {pv}")
        };
        let plies = found.plies_to_end.map_or(found.line.len(), |plies| plies as usize);
        let score = found
            .value
            .map(|value| self.score(value, found.lead, found.forecast(), found.proof, plies));
        let others = (2..).zip(found.best_moves(self.options.lines).into_iter().skip(1)).map(
            |(rank, view)| {
                line(
                    rank,
                    Some(self.score(view.value, None, view.forecast, view.proof, view.line.len())),
                    &view.line,
                )
            },
        );
        Vec::from_iter([line(1, score, &found.line)].into_iter().chain(others)).join("\n")
    }

    fn score(
        &self,
        value: f32,
        lead: Option<f32>,
        forecast: Option<Forecast>,
        proof: Option<Outcome>,
        plies: usize,
    ) -> String {
        let (rules, moves) = (&self.options.rules, plies.div_ceil(2));
        let lead = forecast
            .map(|forecast| forecast.lead)
            .or(lead)
            .unwrap_or_else(|| lead_of_value(value, rules));
        let all_seeds = f32::from(rules.total_seeds());
        let score = match proof {
            Some(Outcome::Win) => format!("mate {moves}"),
            Some(Outcome::Loss) => format!("mate -{moves}"),
            _ => format!("cp {}", (100.0 * lead.clamp(-all_seeds, all_seeds)).round() as i32),
        };
        let wdl = forecast.filter(|_| self.options.shows_wdl).map(|forecast| {
            let [win, _, loss] = forecast.wdl(value).map(|chance| (1000.0 * chance).round() as u32);
            let loss = loss.min(1000 - win);
            format!(" wdl {win} {} {loss}", 1000 - win - loss)
        });
        format!(" score {score}{}", wdl.unwrap_or_default())
    }
}
