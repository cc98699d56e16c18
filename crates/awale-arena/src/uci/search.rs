//! The thread on which our engine thinks, so that the other can go on listening.

use std::io::{self, Write};
use std::sync::Mutex;
use std::sync::mpsc::Receiver;
use std::time::Instant;

use awale_env::random::stream;
use awale_env::{Game, Side, spec};

use super::options::Options;
use crate::analysis::Outlook;
use crate::scale::lead_of_value;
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

    pub fn remark(&self, text: impl ToString) {
        self.say(&format!("info string {}", spec::printable(&text.to_string())));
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
        let found = found.inspect_err(|error| output.remark(error)).ok();
        // A player from outside this crate may take no notice of `searchmoves`.
        let found = found.filter(|found| allowed.contains(found.best));
        let found = found.unwrap_or(Analysis::of_move(any_move));
        let reply = found.line.get(1).map(|reply| reply.letter(game.mover().opponent()));
        let ponder = reply.map(|reply| format!(" ponder {reply}")).unwrap_or_default();
        Some((info(&found), format!("{}{ponder}", found.best.letter(game.mover()))))
    }

    /// A line for the best move, and for as many others as were asked for.
    fn info(&self, found: &Analysis, game: &Game, started: Instant) -> String {
        let (depth, nodes, time) = (found.depth, found.nodes, started.elapsed());
        let (nps, ms) = ((nodes as f64 / time.as_secs_f64().max(1e-6)) as u64, time.as_millis());
        let line = |(rank, outlook): (usize, &Outlook)| {
            let rank =
                if self.options.lines > 1 { format!(" multipv {rank}") } else { String::new() };
            let (score, pv) = (self.score(outlook).unwrap_or_default(), &outlook.pv);
            format!("info depth {depth}{rank}{score} nodes {nodes} nps {nps} time {ms} pv {pv}")
        };
        let view = found.view(game, Some(self.options.lines));
        let others = view.moves.iter().skip(1).map(|each| &each.outlook);
        Vec::from_iter((1..).zip([&view.outlook].into_iter().chain(others)).map(line)).join("\n")
    }

    fn score(&self, outlook: &Outlook) -> Option<String> {
        let (rules, all_seeds) = (&self.options.rules, f32::from(self.options.rules.total_seeds()));
        let lead = outlook.lead.unwrap_or(lead_of_value(outlook.value?, rules));
        let score = match outlook.moves_to_end {
            Some(moves) => format!("mate {moves}"),
            None => format!("cp {}", (100.0 * lead.clamp(-all_seeds, all_seeds)).round() as i32),
        };
        let wdl = outlook.chances().filter(|_| self.options.shows_wdl).map(|chances| {
            let [win, _, loss] = chances.map(|chance| (1000.0 * chance).round() as u32);
            let loss = loss.min(1000 - win);
            format!(" wdl {win} {} {loss}", 1000 - win - loss)
        });
        Some(format!(" score {score}{}", wdl.unwrap_or_default()))
    }
}
