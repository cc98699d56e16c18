//! Bytes as text, and rows as CSV. Text is UTF-8, or UTF-16 after its byte order mark. A byte that is
//! neither, such as an accent from an old editor, becomes U+FFFD.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::Path;

use crate::{Error, drive};

/// The text of a file of at most `max_bytes`, which are whole MiB.
pub fn read(path: &Path, max_bytes: u64) -> Result<String, Error> {
    let read = |file: File| {
        let mut text = String::new();
        let is_small = file.metadata()?.len() <= max_bytes;
        let is_whole = is_small && !Decoded::new(file).read_into(&mut text, max_bytes + 1)?;
        let too_large = format!("it is larger than {} MiB", max_bytes >> 20);
        is_whole.then_some(text).ok_or_else(|| io::Error::new(ErrorKind::FileTooLarge, too_large))
    };
    drive::open(File::options().read(true), path).and_then(read).map_err(Error::io("read", path))
}

/// The text of a stream, a part at a time.
pub struct Decoded<R>(R, encoding_rs::Decoder);

impl<R: Read> Decoded<R> {
    /// Nothing is read yet.
    pub fn new(source: R) -> Self {
        Self(source, encoding_rs::UTF_8.new_decoder())
    }

    /// Adds the next `bytes` to `text`, and says whether more may follow. If not, do not call it again.
    pub fn read_into(&mut self, text: &mut String, bytes: u64) -> io::Result<bool> {
        let mut part = Vec::new();
        let is_last = (self.0.by_ref().take(bytes).read_to_end(&mut part)? as u64) < bytes;
        text.reserve(self.1.max_utf8_buffer_length(part.len()).unwrap_or_default());
        let _ = self.1.decode_to_string(&part, text, is_last);
        Ok(!is_last)
    }
}

/// These rows as CSV, in which a spreadsheet takes no cell for a formula.
///
/// # Panics
///
/// If the rows differ in length.
pub fn csv_bytes(rows: impl IntoIterator<Item = Vec<String>>) -> Vec<u8> {
    let inert = |cell: String| {
        let runs =
            cell.trim_start().starts_with(['=', '+', '-', '@']) && cell.parse::<f64>().is_err();
        if runs { format!("'{cell}") } else { cell }
    };
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in rows {
        writer.write_record(row.into_iter().map(inert)).expect("rows of one length");
    }
    writer.into_inner().expect("memory takes every write")
}
