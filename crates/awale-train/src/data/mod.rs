//! The files of `learner.data`, as samples.

mod records;

use std::path::Path;

use awale_env::random::stream;
use rand::RngExt;

use crate::sample::Sample;
use crate::self_play::file;
use crate::{Config, Error, streams};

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
    pub fn load(config: &Config) -> Result<Self, Error> {
        let (settings, mut data) = (&config.settings, Self::default());
        if settings.games == 0 && settings.data.is_empty() {
            return Err(Error::Config(
                "`self_play.games` can be 0 only with files in `learner.data`".to_owned(),
            ));
        }
        // Self-play's window needs room too.
        let room = if settings.games > 0 { settings.max_samples / 2 } else { settings.max_samples };
        let (rng, mut seen) = (&mut stream(settings.seed, &[streams::DATA]), 0);
        for name in &settings.data {
            let (path, before, mut checksum) = (Path::new(name), seen, crc32fast::Hasher::new());
            let take = |sample: Sample| {
                checksum.update(bytemuck::bytes_of(&sample));
                seen += 1;
                if seen <= room {
                    data.samples.push(sample);
                } else if let Some(place) = data.samples.get_mut(rng.random_range(0..seen) as usize)
                {
                    *place = sample;
                }
            };
            let refuse = |problem: String| Error::Data { path: path.to_owned(), problem };
            match file::Reader::open(path)? {
                Some(reader) => reader.read(config.rules(), take).map_err(refuse)?,
                None => data.warnings.extend(records::read(path, config.rules(), take)?),
            }
            if seen == before {
                return Err(refuse("it holds no move of a game with a result".to_owned()));
            }
            data.checksums.push((name.clone(), checksum.finalize()));
        }
        if seen > room {
            data.warnings.push(format!("`replay.max_samples` leaves room for {room} of the {seen} positions of `learner.data`, which are drawn at random"));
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
