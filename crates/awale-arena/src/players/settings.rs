//! The options of a tree player, with their defaults filled in.

use awale_search::{Algorithm, Gumbel, Level, Puct};

use super::company::{Company, Lockstep};
use crate::{Budget, Error, Request, SearchOptions};

const MODEL_SIMULATIONS: u64 = 800;
const ROLLOUT_SIMULATIONS: u64 = 1000;
/// One playout is a far noisier value than a network's, and needs more exploring.
const ROLLOUT_EXPLORATION: f32 = 3.0;

#[derive(Clone, Copy)]
pub struct Settings {
    budget: Budget,
    pub algorithm: Algorithm,
    /// Whether it plays at a level: from an empty tree, and never past its simulations.
    pub is_level: bool,
    pub threads: Option<usize>,
}

impl Settings {
    pub fn of_model(options: &SearchOptions) -> Result<Self, Error> {
        Self::new(options, MODEL_SIMULATIONS, Puct::default())
    }

    pub fn of_rollouts(options: &SearchOptions) -> Result<Self, Error> {
        let mut puct = Puct { exploration: ROLLOUT_EXPLORATION, ..Puct::default() };
        // Every move gets a first playout before any gets a second.
        puct.first_play_reduction = -2.0;
        Self::new(options, ROLLOUT_SIMULATIONS, puct)
    }

    fn new(options: &SearchOptions, simulations: u64, puct: Puct) -> Result<Self, Error> {
        let SearchOptions { mut budget, is_gumbel, level, threads, .. } = *options;
        budget.nodes = budget.nodes.or(level.map(|level| level.simulations().into()));
        budget = budget.or(Budget { nodes: Some(simulations), ..Budget::default() });
        let (algorithm, other) = match is_gumbel {
            Some(true) => (Gumbel::default().into(), "puct"),
            _ => (puct.into(), "gumbel"),
        };
        let mut settings = Self { budget, algorithm, is_level: level.is_some(), threads };
        *settings.temperature() = level.map_or(0.0, Level::temperature);
        for &(name, value) in &options.settings {
            let field = match name {
                "temperature" => Some(settings.temperature()),
                _ => settings.algorithm.setting(name),
            };
            let idle = || Error::Setup(format!("`{name}` does nothing without search={other}"));
            *field.ok_or_else(idle)? = value as f32;
        }
        if options.threads() > 1 && !settings.can_race(budget) {
            let idle = "`threads` does nothing at a level, with sims=0 or with search=gumbel";
            return Err(Error::Setup(idle.to_owned()));
        }
        Ok(settings)
    }

    /// The same, at any level that `request` asks for, and without chance for a judgement.
    pub fn under(mut self, request: &Request) -> Self {
        if let Some(level) = request.level {
            self.budget = Budget { nodes: Some(level.simulations().into()), ..Budget::default() };
            self.algorithm = level.puct().into();
            self.is_level = true;
        }
        if request.every_move {
            *self.temperature() = 0.0;
        }
        self
    }

    fn temperature(&mut self) -> &mut f32 {
        match &mut self.algorithm {
            // The best of logits plus Gumbel noise of this scale is a draw at this temperature.
            Algorithm::Gumbel(gumbel) => &mut gumbel.noise,
            Algorithm::Puct(puct) => &mut puct.temperature,
        }
    }

    pub fn is_gumbel(&self) -> bool {
        matches!(self.algorithm, Algorithm::Gumbel(_))
    }

    /// Whether a search within `budget` may be made in bursts, and so on several threads.
    pub fn can_race(&self, budget: Budget) -> bool {
        !self.is_gumbel() && !self.is_level && budget.nodes != Some(0)
    }

    /// Whether a search within `budget` is only the network's own choice.
    pub fn is_bare(mut self, budget: Budget) -> bool {
        budget.nodes == Some(0) && !self.is_level && *self.temperature() == 0.0
    }

    /// How a network plays in a match. `batch` is what a caller's own wants at once.
    pub fn company(&self, batch: Option<usize>, has_table: bool) -> Company {
        match self.company_apart() {
            Company::Slow { simulations: 0 } if batch.is_none() => Company::Any,
            Company::Slow { simulations } if !has_table => {
                let algorithm = (!self.is_bare(self.budget)).then_some(self.algorithm);
                let keeps_tree = !self.is_level;
                Company::Lockstep(Lockstep { algorithm, simulations, keeps_tree, batch })
            }
            apart => apart,
        }
    }

    pub fn company_apart(&self) -> Company {
        let is_steady = self.budget.time_for_move().is_none() && self.threads.unwrap_or(1) == 1;
        match self.budget.nodes {
            Some(simulations) if is_steady => Company::Slow { simulations },
            _ => Company::Alone,
        }
    }

    /// The limits of one search, with any depth turned into simulations.
    pub fn budget_for(&self, request: &Request) -> Budget {
        let budget = request.budget_or(self.budget);
        let for_depth = budget.depth.map(|depth| 4 << depth.min(28));
        let for_level = self.budget.nodes.filter(|_| self.is_level);
        let nodes = [budget.nodes, for_depth, for_level].into_iter().flatten().min();
        Budget { depth: None, nodes, ..budget }
    }
}
