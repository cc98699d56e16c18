//! The files of `learner.data`, as samples.

mod records;

use std::path::Path;

use awale_env::random::stream;
use rand::RngExt;

use crate::config::Settings;
use crate::sample::Sample;
use crate::self_play::file;
use crate::{Error, streams};

/// What a run learns from files.
#[derive(Debug, Default)]
pub(crate) struct Data {
    /// All their positions, or as many as fit, each as likely to be among them as another.
    pub samples: Vec<Sample>,
    /// Each file's name, with the checksum of what it teaches.
    pub checksums: Vec<(String, u32)>,
    pub warnings: Vec<String>,
}

impl Data {
    pub fn load(settings: &Settings) -> Result<Self, Error> {
        if settings.games == 0 && settings.data.is_empty() {
            let problem = "`self_play.games` can be 0 only with files in `learner.data`";
            return Err(Error::Config(problem.to_owned()));
        }
        // Self-play's window needs room too.
        let room = if settings.games > 0 { settings.max_samples / 2 } else { settings.max_samples };
        let rng = &mut stream(settings.seed, &[streams::DATA]);
        let mut data = Self::default();
        let mut seen = 0;
        for name in &settings.data {
            let path = Path::new(name);
            let before = seen;
            let mut checksum = crc32fast::Hasher::new();
            let take = |sample: Sample| {
                checksum.update(bytemuck::bytes_of(&sample));
                seen += 1;
                if seen <= room {
                    data.samples.push(sample);
                } else if let Some(old) = data.samples.get_mut(rng.random_range(0..seen) as usize) {
                    *old = sample;
                }
            };
            let refuse = |problem: String| Error::Data { path: path.to_owned(), problem };
            match file::header_length(path)? {
                Some(length) => file::read(path, length, &settings.rules, take).map_err(refuse)?,
                None => data.warnings.extend(records::read(path, &settings.rules, take)?),
            }
            if seen == before {
                return Err(refuse("it holds no move of a game with a result".to_owned()));
            }
            data.checksums.push((name.clone(), checksum.finalize()));
        }
        if seen > room {
            data.warnings.push(format!(
                "`replay.max_samples` leaves room for {room} of the {seen} positions of \
                 `learner.data`, which are drawn at random"
            ));
        }
        Ok(data)
    }

    /// Fails if a file teaches something else than it did when the run took these `checksums`.
    pub fn check_unchanged(&self, checksums: &[(String, u32)]) -> Result<(), Error> {
        let has_changed = |(name, now): &&(String, u32)| {
            checksums.iter().any(|(its, then)| its == name && then != now)
        };
        let problem =
            "it has changed since the run began: restore it, or give the new one another name";
        self.checksums.iter().find(has_changed).map_or(Ok(()), |(name, _)| {
            Err(Error::Data { path: name.into(), problem: problem.to_owned() })
        })
    }
}
