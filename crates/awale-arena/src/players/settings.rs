//! The options of a tree player, with their defaults filled in and their table opened.

use awale_search::{Algorithm, Gumbel, Level, Puct};

use super::table::Advice;
use crate::matches::{Company, Lockstep};
use crate::{Budget, Error, Request, SearchOptions};

const MODEL_SIMULATIONS: u64 = 800;
const TEMPERATURE: &str = "temperature";

#[derive(Clone)]
pub(super) struct Settings {
    budget: Budget,
    pub algorithm: Algorithm,
    /// Whether it plays at a level: from an empty tree, and never past its simulations.
    pub is_level: bool,
    pub threads: Option<usize>,
    pub table: Advice,
}

impl Settings {
    pub fn of_model(options: &SearchOptions) -> Result<Self, Error> {
        Self::open(options, MODEL_SIMULATIONS, Puct::default())
    }

    pub fn open(options: &SearchOptions, simulations: u64, puct: Puct) -> Result<Self, Error> {
        let SearchOptions { mut budget, is_gumbel, level, threads, .. } = *options;
        budget.nodes = budget.nodes.or(level.map(|level| level.simulations().into()));
        if budget == Budget::default() {
            budget.nodes = Some(simulations);
        }
        let (algorithm, other) = if is_gumbel == Some(true) {
            (Gumbel::default().into(), "puct")
        } else {
            (puct.into(), "gumbel")
        };
        let table = Advice::open(options.table.as_deref())?;
        let mut settings = Self { budget, algorithm, is_level: level.is_some(), threads, table };
        *settings.temperature() = level.map_or(0.0, Level::temperature);
        for &(name, value) in &options.settings {
            let field = if name == TEMPERATURE {
                Some(settings.temperature())
            } else {
                settings.algorithm.setting(name)
            };
            *field.ok_or_else(|| {
                Error::Setup(format!("`{name}` does nothing without search={other}"))
            })? = value as f32;
        }
        if options.threads() > 1 && !settings.can_race(budget) {
            return Err(Error::Setup(
                "`threads` does nothing at a level, with sims=0 or with search=gumbel".to_owned(),
            ));
        }
        Ok(settings)
    }

    /// The same, at any level that `request` asks for, and without chance for a judgement.
    pub fn under(&self, request: &Request) -> Self {
        let mut settings = self.clone();
        if let Some(level) = request.level {
            settings.budget =
                Budget { nodes: Some(level.simulations().into()), ..Budget::default() };
            (settings.algorithm, settings.is_level) = (level.puct().into(), true);
        }
        if request.every_move {
            *settings.temperature() = 0.0;
        }
        settings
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
    pub fn is_bare(&self, budget: Budget) -> bool {
        budget.nodes == Some(0) && !self.is_level && *self.clone().temperature() == 0.0
    }

    /// How a network plays in a match. `batch` is what a caller's own wants at once.
    pub fn company(&self, batch: Option<usize>) -> Company {
        match self.company_apart() {
            Company::Slow { simulations: 0 } if batch.is_none() => Company::Any,
            Company::Slow { simulations } if self.table.rules().is_none() => {
                let algorithm = (!self.is_bare(self.budget)).then_some(self.algorithm);
                Company::Lockstep(Lockstep {
                    algorithm,
                    simulations,
                    keeps_tree: !self.is_level,
                    batch,
                })
            }
            apart => apart,
        }
    }

    pub fn company_apart(&self) -> Company {
        let is_steady = self.budget.time_for_move().is_none() && self.threads.unwrap_or(1) == 1;
        self.budget
            .nodes
            .filter(|_| is_steady)
            .map_or(Company::Alone, |simulations| Company::Slow { simulations })
    }

    /// The limits of one search, with any depth turned into simulations.
    pub fn budget_for(&self, request: &Request) -> Budget {
        let budget = request.budget_or(self.budget);
        let for_depth = budget.depth.map(|depth| 4 << depth.min(28));
        let for_level = self.budget.nodes.filter(|_| self.is_level);
        Budget {
            depth: None,
            nodes: [budget.nodes, for_depth, for_level].into_iter().flatten().min(),
            ..budget
        }
    }
}
