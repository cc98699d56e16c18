//! The bytes of a table file. Numbers are little-endian.
//!
//! A header comes first, and then each layer from 0 seeds up: its entries in index order, and their
//! CRC-32. So a solve only ever appends, and what it finished can be told from what it did not.

use std::ops::Range;

use awale_env::{Cycle, Rules};

use crate::entry::Coding;
use crate::index::boards;

const MAGIC: &[u8; 8] = b"AWALETBL";
const VERSION: u8 = 1;
pub(crate) const MAX_SEEDS: u8 = 48;
pub(crate) const HEADER_LEN: usize = 256;
pub(crate) const CHECKSUM_LEN: usize = 4;

/// Layers up to this one are small enough to search with their history.
pub(crate) const SEARCHED_SEEDS: u8 = 6;

/// The magic, the version, the seeds, the rules as text padded with spaces, and a CRC-32.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Header {
    pub rules: Rules,
    pub seeds: u8,
}

impl Header {
    pub fn to_bytes(self) -> Vec<u8> {
        // Every option is spelled out, so that the file does not depend on what a preset means.
        let options = self.rules.options().into_iter().map(|(key, value)| format!("{key}={value}"));
        let rules = format!("{}:{}", self.rules.preset().0, options.collect::<Vec<_>>().join(","));
        let mut bytes = [MAGIC, &[VERSION, self.seeds][..], rules.as_bytes()].concat();
        bytes.resize(HEADER_LEN - CHECKSUM_LEN, b' ');
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// Reads the start of a file, or says what is wrong with it.
    pub fn parse(file: &[u8]) -> Result<Self, String> {
        if !file.starts_with(MAGIC) {
            return Err("it is not an endgame table".to_owned());
        }
        let Some(header) = file.get(..HEADER_LEN) else {
            let length = file.len();
            return Err(format!("it is cut short, at {length} of its header's {HEADER_LEN} bytes"));
        };
        verify(header).map_err(|sums| format!("its header has been altered ({sums})"))?;
        let (version, seeds) = (header[MAGIC.len()], header[MAGIC.len() + 1]);
        if version != VERSION {
            return Err(format!(
                "its format is version {version}, and this program reads {VERSION}"
            ));
        }
        if seeds > MAX_SEEDS {
            return Err(format!("it claims {seeds} seeds, and the most is {MAX_SEEDS}"));
        }
        let rules = String::from_utf8_lossy(&header[MAGIC.len() + 2..HEADER_LEN - CHECKSUM_LEN]);
        let rules = rules.trim_end().parse().map_err(|e| format!("its rules are unknown: {e}"))?;
        Ok(Self { rules, seeds })
    }

    /// The bytes of the whole file.
    pub fn file_len(self) -> u64 {
        let layers = (0..=self.seeds).map(|seeds| layer_len(self.rules.cycle(), seeds));
        HEADER_LEN as u64 + layers.sum::<u64>()
    }

    /// Where each layer lies.
    pub fn layers(self) -> Vec<Layer> {
        let (cycle, mut end) = (self.rules.cycle(), HEADER_LEN);
        let place = |seeds| {
            let start = end;
            end += layer_len(cycle, seeds) as usize;
            let fresh = end - CHECKSUM_LEN - 2 * boards(seeds) as usize;
            Layer { coding: Coding::new(cycle, seeds), bytes: start..end, fresh }
        };
        (0..=self.seeds).map(place).collect()
    }
}

/// Whether a layer has a second block of entries, tightened by search.
pub(crate) fn is_tightened(cycle: Cycle, seeds: u8) -> bool {
    cycle != Cycle::Split && seeds <= SEARCHED_SEEDS
}

fn layer_len(cycle: Cycle, seeds: u8) -> u64 {
    let blocks = 1 + u64::from(is_tightened(cycle, seeds));
    blocks * 2 * boards(seeds) + CHECKSUM_LEN as u64
}

/// A layer's place in the file.
#[derive(Clone, Debug)]
pub(crate) struct Layer {
    pub coding: Coding,
    /// It starts with the ranked entries, and ends with the checksum.
    pub bytes: Range<usize>,
    /// Where the entries for boards with no history start. In most layers they are the ranked ones.
    pub fresh: usize,
}

/// Checks bytes that end in their checksum, and gives both sums if they differ.
pub(crate) fn verify(bytes: &[u8]) -> Result<(), String> {
    let (body, stored) = bytes.split_last_chunk().expect("room for a checksum");
    let (found, stored) = (crc32fast::hash(body), u32::from_le_bytes(*stored));
    if found == stored { Ok(()) } else { Err(format!("checksum {found:08x}, not {stored:08x}")) }
}
