//! A run's rating: its bare network against its earlier selves, on a scale anchored at a baseline.
//!
//! A few selves are *milestones*. Later models play the newest of them, and all the milestones'
//! matches are fitted together, so a rating's interval holds the error of every link to the anchor.
//! Milestones are chosen by their age alone: choosing those that did well would add up their luck.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use awale_arena::{Contender, Match, Pentanomial, Rating, Ratings, SearchOptions};
use awale_env::random::stream;
use awale_net::Model;
use awale_run::RATING_ANCHOR;
use itertools::chain;
use rand::Rng;
use serde::{Deserialize, Serialize};

use crate::config::Settings;
use crate::progress::Progress;
use crate::{Error, streams};

pub(crate) const COLUMNS: [&str; 3] = ["elo", "elo_low", "elo_high"];

/// The newest milestones, whose models are kept to be played.
const KEPT_MILESTONES: usize = 3;
/// A player this many Elo below the newest milestone loses too surely to tell much.
const OUTCLASSED: f64 = 300.0;
/// An evaluated model is a milestone once the games of self-play have grown by this factor.
const EVALUATED_GROWTH: f64 = 1.25;
/// Any model is at this factor, from so many games on. A late first evaluation would otherwise find
/// the anchor out of reach.
const UNEVALUATED_GROWTH: f64 = 2.0;
const FIRST_MILESTONE_GAMES: u64 = 1000;
/// Games of self-play that pay for one of rating, if they have so many simulations a move or more.
const GAMES_PER_RATING_GAME: u64 = 5;
const FULL_SIMULATIONS: u64 = 16;
const MOST_GAMES: u64 = 2400;
/// Fewer in a match say too little of their own variance.
const FEWEST_GAMES_EACH: u64 = 20;

/// The player's number of a model that a run started from: it is the first milestone.
const START: usize = 1;

/// An earlier self, whose file is in `resume/`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Saved {
    pub iteration: u64,
    pub checksum: u32,
}

/// A player's number, and the pairs of games against it. The anchor is 0, and the milestones follow.
type Meeting = (usize, [u64; 5]);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Milestone {
    model: Saved,
    /// The games of self-play behind it.
    games: u64,
    meetings: Vec<Meeting>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Best {
    pub model: Saved,
    /// The checksum of the one before.
    pub replaces: Option<u32>,
    /// In hundredths, as the metrics have it.
    centi_elo: i64,
}

/// All that the next rating needs of the earlier ones. It grows as the logarithm of the run's length.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct History {
    milestones: Vec<Milestone>,
    /// The games of self-play at the last rating.
    games: u64,
    /// The evaluated model with the highest rating.
    pub best: Option<Best>,
}

impl History {
    /// The selves whose files the run needs.
    pub fn kept(&self) -> impl Iterator<Item = Saved> {
        let newest = self.milestones.iter().rev().take(KEPT_MILESTONES);
        newest.map(|milestone| milestone.model).chain(self.best.map(|best| best.model))
    }

    pub fn keeps(&self, iteration: u64) -> bool {
        self.kept().any(|saved| saved.iteration == iteration)
    }

    /// Rates a model if it is evaluated or is a milestone, and gives the [`COLUMNS`] of an evaluated one.
    pub fn rate(
        &mut self,
        progress: &Progress,
        model: &Model,
        is_evaluated: bool,
        settings: &Settings,
        load: impl Fn(Saved) -> Result<Model, Error>,
        stop: &Arc<AtomicBool>,
    ) -> Result<Option<[f64; 3]>, Error> {
        let is_milestone = self.is_milestone(progress.effort(), is_evaluated);
        if settings.evaluate_every == 0 || !(is_evaluated || is_milestone) {
            return Ok(None);
        }
        let bare = |model| Contender::of_model("self", model, &SearchOptions::simulations(0));
        let agent = bare(model.clone())?;
        let rivals = self.rivals();
        let games = self.budget(settings, progress.effort(), is_milestone);
        let each = games.div_ceil(rivals.len() as u64).max(FEWEST_GAMES_EACH);
        let mut terms = Match { stop: Arc::clone(stop), ..Match::new(settings.rules, each) };
        let mut meetings = Vec::new();
        for rival in rivals {
            let opponent = match rival.checked_sub(1) {
                Some(milestone) => bare(load(self.milestones[milestone].model)?)?,
                None => Contender::load(RATING_ANCHOR)?,
            };
            // Each match has its own openings, so that their errors are independent.
            let path = [streams::RATING, progress.iteration, rival as u64];
            terms.seed = stream(settings.seed, &path).next_u64();
            let result = terms.play(&agent, &opponent, |_| ControlFlow::Continue(()))?;
            if terms.is_stopped() {
                return Err(Error::Interrupted);
            }
            meetings.push((rival, result.pentanomial.counts));
        }

        let checksum = crc32fast::hash(&model.to_bytes());
        let Rating { elo, interval: [low, high], .. } =
            self.enter(progress, checksum, meetings, is_evaluated);
        Ok(is_evaluated.then(|| [elo, low, high].map(|value| hundredths(value) as f64 / 100.0)))
    }

    fn games_at_milestone(&self) -> u64 {
        self.milestones.last().map_or(0, |newest| newest.games)
    }

    fn is_milestone(&self, games: u64, is_evaluated: bool) -> bool {
        let has_grown = |factor| games as f64 >= factor * self.games_at_milestone() as f64;
        is_evaluated && has_grown(EVALUATED_GROWTH)
            || games >= FIRST_MILESTONE_GAMES && has_grown(UNEVALUATED_GROWTH)
    }

    /// The games of a rating. Those of a milestone bear on every later rating, so frequent
    /// evaluations take none away from it.
    fn budget(&self, settings: &Settings, games: u64, is_milestone: bool) -> u64 {
        let since =
            games.saturating_sub(if is_milestone { self.games_at_milestone() } else { self.games });
        let earned = since * settings.simulations.min(FULL_SIMULATIONS)
            / (GAMES_PER_RATING_GAME * FULL_SIMULATIONS);
        earned.min(MOST_GAMES).max(settings.evaluation_games)
    }

    /// The players for the next model to meet, oldest first.
    fn rivals(&self) -> Vec<usize> {
        let ratings = self.fit(None);
        let newest = self.milestones.len();
        let kept = newest.saturating_sub(KEPT_MILESTONES) + 1..=newest;
        let is_a_match = |&player: &usize| ratings[player].elo > ratings[newest].elo - OUTCLASSED;
        // Only a match with it can show that the model which the run started from was bettered.
        let start = Some(START).filter(|_| self.start_is_best() && !kept.contains(&START));
        [0].into_iter().filter(is_a_match).chain(start).chain(kept.filter(is_a_match)).collect()
    }

    fn start_is_best(&self) -> bool {
        self.best.is_some_and(|best| best.model.iteration == 0)
    }

    /// Takes in the matches of a model, and gives its rating.
    fn enter(
        &mut self,
        progress: &Progress,
        checksum: u32,
        mut meetings: Vec<Meeting>,
        is_evaluated: bool,
    ) -> Rating {
        bound_a_sweep(&mut meetings);
        let mut ratings = self.fit(Some(&meetings));
        let rating = ratings.pop().expect("the newcomer's");
        let to_beat = match self.start_is_best() {
            true => Some(hundredths(ratings[START].elo)),
            false => self.best.map(|best| best.centi_elo),
        };
        let model = Saved { iteration: progress.iteration, checksum };
        let games = progress.effort();
        if self.is_milestone(games, is_evaluated) {
            self.milestones.push(Milestone { model, games, meetings });
        }
        let centi_elo = hundredths(rating.elo);
        if is_evaluated && to_beat.is_none_or(|best| centi_elo > best) {
            let replaces = self.best.map(|best| best.model.checksum);
            self.best = Some(Best { model, replaces, centi_elo });
        }
        self.games = games;
        rating
    }

    /// The ratings of the anchor, of the milestones, and last of any newcomer.
    fn fit(&self, newcomer: Option<&[Meeting]>) -> Vec<Rating> {
        let earlier = self.milestones.iter().map(|milestone| &milestone.meetings[..]);
        let players: Vec<&[Meeting]> = chain!([&[][..]], earlier, newcomer).collect();
        let met = |a: usize, b| Some(Pentanomial::new(players[a].iter().find(|it| it.0 == b)?.1));
        let ratings = Ratings::fit(players.len(), 0, |a, b| {
            met(a, b).or(met(b, a).map(Pentanomial::reversed)).unwrap_or_default()
        });
        (0..players.len()).map(|player| ratings.of(player)).collect()
    }
}

/// Gives a model that won every game, or lost every one, a pair with one draw. A tournament's own
/// bound on such a gap loosens as players join, which here would pass for progress.
fn bound_a_sweep(meetings: &mut [Meeting]) {
    for (swept, nearly) in [(0, 1), (4, 3)] {
        if meetings.iter().all(|(_, pairs)| pairs[swept] == pairs.iter().sum::<u64>()) {
            meetings.last_mut().expect("a rival").1[nearly] += 1;
        }
    }
}

fn hundredths(elo: f64) -> i64 {
    (100.0 * elo).round() as i64
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;

    /// One run of 130 games an iteration, whose models have these true ratings. Gives its history,
    /// the truth and the rating at each evaluation, and the games that rating took.
    fn simulate(
        seed: u64,
        (iterations, every): (u64, u64),
        truth: impl Fn(u64) -> f64,
    ) -> (History, Vec<(f64, Rating)>, u64) {
        let settings = Settings { evaluation_games: 2, ..Settings::default() };
        let (mut history, mut rated, mut played) = (History::default(), Vec::new(), 0);
        let rng = &mut stream(seed, &[]);
        for iteration in 1..=iterations {
            let progress = Progress { iteration, games: 130 * iteration, ..Progress::default() };
            let is_evaluated = iteration % every == 0;
            let is_milestone = history.is_milestone(progress.games, is_evaluated);
            if !(is_evaluated || is_milestone) {
                continue;
            }
            let rivals = history.rivals();
            let games = history.budget(&settings, progress.games, is_milestone);
            let mut meet = |&rival: &usize| {
                let milestone = rival.checked_sub(1).map(|index| &history.milestones[index]);
                let lead = truth(iteration) - milestone.map_or(0.0, |m| truth(m.model.iteration));
                let (chance, mut pairs) = (1.0 / (1.0 + 10f64.powf(-lead / 400.0)), [0; 5]);
                for _ in 0..games.div_ceil(2 * rivals.len() as u64) {
                    pairs[2 * (0..2).filter(|_| rng.random_bool(chance)).count()] += 1;
                    played += 2;
                }
                (rival, pairs)
            };
            let meetings = rivals.iter().map(&mut meet).collect();
            let rating = history.enter(&progress, 0, meetings, is_evaluated);
            rated.extend(is_evaluated.then_some((truth(iteration), rating)));
        }
        (history, rated, played)
    }

    fn learning(iteration: u64) -> f64 {
        250.0 * (iteration as f64 / 8.0).log2()
    }

    #[test]
    fn the_last_interval_of_a_chain_holds_the_truth_nineteen_times_in_twenty() {
        let curves: [fn(u64) -> f64; 2] = [learning, |_| 350.0];
        for truth in curves {
            let last = |seed| simulate(seed, (200, 20), truth).1.pop().unwrap();
            let holds = |(truth, rating): &(f64, Rating)| {
                (rating.interval[0]..rating.interval[1]).contains(truth)
            };
            let held = (0..300).map(last).filter(holds).count();
            assert!((273..=296).contains(&held), "{held} of 300");
        }
    }

    #[test]
    fn a_long_run_keeps_few_selves_and_few_games_however_often_it_evaluates() {
        for every in [3, 20, 500] {
            let (history, rated, played) = simulate(0, (1000, every), learning);
            assert!(history.milestones.len() < 25 && history.kept().count() == 4);
            assert!(played < 130 * 1000 * 2 / 5, "{played}");
            let (truth, rating) = rated.last().unwrap();
            assert!((rating.elo - truth).abs() < 200.0, "{rating:?}");
        }
    }

    #[test]
    fn a_model_that_sweeps_the_anchor_and_learns_nothing_does_not_rise() {
        let (_, rated, _) = simulate(0, (200, 20), |_| 3000.0);
        let [first, last] = [rated[0].1, rated[9].1];
        assert!((last.elo - first.elo).abs() < 60.0, "{first:?} {last:?}");
        assert!(last.interval[1] - last.interval[0] > 500.0, "{last:?}");
    }
}
