//! The file of `awale self-play`: safetensors, with an array for each of [`Row::columns`].

use std::fs::File;
use std::io::{BufReader, Read, Seek, SeekFrom};
use std::path::Path;

use awale_env::{BOARD_LEN, Game, Position, ROW, Rules, Side, spec};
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
/// The arrays that a learner reads.
const TAUGHT: [&str; 6] = ["board", "legal", "policy", "value", "result", "lead"];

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
        let taught = tensors.clone().filter(|(name, ..)| TAUGHT.contains(&name.as_str()));
        let checksum = taught.fold(0, |all, (.., bytes)| all ^ crc32fast::hash(bytes));
        let checksum = Some((rows.len(), checksum));
        let description =
            Description { version: FORMAT_VERSION, rules: rules.to_string(), checksum };
        ENVELOPE.write(&description, tensors)
    }
}

/// The length of the JSON that safetensors start with; nothing for any other file.
pub(crate) fn header_length(path: &Path) -> Result<Option<u64>, awale_system::Error> {
    let head = drive::read_head(path, 9).map_err(awale_system::Error::io("read", path))?;
    let &[a, b, c, d, 0, 0, 0, 0, b'{'] = &head[..] else { return Ok(None) };
    Ok(Some(u32::from_le_bytes([a, b, c, d]).into()))
}

/// Gives `take` each row of a file whose header has this `length`, or says what is wrong.
pub(crate) fn read(
    path: &Path,
    length: u64,
    rules: &Rules,
    mut take: impl FnMut(Sample),
) -> Result<(), String> {
    let header = reader_at(path, 8)?.take(length.min(MAX_HEADER_BYTES));
    let header: Metadata = serde_json::from_reader(header).map_err(damaged)?;
    let description: Description = ENVELOPE.read(&header)?;
    if description.rules.parse() != Ok(*rules) {
        let its = spec::excerpt(&description.rules);
        return Err(format!("it was played under `{its}`, not `{rules}`"));
    }
    let data = 8 + length;
    if path.metadata().map_err(damaged)?.len().checked_sub(data) != Some(header.data_len() as u64) {
        return Err(damaged("it is not as long as its header says"));
    }
    let rows = header.info("value").and_then(|info| info.shape.first().copied()).unwrap_or(0);
    let open = |name: &str, shape: &[usize]| {
        let info = header.info(name).filter(|info| info.dtype == Dtype::F32 && info.shape == shape);
        let info =
            info.ok_or_else(|| damaged(format!("`{name}` must be float32 of shape {shape:?}")))?;
        Ok::<_, String>(Array(
            reader_at(path, data + info.data_offsets.0 as u64)?,
            crc32fast::Hasher::new(),
        ))
    };
    let mut arrays = [
        open("board", &[rows, BOARD_LEN])?,
        open("legal", &[rows, ROW])?,
        open("policy", &[rows, ROW])?,
        open("value", &[rows])?,
        open("result", &[rows])?,
        open("lead", &[rows])?,
    ];
    for row in 0..rows {
        let unsound = || damaged(format!("row {row} is no position of `{rules}` with its targets"));
        take(next_sample(&mut arrays, rules).ok_or_else(unsound)?);
    }
    let found = arrays.into_iter().fold(0, |all, Array(_, checksum)| all ^ checksum.finalize());
    match description.checksum {
        Some((its_rows, checksum)) if its_rows == rows && checksum != found => {
            Err(damaged("its checksum does not match its contents"))
        }
        _ => Ok(()),
    }
}

fn reader_at(path: &Path, start: u64) -> Result<BufReader<File>, String> {
    let mut file = drive::open(File::options().read(true), path).map_err(damaged)?;
    file.seek(SeekFrom::Start(start)).map_err(damaged)?;
    Ok(BufReader::new(file))
}

/// An array that is read a row at a time, and the checksum of those so far.
struct Array(BufReader<File>, crc32fast::Hasher);

impl Array {
    fn next_row<const N: usize>(&mut self) -> Option<[f32; N]> {
        let mut row = [[0; 4]; N];
        self.0.read_exact(row.as_flattened_mut()).ok()?;
        self.1.update(row.as_flattened());
        Some(row.map(f32::from_le_bytes))
    }
}

fn next_sample(arrays: &mut [Array; 6], rules: &Rules) -> Option<Sample> {
    let [board, legal, policy, value, result, lead] = arrays;
    let (board, legal, policy) = (board.next_row()?, legal.next_row()?, policy.next_row()?);
    let ([value], [result], [lead]) = (value.next_row()?, result.next_row()?, lead.next_row()?);
    let counts = board.map(|count| count as u8);
    let position = Position::from_board(counts, Side::South)?;
    let moves = Game::from_position(*rules, position).ok()?.legal_moves();
    let is_sound = counts.map(f32::from) == board
        && moves.mask() == legal
        && (policy.iter().sum::<f32>() - 1.0).abs() < 0.01
        && policy.iter().zip(legal).all(|(share, most)| (0.0..=1.001 * most).contains(share))
        && value.abs() <= 1.0
        && lead.abs() <= rules.total_seeds().into()
        && [-1.0, 0.0, 1.0].contains(&result);
    let forecast = Forecast { draw: f32::from(result == 0.0), lead };
    is_sound.then(|| Sample::new(position, moves, policy, value, forecast))
}

fn damaged(cause: impl std::fmt::Display) -> String {
    format!("it is cut short or damaged: {cause}")
}
