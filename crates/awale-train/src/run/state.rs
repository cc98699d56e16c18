//! All that a run needs to go on, but for its replay window, as one safetensors file.

use std::collections::HashMap;
use std::ops::Range;

use awale_net::Model;
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};
use serde::{Deserialize, Serialize};

use crate::Config;
use crate::learner::Moments;

const FORMAT_VERSION: u64 = 1;
const METADATA_KEY: &str = "awale_state";

/// How far a run has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Progress {
    pub iteration: u64,
    /// Rounds of self-play: one more than the iterations, once there are any.
    pub rounds: u64,
    pub games: u64,
    pub samples: u64,
    pub milliseconds: u64,
    /// The newest rounds that the replay window reaches into, and its size.
    pub window_rounds: u64,
    pub window_samples: u64,
}

impl Progress {
    pub fn seconds(&self) -> f64 {
        self.milliseconds as f64 / 1000.0
    }

    /// The numbers of the rounds in the replay window.
    pub fn window(&self) -> Range<u64> {
        self.rounds.saturating_sub(self.window_rounds)..self.rounds
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct State {
    pub config: Config,
    pub progress: Progress,
    pub model: Model,
    pub moments: Moments,
}

#[derive(Serialize, Deserialize)]
struct Description {
    config: String,
    progress: Progress,
    steps: u64,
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
    pub fn to_bytes(&self) -> Vec<u8> {
        let (config, progress, steps) = (self.config.to_toml(), self.progress, self.moments.steps);
        let description = serde_json::to_vec(&Description { config, progress, steps });
        let moments = self.moments.tensors.iter().flatten().flatten().flat_map(|x| x.to_le_bytes());
        let parts = [description.expect("plain fields"), self.model.to_bytes(), moments.collect()];

        let header = Header { format_version: FORMAT_VERSION, checksum: checksum(&parts) };
        let header = serde_json::to_string(&header).expect("plain fields");
        let views = PARTS.into_iter().zip(&parts).map(|(name, bytes)| {
            (name, TensorView::new(Dtype::U8, vec![bytes.len()], bytes).expect("its own length"))
        });
        let metadata = HashMap::from([(METADATA_KEY.to_owned(), header)]);
        safetensors::serialize(views, Some(metadata)).expect("a small header")
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Box<dyn std::error::Error>> {
        let (_, metadata) = SafeTensors::read_metadata(bytes)?;
        let header = metadata.metadata().as_ref().and_then(|metadata| metadata.get(METADATA_KEY));
        let header: Header = serde_json::from_str(header.ok_or("it is not the state of a run")?)?;
        if header.format_version != FORMAT_VERSION {
            return Err(
                format!("its format version is {}; upgrade awale", header.format_version).into()
            );
        }
        let tensors = SafeTensors::deserialize(bytes)?;
        let [description, model, moments] = PARTS.map(|name| tensors.tensor(name));
        let parts @ [description, model, moments] =
            [description?.data(), model?.data(), moments?.data()];
        if checksum(&parts) != header.checksum {
            return Err("its checksum does not match its contents".into());
        }

        let Description { config, progress, steps } = serde_json::from_slice(description)?;
        let model = Model::from_bytes(model)?;
        if moments.len() != if steps == 0 { 0 } else { 2 * 4 * model.parameters() } {
            return Err("its optimizer does not fit its model".into());
        }
        let mut floats = moments.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes));
        let sizes =
            model.layers().iter().flat_map(|layer| [layer.weights().len(), layer.biases().len()]);
        let tensors = sizes
            .filter(|_| steps > 0)
            .map(|size| [(); 2].map(|()| floats.by_ref().take(size).collect()));
        let moments = Moments { steps, tensors: tensors.collect() };
        Ok(Self { config: Config::parse(&config)?, progress, model, moments })
    }
}
