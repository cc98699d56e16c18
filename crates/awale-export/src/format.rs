//! The formats by name, for front ends that let a user choose one.

use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use awale_env::{Rules, spec};
use awale_net::Model;

use crate::agent::Agent;
use crate::{c, javascript, npm, onnx, page};

/// The bytes that a page should stay under. It holds the whole model, so a large one goes over.
const PAGE_BUDGET: usize = 2_000_000;

/// What a model can be exported as. [`Format::description`] tells of each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Format {
    Onnx,
    Safetensors,
    Web,
    Js,
    Npm,
    C,
    CodinGame,
}

impl Format {
    /// Every format.
    pub const ALL: &'static [Self] =
        &[Self::Onnx, Self::Safetensors, Self::Web, Self::Js, Self::Npm, Self::C, Self::CodinGame];

    /// The name that it is parsed from.
    pub fn name(self) -> &'static str {
        match self {
            Self::Onnx => "onnx",
            Self::Safetensors => "safetensors",
            Self::Web => "web",
            Self::Js => "js",
            Self::Npm => "npm",
            Self::C => "c",
            Self::CodinGame => "codingame",
        }
    }

    /// A line for a list of formats.
    pub fn description(self) -> &'static str {
        match self {
            Self::Onnx => "A graph from seed counts to a policy and a value, for any ONNX runtime",
            Self::Safetensors => "The model file itself, checked",
            Self::Web => "One HTML file to play on, which works offline",
            Self::Js => {
                "One JavaScript module with the rules, the search and the model, for browsers and \
                 node"
            }
            Self::Npm => "A folder that is an npm package: that module, with TypeScript types",
            Self::C => {
                "One C99 header with the rules, the search and the model, for any game engine"
            }
            Self::CodinGame => "One C program that plays CodinGame's Oware",
        }
    }

    /// The rules to choose a model by, when the user names none.
    pub fn default_rules(self) -> Rules {
        if self == Self::CodinGame { Rules::ABAPA } else { Rules::default() }
    }

    /// Whether it shows or needs the agent's name.
    pub fn has_name(self) -> bool {
        matches!(self, Self::Web | Self::Npm)
    }

    /// `model` as one whose export plays by `rules`, if this format can.
    pub fn under(self, model: &Model, rules: &Rules) -> Result<Model, Error> {
        let is_possible = self != Self::CodinGame || *rules == Rules::ABAPA;
        is_possible.then(|| model.under(rules)).ok_or(Error::FixedRules(*rules))
    }

    /// The format that the ending of a file's name stands for.
    pub fn of_path(path: &Path) -> Result<Self, awale_env::Error> {
        match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
            "html" | "htm" => Ok(Self::Web),
            "mjs" => Ok(Self::Js),
            "h" => Ok(Self::C),
            ending => ending.parse(),
        }
    }

    /// `agent` in this format. Those that show or need a name call it `name`.
    pub fn export<'a>(self, agent: impl Into<Agent<'a>>, name: &str) -> Result<Export, Error> {
        let agent @ Agent { model, level } = agent.into();
        let file = |bytes: Vec<u8>| vec![(None, bytes)];
        let files = match self {
            Self::Web => file(page::page(agent, name).into()),
            Self::Js => file(javascript::module(agent).into()),
            Self::Npm => {
                npm::package(agent, name).map(|(name, text)| (Some(name), text.into())).into()
            }
            Self::C => file(c::header(agent).into()),
            _ if level.is_some() => return Err(Error::NoLevels(self)),
            Self::Onnx => file(onnx::onnx(model)),
            Self::Safetensors => file(model.to_bytes()),
            Self::CodinGame => file(c::codingame(model)?.into()),
        };
        let warning = match self {
            Self::Web if files[0].1.len() >= PAGE_BUDGET => {
                Some(Warning::LargePage(model.parameters()))
            }
            Self::CodinGame if *model.rules() != Rules::ABAPA => {
                Some(Warning::NotAbapa(*model.rules()))
            }
            _ => None,
        };
        Ok(Export { files, warning })
    }
}

/// Reads a name in any letter case.
impl FromStr for Format {
    type Err = awale_env::Error;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let named: Vec<_> = Self::ALL.iter().map(|&format| (format.name(), format)).collect();
        spec::choice("format", name, &named)
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// An exported model, not yet written.
#[derive(Clone, Debug, PartialEq)]
pub struct Export {
    /// One file without a name, or the named files of a folder.
    files: Vec<(Option<&'static str>, Vec<u8>)>,
    /// What its user should be told.
    pub warning: Option<Warning>,
}

impl Export {
    /// The path and the bytes of each file, if the export is put at `path`.
    pub fn files(&self, path: &Path) -> impl Iterator<Item = (PathBuf, &[u8])> {
        let place = |name: &Option<&str>| name.map_or(path.to_owned(), |name| path.join(name));
        self.files.iter().map(move |(name, bytes)| (place(name), &bytes[..]))
    }

    /// The bytes in all.
    pub fn size(&self) -> usize {
        self.files.iter().map(|(_, bytes)| bytes.len()).sum()
    }
}

/// Why a model cannot be exported in a format.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message says it")]
pub enum Error {
    #[error(transparent)]
    TooLarge(#[from] c::TooLarge),
    #[error("the format {0} has no levels: leave out the level, or choose web, js, npm or c")]
    NoLevels(Format),
    #[error("a bot for CodinGame plays that site's rules, and not `{0}`: leave the rules out")]
    FixedRules(Rules),
}

/// Why an export, though it works, may not be what its user wanted.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message says it")]
pub enum Warning {
    #[error(
        "the page works, but is over {limit} MB because the model has {0} parameters; train \
         narrower hidden layers for a smaller one",
        limit = PAGE_BUDGET / 1_000_000
    )]
    LargePage(usize),
    #[error(
        "the bot plays CodinGame's rules, but its model was trained under `{0}`; one trained under \
         `abapa` would suit them better"
    )]
    NotAbapa(Rules),
}
