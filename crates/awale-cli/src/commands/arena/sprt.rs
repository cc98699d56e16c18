//! `eval --sprt`.

use anyhow::{Context, Result};
use awale_arena::{EloModel, Hypothesis, Pentanomial, Sprt};
use serde::Serialize;

#[derive(Clone, Copy, clap::ValueEnum, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Model {
    Logistic,
    Normalized,
}

/// An SPRT, as it was asked for.
#[derive(Clone, Copy, Serialize)]
pub struct Test {
    elo0: f64,
    elo1: f64,
    model: Model,
    #[serde(skip)]
    sprt: Sprt,
}

impl Test {
    pub fn parse(text: &str, model: Model) -> Result<Self> {
        let number = |text: &str| text.trim().parse().ok();
        let (elo0, elo1) = text
            .split_once(',')
            .and_then(|(elo0, elo1)| number(elo0).zip(number(elo1)))
            .with_context(|| format!("--sprt takes two numbers, as in 0,10; not `{text}`"))?;
        let scale = match model {
            Model::Logistic => EloModel::Logistic,
            Model::Normalized => EloModel::Normalized,
        };
        Ok(Self { elo0, elo1, model, sprt: Sprt::new(elo0, elo1, scale).context("bad --sprt")? })
    }

    pub fn verdict(self, pairs: &Pentanomial) -> Verdict {
        let accepted = self.sprt.decide(pairs).map(|accepted| match accepted {
            Hypothesis::H0 => "H0",
            Hypothesis::H1 => "H1",
        });
        Verdict { test: self, llr: self.sprt.llr(pairs), bound: Sprt::BOUND, accepted }
    }
}

#[derive(Serialize)]
pub struct Verdict {
    #[serde(flatten)]
    test: Test,
    pub llr: f64,
    bound: f64,
    pub accepted: Option<&'static str>,
}

impl Verdict {
    pub fn sentence(&self, opponent: &str, games: u64) -> String {
        let Self { test: Test { elo0, elo1, .. }, llr, bound, accepted } = self;
        let conclusion = match accepted {
            Some(_) if *llr > 0.0 => format!("H1 accepted, the lead is more than {elo0}"),
            Some(_) => format!("H0 accepted, the lead is less than {elo1}"),
            None => "undecided".to_owned(),
        };
        format!(
            "SPRT [{elo0}, {elo1}] against {opponent}: {conclusion} \
             (LLR {llr:.2} after {games} games, bounds +-{bound:.2})"
        )
    }
}
