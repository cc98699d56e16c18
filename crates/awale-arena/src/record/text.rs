//! A file's text, in whichever encoding an editor saved it.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use crate::Error;

const MAX_BYTES: u64 = 1 << 30;
/// The start of a file, which tells whether the rest is worth reading.
const HEAD_BYTES: u64 = 4096;

/// Reads a file of up to 1 GiB in UTF-8, UTF-16 or Latin-1. The path `-` is standard input.
pub fn read_text(path: &Path) -> Result<String, Error> {
    let read = || {
        if path == Path::new("-") {
            return decode(io::stdin());
        }
        let file = File::open(path)?;
        if file.metadata()?.len() > MAX_BYTES { Err(too_large()) } else { decode(file) }
    };
    read().map_err(|error| Error::Record(format!("cannot read {}: {error}", path.display())))
}

fn too_large() -> io::Error {
    io::Error::other("it is larger than 1 GiB; split it")
}

fn decode(source: impl Read) -> io::Result<String> {
    let (mut source, mut bytes) = (source.take(MAX_BYTES + 1), Vec::new());
    source.by_ref().take(HEAD_BYTES).read_to_end(&mut bytes)?;
    if to_text(bytes.clone()).contains('\0') {
        return Err(io::Error::other(
            "it is not text; records are OGN or lists of moves, in UTF-8",
        ));
    }
    source.read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_BYTES { Err(too_large()) } else { Ok(to_text(bytes)) }
}

fn to_text(bytes: Vec<u8>) -> String {
    let from_utf16 = |unit: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(&bytes.as_chunks().0.iter().copied().map(unit).collect::<Vec<_>>())
    };
    match bytes[..] {
        [0xFF, 0xFE, ..] | [1..=0x7F, 0, ..] => from_utf16(u16::from_le_bytes),
        [0xFE, 0xFF, ..] | [0, 1..=0x7F, ..] => from_utf16(u16::from_be_bytes),
        [0xEF, 0xBB, 0xBF, ..] => String::from_utf8_lossy(&bytes).into_owned(),
        _ => String::from_utf8(bytes)
            .unwrap_or_else(|latin1| latin1.as_bytes().iter().copied().map(char::from).collect()),
    }
}
