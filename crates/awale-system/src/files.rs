//! Writing files so that a crash or a mistake loses nothing.

use std::fmt;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::NamedTempFile;

use crate::{Error, drive};

/// A file that is still being written is called `.NAME.XXXXXX.partial`.
const PARTIAL: &str = ".partial";
const RANDOM_CHARACTERS: usize = 6;

/// Replaces the file at `path` with `bytes` in one step: after a crash or a full disk it holds
/// either its old contents or the new ones.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    replace(path, bytes, Flush::Folder)
}

/// What must be on the disk when a write returns.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Flush {
    /// Nothing, for a file that can be written again.
    Nothing,
    /// The new contents, though a power cut may still bring back the old.
    Contents,
    /// The change itself.
    Folder,
}

/// [`write_atomically`], with a say in what it waits for.
pub fn replace(path: &Path, bytes: &[u8], flush: Flush) -> Result<(), Error> {
    put(path, bytes, flush, false).map(drop).map_err(Error::io("write", path))
}

/// [`write_atomically`], but a file that holds anything else is kept aside, for this `reason`.
pub fn write_keeping(
    path: &Path,
    bytes: &[u8],
    reason: &'static str,
) -> Result<Option<KeptAside>, Error> {
    let length = fs::metadata(path).map_or(0, |metadata| metadata.len());
    let is_same =
        || length == bytes.len() as u64 && drive::read(path).is_ok_and(|old| old == bytes);
    let to = put(path, bytes, Flush::Folder, length > 0 && !is_same())
        .map_err(Error::io("write", path))?;
    Ok(to.map(|to| KeptAside { from: path.to_owned(), to, reason }))
}

/// [`write_keeping`] for a file that its writer has had before. Old contents are not kept aside if
/// they are its own, and are left alone if they are `bytes` already.
pub fn rewrite(
    path: &Path,
    bytes: &[u8],
    reason: &'static str,
    is_own: impl FnOnce(&[u8]) -> bool,
) -> Result<Option<KeptAside>, Error> {
    match path.is_file().then(|| drive::read(path)) {
        Some(Ok(old)) if old == bytes => Ok(None),
        Some(Ok(old)) if is_own(&old) => write_atomically(path, bytes).map(|()| None),
        Some(Err(cause)) if drive::is_held(&cause) => Err(Error::io("write", path)(cause)),
        _ => write_keeping(path, bytes, reason),
    }
}

/// Gives the new name of the old file, if it was to `keep` that.
fn put(path: &Path, bytes: &[u8], flush: Flush, keep: bool) -> io::Result<Option<PathBuf>> {
    // Renaming over a device, a pipe or a link would replace it instead of writing to it.
    if fs::metadata(path).is_ok_and(|metadata| !metadata.is_file()) {
        return fs::write(path, bytes).map(|()| None);
    }
    let (real, mut partial) = begin(path)?;
    partial.as_file_mut().write_all(bytes)?;
    if flush >= Flush::Contents {
        drive::flush(partial.as_file())?;
    }
    let spare = keep.then(|| spare_name(if path.is_symlink() { &real } else { path }));
    spare.iter().try_for_each(|spare| drive::rename(&real, spare))?;
    // On Windows, the standard library can replace a file that is being read, and `persist` cannot.
    let mut partial = partial.into_temp_path();
    let put_back = |_: &_| spare.iter().for_each(|spare| drop(fs::rename(spare, &real)));
    drive::rename(&partial, &real).inspect_err(put_back)?;
    partial.disable_cleanup(true);
    if flush == Flush::Folder {
        // Not every system lets a folder be opened.
        let _ = real.parent().map(|folder| File::open(folder)?.sync_all());
    }
    Ok(spare)
}

/// Fails now if a write would fail later for want of a folder or of permission. It clears away what
/// killed writers left: of this file, and of any other beside it that is an hour old.
pub fn prepare(path: &Path) -> io::Result<()> {
    let ends_in_separator = path.to_string_lossy().ends_with(std::path::is_separator);
    let (real, _) = match fs::metadata(path) {
        Ok(metadata) if !metadata.is_dir() && !metadata.is_file() => return Ok(()),
        _ if path.is_dir() || ends_in_separator => return Err(ErrorKind::IsADirectory.into()),
        _ => begin(path)?,
    };
    let age = |file: &Path| fs::metadata(file).ok()?.modified().ok()?.elapsed().ok();
    remove_partials(real.parent().unwrap_or(&real), |file, name| {
        real.ends_with(name) || age(file).is_some_and(|age| age > Duration::from_hours(1))
    });
    Ok(())
}

/// Removes the unfinished files in `folder` that are dead, by their path and the name they were for.
pub fn remove_partials(folder: &Path, is_dead: impl Fn(&Path, &str) -> bool) {
    let is_left = |file: &PathBuf| {
        let name = file.file_name()?.to_str()?.strip_prefix('.')?.strip_suffix(PARTIAL)?;
        let (name, random) = name.rsplit_once('.')?;
        Some(random.len() == RANDOM_CHARACTERS && is_dead(file, name))
    };
    let files = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    // One that cannot go now is left for the next time.
    files.filter(|file| is_left(file) == Some(true)).for_each(|file| drop(fs::remove_file(file)));
}

/// The file that `path` leads to, and the one in which its new contents are gathered.
fn begin(path: &Path) -> io::Result<(PathBuf, NamedTempFile)> {
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let (folder, name) = path.parent().zip(path.file_name()).ok_or(ErrorKind::InvalidFilename)?;
    // Opened here, because tempfile's own files can be read only by their owner.
    let partial = tempfile::Builder::new()
        .prefix(&format!(".{}.", name.display()))
        .rand_bytes(RANDOM_CHARACTERS)
        .suffix(PARTIAL)
        .make_in(folder, |path| File::create_new(path))?;
    Ok((path, partial))
}

/// Opens a file for [`append_whole`], and creates it if need be.
pub fn open_to_append(path: &Path) -> io::Result<File> {
    // Windows cannot cut a file that is open for appending.
    let options = File::options().create(true).write(true).append(cfg!(unix)).clone();
    let mut file = drive::patiently(|| options.open(path))?;
    // A pipe has no end to seek.
    if file.metadata().is_ok_and(|metadata| metadata.is_file()) {
        file.seek(SeekFrom::End(0))?;
    }
    Ok(file)
}

/// Appends all of `bytes` to `file`, or none if the disk fills.
pub fn append_whole(mut file: &File, bytes: &[u8]) -> io::Result<()> {
    let length = file.metadata()?.len();
    // A pipe cannot be cut, and the write's own error is the one to report.
    file.write_all(bytes).inspect_err(|_| drop(file.set_len(length)))
}

/// Something that could not be made again, and is now under another name: the first of
/// `NAME.1.EXT`, `NAME.2.EXT`, ... that was free.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KeptAside {
    /// Where it was.
    pub from: PathBuf,
    /// Where it is now.
    pub to: PathBuf,
    /// Why, in words that follow its name.
    pub reason: &'static str,
}

impl fmt::Display for KeptAside {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}; kept as {}", self.from.display(), self.reason, self.to.display())
    }
}

/// The name under which `path` would be kept aside.
pub fn spare_name(path: &Path) -> PathBuf {
    let numbered = |number: u64| {
        let numbered = path.with_extension(number.to_string());
        numbered.with_added_extension(path.extension().unwrap_or_default())
    };
    (1..).map(numbered).find(|spare| spare.symlink_metadata().is_err()).expect("a free name")
}

/// Claims `folder` for one `user`, such as a sweep, by the lock `file` in it. The claim lasts until
/// the result is dropped or the process dies. On a drive without locks, it keeps nobody out.
pub fn lock(folder: &Path, file: &Path, user: &'static str) -> Result<File, Error> {
    let create = || {
        fs::create_dir_all(file.parent().unwrap_or(folder))?;
        // Windows may refuse to empty a file that is locked.
        drive::open(File::options().create(true).write(true).truncate(false), file)
    };
    let lock = create().map_err(Error::io("write to the folder", folder))?;
    let is_ours = drive::try_lock(&lock).map_err(Error::io("lock", folder))?;
    is_ours.then_some(lock).ok_or_else(|| Error::InUse { folder: folder.to_owned(), user })
}

/// What a user should be told, before long work on `file`, of a drive that cannot lock or flush it.
pub fn drive_warnings(file: &Path) -> Vec<String> {
    // The work itself will say why nothing can be written there.
    let Ok((_, probe)) = begin(file) else { return Vec::new() };
    let probe = probe.as_file();
    let folder = file.parent().filter(|folder| *folder != "").unwrap_or(Path::new(".")).display();
    let trials = [
        ("lock", probe.try_lock().map_err(io::Error::from), "a second process can spoil the work"),
        ("flush", probe.sync_all(), "a power cut can damage what was saved"),
    ];
    let warning = |(action, result, risk): (_, io::Result<()>, _)| {
        let cause = result.err().filter(drive::is_unsupported)?;
        Some(format!("the drive of {folder} cannot {action} files, so {risk} there: {cause}"))
    };
    trials.into_iter().filter_map(warning).collect()
}
