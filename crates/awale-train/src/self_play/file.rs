//! The file of `awale self-play`: safetensors, with an array for each of [`Row::columns`].

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use awale_env::{BOARD_LEN, Game, Position, ROW, Rules, Side};
use awale_net::Envelope;
use awale_search::Forecast;
use awale_system::drive;
use safetensors::Dtype;
use safetensors::tensor::Metadata;
use serde::{Deserialize, Serialize};

use super::row::{Column, Numbers, Row};
use crate::sample::Sample;

const FORMAT_VERSION: u64 = 1;
const ENVELOPE: Envelope = Envelope {
    key: "awale_self_play",
    kind: "a file of self-play",
    version: ("version", FORMAT_VERSION),
};
const MAX_HEADER_BYTES: u64 = 1 << 20;
const ROWS_AT_ONCE: usize = 1 << 14;
/// The arrays that a learner reads, with the numbers in a row of each.
const TAUGHT: [(&str, usize); 6] = [
    ("board", BOARD_LEN),
    ("legal", ROW),
    ("policy", ROW),
    ("value", 1),
    ("result", 1),
    ("lead", 1),
];

#[derive(Serialize, Deserialize)]
struct Description {
    version: u64,
    rules: String,
    /// The rows, and the CRC-32s of the arrays of [`TAUGHT`] as one by exclusive or. It says nothing
    /// of a file that its user has cut or joined to another.
    checksum: Option<(usize, u32)>,
}

impl Row {
    /// The bytes of the file, whose metadata names the `rules` of the games.
    pub fn to_safetensors(rows: &[Self], rules: &Rules) -> Vec<u8> {
        let columns = Self::columns(rows);
        let tensors = columns.iter().map(|Column { name, shape, numbers }| {
            let (dtype, bytes) = match numbers {
                Numbers::Floats(floats) => (Dtype::F32, bytemuck::cast_slice(floats)),
                Numbers::Integers(integers) => (Dtype::I64, bytemuck::cast_slice(integers)),
            };
            (name.to_string(), dtype, shape.clone(), bytes)
        });
        let taught =
            tensors.clone().filter(|(name, ..)| TAUGHT.iter().any(|(taught, _)| taught == name));
        let checksum =
            Some((rows.len(), taught.fold(0, |all, (.., bytes)| all ^ crc32fast::hash(bytes))));
        ENVELOPE.write(
            &Description { version: FORMAT_VERSION, rules: rules.to_string(), checksum },
            tensors,
        )
    }
}

/// A safetensors file, read a few rows at a time.
pub(crate) struct Reader {
    file: File,
    header_bytes: u64,
}

impl Reader {
    /// Gives nothing for a file that does not start as safetensors do: with the length of some JSON.
    pub fn open(path: &Path) -> Result<Option<Self>, awale_system::Error> {
        let failed = || awale_system::Error::io("read", path);
        let &[a, b, c, d, 0, 0, 0, 0, b'{'] = &drive::read_head(path, 9).map_err(failed())?[..]
        else {
            return Ok(None);
        };
        let file = drive::open(File::options().read(true), path).map_err(failed())?;
        Ok(Some(Self { file, header_bytes: u32::from_le_bytes([a, b, c, d]).into() }))
    }

    /// Gives `take` each row, or says what is wrong.
    pub fn read(mut self, rules: &Rules, mut take: impl FnMut(Sample)) -> Result<(), String> {
        let header = self.bytes(8, self.header_bytes.min(MAX_HEADER_BYTES) as usize)?;
        let header: Metadata = serde_json::from_slice(&header).map_err(damaged)?;
        let description: Description = ENVELOPE.read(&header)?;
        if description.rules.parse() != Ok(*rules) {
            return Err(format!(
                "it was played under `{}`, not `{rules}`",
                awale_env::spec::excerpt(&description.rules)
            ));
        }
        let data = 8 + self.header_bytes;
        if self.file.metadata().map_err(damaged)?.len().checked_sub(data)
            != Some(header.data_len() as u64)
        {
            return Err(damaged("it is not as long as its header says"));
        }
        let rows = header.info("value").and_then(|info| info.shape.first().copied()).unwrap_or(0);
        let mut columns = Vec::new();
        for (name, width) in TAUGHT {
            let shape = &[rows, width][..width.min(2)];
            let info =
                header.info(name).filter(|info| info.dtype == Dtype::F32 && info.shape == shape);
            let info = info
                .ok_or_else(|| damaged(format!("`{name}` must be float32 of shape {shape:?}")))?;
            columns.push((data + info.data_offsets.0 as u64, 4 * width, crc32fast::Hasher::new()));
        }
        for first in (0..rows).step_by(ROWS_AT_ONCE) {
            let (count, mut parts) = (ROWS_AT_ONCE.min(rows - first), Vec::new());
            for (start, row_bytes, checksum) in &mut columns {
                let bytes = self.bytes(*start + (first * *row_bytes) as u64, count * *row_bytes)?;
                checksum.update(&bytes);
                parts.push(Vec::from_iter(
                    bytes.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)),
                ));
            }
            for row in 0..count {
                let fields =
                    std::array::from_fn(|at| &parts[at][row * TAUGHT[at].1..][..TAUGHT[at].1]);
                take(sample(fields, rules).ok_or_else(|| {
                    damaged(format!(
                        "row {} is no position of `{rules}` with its targets",
                        first + row
                    ))
                })?);
            }
        }
        let found = columns.into_iter().fold(0, |all, (.., checksum)| all ^ checksum.finalize());
        match description.checksum {
            Some((its_rows, checksum)) if its_rows == rows && checksum != found => {
                Err(damaged("its checksum does not match its contents"))
            }
            _ => Ok(()),
        }
    }

    fn bytes(&mut self, start: u64, length: usize) -> Result<Vec<u8>, String> {
        let mut bytes = vec![0; length];
        self.file
            .seek(SeekFrom::Start(start))
            .and_then(|_| self.file.read_exact(&mut bytes))
            .map_err(damaged)?;
        Ok(bytes)
    }
}

fn sample(
    [board, legal, policy, value, result, lead]: [&[f32]; 6],
    rules: &Rules,
) -> Option<Sample> {
    let counts: [u8; BOARD_LEN] = std::array::from_fn(|at| board[at] as u8);
    let position =
        Position::from_board(counts, Side::South).filter(|_| counts.map(f32::from) == board)?;
    let moves = Game::from_position(*rules, position).ok()?.legal_moves();
    let mask: [f32; ROW] = std::array::from_fn(|pit| f32::from(moves.bits() >> pit & 1));
    let is_policy = (policy.iter().sum::<f32>() - 1.0).abs() < 0.01
        && policy.iter().zip(mask).all(|(share, most)| (0.0..=1.001 * most).contains(share));
    let is_sound = mask == legal
        && is_policy
        && value[0].abs() <= 1.0
        && lead[0].abs() <= rules.total_seeds().into()
        && [-1.0, 0.0, 1.0].contains(&result[0]);
    let forecast = Forecast { draw: f32::from(result[0] == 0.0), lead: lead[0] };
    is_sound.then(|| {
        Sample::new(position, moves, std::array::from_fn(|pit| policy[pit]), value[0], forecast)
    })
}

fn damaged(cause: impl std::fmt::Display) -> String {
    format!("it is cut short or damaged: {cause}")
}
