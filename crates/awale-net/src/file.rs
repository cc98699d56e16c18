//! The model file: safetensors, with a description under one metadata key.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use safetensors::{Dtype, SafeTensors};
use serde::{Deserialize, Serialize};

use crate::envelope::{Envelope, damaged};
use crate::{Error, Head, Layer, Model, Shape};

const FORMAT_VERSION: u64 = 2;
const ENVELOPE: Envelope =
    Envelope { key: "awale", kind: "an Awale model", version: ("format_version", FORMAT_VERSION) };
/// More than the largest architecture needs.
const MAX_FILE_BYTES: u64 = 512 << 20;

#[derive(Serialize, Deserialize)]
struct Description {
    format_version: u64,
    rules: String,
    architecture: Architecture,
    /// See [`Description::checksum_of`].
    checksum: String,
}

#[derive(Serialize, Deserialize)]
struct Architecture {
    buckets: usize,
    hidden: Vec<usize>,
    /// Format 1 is the case of no lookahead and the main heads, and leaves both out.
    #[serde(skip_serializing_if = "Option::is_none")]
    lookahead: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    heads: Option<Vec<String>>,
}

impl Description {
    /// In the oldest format that holds it, so that a stored model keeps its bytes.
    fn new(shape: &Shape, tensors: &[Vec<u8>]) -> Self {
        let is_new = shape.lookahead > 0 || shape.has_forecast();
        let architecture = Architecture {
            buckets: shape.encoding().buckets(),
            hidden: shape.hidden.clone(),
            lookahead: is_new.then_some(shape.lookahead),
            heads: is_new.then(|| shape.heads.iter().map(|head| head.name.to_owned()).collect()),
        };
        let format_version = if is_new { FORMAT_VERSION } else { 1 };
        let rules = shape.rules.to_string();
        let description = Self { format_version, rules, architecture, checksum: String::new() };
        Self { checksum: description.checksum_of(tensors), ..description }
    }

    /// CRC-32 of `rules`, of any `lookahead` as a byte, and of each layer's weight and bias.
    fn checksum_of(&self, tensors: &[impl AsRef<[u8]>]) -> String {
        let mut hasher = crc32fast::Hasher::new();
        hasher.update(self.rules.as_bytes());
        hasher.update(self.architecture.lookahead.map(|plies| plies as u8).as_slice());
        tensors.iter().for_each(|tensor| hasher.update(tensor.as_ref()));
        format!("{:08x}", hasher.finalize())
    }

    fn shape(&self) -> Result<Shape, String> {
        let Architecture { buckets, hidden, lookahead, heads } = &self.architecture;
        let mut shape = Shape::new(self.rules.parse().map_err(damaged)?, hidden);
        (shape.lookahead, shape.heads) = match (self.format_version, lookahead, heads) {
            (1, None, None) => (0, Head::MAIN),
            (2.., Some(plies), Some(names)) => {
                let is_named = |heads: &&[Head]| heads.iter().map(|head| head.name).eq(names);
                let heads = Head::ALL.get(..names.len()).filter(is_named);
                (*plies, heads.ok_or_else(|| damaged("it has a head that is not known"))?)
            }
            _ => return Err(damaged("its architecture does not match its format version")),
        };
        if shape.encoding().buckets() != *buckets {
            return Err(damaged("its encoding does not match its rules"));
        }
        Ok(shape)
    }
}

impl Model {
    /// Reads a model file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let unreadable = |cause| Error::Read { path: path.to_owned(), cause };
        let file = File::open(path).map_err(unreadable)?;
        let unusable =
            |cause| Error::Invalid(format!("cannot use the model {}: {cause}", path.display()));
        let size = file.metadata().map_err(unreadable)?.len();
        if size > MAX_FILE_BYTES {
            let problem = format!("it has {size} bytes, and no model has over {MAX_FILE_BYTES}");
            return Err(unusable(problem));
        }
        let mut bytes = Vec::new();
        file.take(MAX_FILE_BYTES).read_to_end(&mut bytes).map_err(unreadable)?;
        Self::parse(&bytes).map_err(unusable)
    }

    /// Reads the bytes of a model file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        Self::parse(bytes).map_err(Error::Invalid)
    }

    fn parse(bytes: &[u8]) -> Result<Self, String> {
        let not_safetensors =
            |cause| format!("it is cut short, damaged or not a safetensors file ({cause})");
        let (_, header) = SafeTensors::read_metadata(bytes).map_err(not_safetensors)?;
        let description: Description = ENVELOPE.read(&header)?;
        let shape = description.shape()?;
        let shapes = shape.layers().map_err(damaged)?;

        let tensors = SafeTensors::deserialize(bytes).map_err(not_safetensors)?;
        let mut data = Vec::new();
        for (name, shape) in tensor_layout(&shapes) {
            let tensor = tensors.tensor(&name).map_err(damaged)?;
            if tensor.dtype() != Dtype::F32 || tensor.shape() != shape {
                return Err(damaged(format!("`{name}` must be float32 of shape {shape:?}")));
            }
            data.push(tensor.data());
        }
        if description.checksum_of(&data) != description.checksum {
            return Err(damaged("its checksum does not match its contents"));
        }

        let layers = data.as_chunks().0.iter().map(|[w, b]| Layer::new(floats(w), floats(b)));
        Self::new(shape, layers.collect()).map_err(|error| error.to_string())
    }

    /// The bytes of the model's file. Equal models give equal bytes.
    pub fn to_bytes(&self) -> Vec<u8> {
        let tensors = self.layers().iter().flat_map(|layer| [layer.weights(), layer.biases()]);
        let data: Vec<Vec<u8>> =
            tensors.map(|numbers| numbers.iter().flat_map(|x| x.to_le_bytes()).collect()).collect();
        let shapes: Vec<_> = self.layers().iter().map(|l| [l.inputs(), l.outputs()]).collect();
        let tensors = tensor_layout(&shapes)
            .zip(&data)
            .map(|((name, shape), data)| (name, Dtype::F32, shape, &data[..]));
        ENVELOPE.write(&Description::new(self.shape(), &data), tensors)
    }
}

/// The name and shape of each tensor, in the order of the checksum.
fn tensor_layout(shapes: &[[usize; 2]]) -> impl Iterator<Item = (String, Vec<usize>)> {
    shapes.iter().enumerate().flat_map(|(index, &[inputs, outputs])| {
        let name = |part| format!("layers.{index}.{part}");
        [(name("weight"), vec![inputs, outputs]), (name("bias"), vec![outputs])]
    })
}

fn floats(bytes: &[u8]) -> Vec<f32> {
    bytes.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect()
}
