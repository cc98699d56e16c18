//! All that a run needs to go on, but for its replay window, as one safetensors file.

use std::io::ErrorKind::{NotADirectory, NotFound};
use std::path::Path;

use awale_net::{Envelope, Model};
use awale_run::RunFolder;
use awale_system::drive;
use safetensors::{Dtype, SafeTensors};
use serde::{Deserialize, Serialize};

use crate::learner::Moments;
use crate::progress::Progress;
use crate::rating::History;
use crate::{Config, Error, Metrics};

/// Version 1 lacks [`Companions`]. From version 4 the model can be of format 2.
const FORMAT_VERSION: u64 = 4;
/// The moments of version 3 end in the weights and moments of so many side heads, which are dropped.
const SIDE_HEADS: usize = 13;
const ENVELOPE: Envelope = Envelope {
    key: "awale_state",
    kind: "the state of a run",
    version: ("format_version", FORMAT_VERSION),
};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct State {
    pub config: Config,
    pub progress: Progress,
    pub model: Model,
    /// The bytes of that model.
    pub model_file: Vec<u8>,
    pub moments: Moments,
    pub companions: Companions,
}

/// What a state knows of the other files of its iteration.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Companions {
    /// The checksum of each round of games in the window, oldest first.
    pub rounds: Vec<u32>,
    /// That of the model file which this iteration replaces.
    pub earlier_model: Option<u32>,
    pub is_checkpoint: bool,
    #[serde(with = "Metrics")]
    pub row: Metrics,
    #[serde(default)]
    pub history: History,
    /// The checksum of each file of `learner.data`.
    #[serde(default)]
    pub data: Vec<(String, u32)>,
}

#[derive(Serialize, Deserialize)]
struct Description {
    config: String,
    progress: Progress,
    steps: u64,
    #[serde(default)]
    companions: Companions,
}

#[derive(Serialize, Deserialize)]
struct Header {
    format_version: u64,
    /// CRC-32 of the tensors, in the order of `PARTS`.
    checksum: u32,
}

/// The tensors, all of bytes: JSON, a model file, and little-endian `f32`s.
const PARTS: [&str; 3] = ["description", "model", "moments"];

fn checksum(parts: &[impl AsRef<[u8]>]) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    parts.iter().for_each(|part| hasher.update(part.as_ref()));
    hasher.finalize()
}

impl State {
    /// Before the first iteration.
    pub fn new(config: Config, model: Model) -> Self {
        let (progress, moments, companions) = Default::default();
        Self { config, progress, model_file: model.to_bytes(), model, moments, companions }
    }

    /// That of the run in `folder`, if it is there.
    pub fn read(folder: &Path) -> Result<Option<Self>, Error> {
        let file = RunFolder::new(folder).state();
        match drive::read(&file) {
            Ok(bytes) => Self::from_bytes(&bytes).map(Some).map_err(Error::damaged(&file)),
            Err(cause) if matches!(cause.kind(), NotFound | NotADirectory) => Ok(None),
            Err(cause) => Err(awale_system::Error::io("read", &file)(cause).into()),
        }
    }

    /// Whether the run would be finished under `config`.
    pub fn is_finished_under(&self, config: &Config) -> bool {
        config.plan().is_finished(self.progress.iteration, self.progress.seconds())
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let description = serde_json::to_vec(&Description {
            config: self.config.to_toml(),
            progress: self.progress,
            steps: self.moments.steps,
            companions: self.companions.clone(),
        });
        let mut moments: Vec<[u8; 4]> = Vec::with_capacity(2 * self.model.parameters());
        for tensor in self.moments.tensors.iter().flatten() {
            moments.extend(tensor.iter().map(|x| x.to_le_bytes()));
        }
        let parts =
            [&description.expect("plain fields"), &self.model_file[..], moments.as_flattened()];
        let tensors = PARTS
            .into_iter()
            .zip(parts)
            .map(|(name, bytes)| (name.to_owned(), Dtype::U8, vec![bytes.len()], bytes));
        let header = Header { format_version: FORMAT_VERSION, checksum: checksum(&parts) };
        ENVELOPE.write(&header, tensors)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Box<dyn std::error::Error>> {
        let header: Header = ENVELOPE.read(&SafeTensors::read_metadata(bytes)?.1)?;
        let tensors = SafeTensors::deserialize(bytes)?;
        let [description, model, moments] = PARTS.map(|name| tensors.tensor(name));
        let parts @ [description, model, moments] =
            [description?.data(), model?.data(), moments?.data()];
        if checksum(&parts) != header.checksum {
            return Err("its checksum does not match its contents".into());
        }

        let Description { config, progress, steps, companions } =
            serde_json::from_slice(description)?;
        let model = Model::from_bytes(model)?;
        let own = if steps == 0 { 0 } else { 2 * model.parameters() };
        let side = 3 * SIDE_HEADS * (model.layers()[model.hidden().len()].inputs() + 1);
        let side = if header.format_version == 3 { side } else { 0 };
        if ![4 * own, 4 * (own + side)].contains(&moments.len()) {
            return Err("its optimizer does not fit its model".into());
        }
        let mut floats = moments.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes));
        let sizes =
            model.layers().iter().flat_map(|layer| [layer.weights().len(), layer.biases().len()]);
        let tensors = sizes
            .filter(|_| steps > 0)
            .map(|size| [(); 2].map(|()| floats.by_ref().take(size).collect()));
        let moments = Moments { steps, tensors: tensors.collect() };
        Ok(Self {
            progress,
            moments,
            companions,
            ..Self::new(Config::parse_stored(&config)?, model)
        })
    }
}

#[cfg(test)]
mod tests {
    use awale_env::random::stream;
    use rand::RngExt;

    use super::*;

    const KEPT: &[u8] = include_bytes!("../../tests/data/run-v1/resume/state.bin");

    #[test]
    fn any_numbers_in_a_row_read_back() {
        let (mut state, rng) = (State::from_bytes(KEPT).unwrap(), &mut stream(0, &[]));
        let mut row = Metrics::default();
        row.push("infinite", f64::INFINITY);
        (0..100).for_each(|column| row.push(column.to_string(), rng.random::<f64>() * 1e5));
        state.companions = Companions {
            rounds: vec![1, 2, 3],
            earlier_model: Some(4),
            is_checkpoint: true,
            row: row.clone(),
            ..Companions::default()
        };
        let read = State::from_bytes(&state.to_bytes()).unwrap();
        assert!(read == state && read.companions.row == row);
    }

    #[test]
    fn a_damaged_state_is_refused_or_reads_as_it_was() {
        let (state, rng) = (State::from_bytes(KEPT).unwrap(), &mut stream(1, &[]));
        for whole in [KEPT, &state.to_bytes()] {
            for _ in 0..3000 {
                let mut bytes = whole.to_vec();
                // The checksum does not cover the header, so half of the damage goes there.
                let reach = if rng.random() { 300 } else { bytes.len() };
                let place = rng.random_range(0..reach);
                match rng.random_range(0..3) {
                    0 => bytes.truncate(place),
                    1 => bytes.insert(place, rng.random()),
                    _ => bytes[place] ^= 1 << rng.random_range(0..8),
                }
                assert!(State::from_bytes(&bytes).ok().is_none_or(|read| read == state));
            }
        }
    }
}
