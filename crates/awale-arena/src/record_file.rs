//! A file of game records, read a part at a time, so that its size does not matter.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use awale_env::record::{Problem, Reader, Record};
use awale_system::drive;
use awale_system::text::Decoded;

use crate::Error;

const PART_BYTES: usize = 1 << 18;
/// A game that ends nearer than this to the end of a part may go on in the next.
const MARGIN_BYTES: usize = 1 << 16;
const MAX_GAME_BYTES: usize = 64 << 20;

/// The games of a file, one by one. A bad game is an [`Error::Record`], and the next one follows it.
/// Any other error is the last item.
pub struct RecordFile {
    path: PathBuf,
    /// `None` once it has ended.
    source: Option<Decoded<Box<dyn Read + Send>>>,
    /// What has come from the source, and is in no game yet.
    text: String,
    reader: Reader<'static>,
    ready: VecDeque<Result<Record, Error>>,
    is_empty: bool,
    has_lost_letters: bool,
}

impl RecordFile {
    /// Reads `path` as `reader`, which has no text of its own, would. The path `-` is standard input.
    pub fn open(path: &Path, reader: Reader<'static>) -> Result<Self, Error> {
        let open = || drive::open(File::options().read(true), path);
        let source: Box<dyn Read + Send> = match path == Path::new("-") {
            true => Box::new(io::stdin()),
            false => Box::new(open().map_err(awale_system::Error::io("read", path))?),
        };
        Ok(Self {
            path: path.to_owned(),
            source: Some(Decoded::new(source)),
            text: String::new(),
            reader,
            ready: VecDeque::new(),
            is_empty: true,
            has_lost_letters: false,
        })
    }

    /// What a user should be told of the text so far.
    pub fn warning(&self) -> Option<String> {
        let mend = "some letters could not be read; save it as UTF-8 to keep them";
        self.has_lost_letters.then(|| format!("{}: {mend}", self.path.display()))
    }

    fn read_part(&mut self, mut source: Decoded<Box<dyn Read + Send>>) -> io::Result<()> {
        let wanted = PART_BYTES.max(self.text.len()) as u64;
        let goes_on = source.read_into(&mut self.text, wanted)?;
        self.has_lost_letters |= self.text.contains(char::REPLACEMENT_CHARACTER);
        let (mut reader, mut unread) = (self.reader.continued(&self.text), self.text.len());
        while let Some(game) = reader.next() {
            let is_binary = game.as_ref().is_err_and(|error| error.problem == Problem::NotText);
            if goes_on && reader.unread() < MARGIN_BYTES && !is_binary {
                break;
            }
            unread = reader.unread();
            self.reader = reader.continued("");
            self.is_empty = false;
            let bad = |cause| Error::Record { path: self.path.clone(), cause: Box::new(cause) };
            self.ready.push_back(game.map_err(bad));
            if is_binary {
                return Ok(());
            }
        }
        self.text.drain(..self.text.len() - unread);
        if goes_on && unread > MAX_GAME_BYTES {
            let most = format!("a game can have {} MiB at most", MAX_GAME_BYTES >> 20);
            return Err(io::Error::new(ErrorKind::FileTooLarge, most));
        }
        self.source = goes_on.then_some(source);
        Ok(())
    }
}

impl Iterator for RecordFile {
    type Item = Result<Record, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.is_empty() {
            let source = self.source.take()?;
            if let Err(cause) = self.read_part(source) {
                let error = awale_system::Error::io("read", &self.path)(cause);
                self.ready.push_back(Err(error.into()));
            } else if self.is_empty && self.source.is_none() {
                let mend = "it should be OGN, or a list such as FfBe on each line";
                let message = format!("{} holds no games; {mend}", self.path.display());
                return Some(Err(Error::Setup(message)));
            }
        }
        self.ready.pop_front()
    }
}
