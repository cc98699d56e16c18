//! What all our safetensors files share: a description in JSON under one key of the metadata. One,
//! because safetensors writes several in a random order and a file must repeat exactly.

use safetensors::tensor::{Metadata, TensorView};
use safetensors::{Dtype, serialize};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// A kind of file.
pub struct Envelope {
    /// The key of its description.
    pub key: &'static str,
    /// What it is, to follow "it is not".
    pub kind: &'static str,
    /// The description's field for the version, and the newest that is read.
    pub version: (&'static str, u64),
}

impl Envelope {
    /// The file with these tensors, each as its name, type, shape and bytes.
    pub fn write<'a>(
        &self,
        description: &impl Serialize,
        tensors: impl IntoIterator<Item = (String, Dtype, Vec<usize>, &'a [u8])>,
    ) -> Vec<u8> {
        let view = |(name, dtype, shape, bytes)| {
            (name, TensorView::new(dtype, shape, bytes).expect("its own shape"))
        };
        let metadata =
            [(self.key.to_owned(), serde_json::to_string(description).expect("plain fields"))];
        serialize(tensors.into_iter().map(view), Some(metadata.into())).expect("a small header")
    }

    /// The description in a file's header, or what is wrong with it.
    pub fn read<D: DeserializeOwned>(&self, header: &Metadata) -> Result<D, String> {
        let Self { key, kind, version: (field, newest) } = self;
        let text = header.metadata().as_ref().and_then(|entries| entries.get(*key));
        let text =
            text.ok_or_else(|| format!("it has no `{key}` metadata, so it is not {kind}"))?;
        let description: serde_json::Value = serde_json::from_str(text).map_err(damaged)?;
        match description[field].as_u64().filter(|version| !(1..=*newest).contains(version)) {
            Some(version) => Err(format!(
                "its format version is {version}, and this release reads up to {newest}; upgrade awale"
            )),
            None => serde_json::from_value(description).map_err(damaged),
        }
    }
}

pub(crate) fn damaged(cause: impl std::fmt::Display) -> String {
    format!("it is damaged or was altered: {cause}")
}
