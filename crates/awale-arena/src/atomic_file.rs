use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// Replaces the file at `path` with `bytes` in one step: after a crash or a full disk it holds
/// either its old contents or the new ones.
///
/// A killed process can leave `.NAME.PID.partial` beside it.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // Renaming over a device, a pipe or a link would replace it instead of writing to it.
    if fs::metadata(path).is_ok_and(|metadata| !metadata.is_file()) {
        return fs::write(path, bytes);
    }
    let (path, partial) = resolve(path)?;
    let write = || {
        let mut file = File::create(&partial)?;
        file.write_all(bytes)?;
        file.sync_all()?;
        fs::rename(&partial, &path)
    };
    write().inspect_err(|_| drop(fs::remove_file(&partial)))?;

    // This makes the rename outlast a power cut. Not every system lets a folder be opened.
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    let _ = File::open(folder.unwrap_or(Path::new("."))).and_then(|folder| folder.sync_all());
    Ok(())
}

/// Fails now if [`write_atomically`] would fail later for want of a folder or of permission.
/// It leaves nothing behind.
pub fn check_writable(path: &Path) -> io::Result<()> {
    let ends_in_separator = path.to_string_lossy().ends_with(std::path::is_separator);
    match fs::metadata(path) {
        Ok(metadata) if metadata.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
        Ok(metadata) if !metadata.is_file() => Ok(()),
        _ if ends_in_separator => Err(io::ErrorKind::IsADirectory.into()),
        _ => {
            let (_, partial) = resolve(path)?;
            File::create(&partial)?;
            fs::remove_file(&partial)
        }
    }
}

/// The file that `path` leads to, and the one in which its new contents are gathered.
fn resolve(path: &Path) -> io::Result<(PathBuf, PathBuf)> {
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let name = path.file_name().ok_or(io::ErrorKind::InvalidFilename)?;
    let partial =
        path.with_file_name(format!(".{}.{}.partial", name.display(), std::process::id()));
    Ok((path, partial))
}
