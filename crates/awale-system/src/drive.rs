//! Files that another program holds, and drives that cannot lock or flush.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{self, ErrorKind, Read};
use std::path::Path;
use std::time::Duration;

use backon::{BlockingRetryable, ConstantBuilder};

/// A held file is waited for two seconds. A virus scanner or a sync client lets go well within that.
const PATIENCE: ConstantBuilder =
    ConstantBuilder::new().with_delay(Duration::from_millis(20)).with_max_times(100);

/// `ERROR_SHARING_VIOLATION`, `ERROR_LOCK_VIOLATION` and `ERROR_USER_MAPPED_FILE`.
const HELD_ON_WINDOWS: [i32; 3] = [32, 33, 1224];

#[cfg(unix)]
const UNSUPPORTED: &[i32] = &[libc::ENOTSUP, libc::ENOLCK, libc::EINVAL, libc::ENOTTY];
/// `ERROR_INVALID_FUNCTION` and `ERROR_NOT_SUPPORTED`.
#[cfg(not(unix))]
const UNSUPPORTED: &[i32] = &[1, 50];

/// Whether the cause is that another program has the file open.
fn is_busy(error: &io::Error) -> bool {
    error.kind() == ErrorKind::ResourceBusy
        || cfg!(windows) && error.raw_os_error().is_some_and(|code| HELD_ON_WINDOWS.contains(&code))
}

/// Whether that may be the cause. Windows refuses to replace such a file as it would for want of
/// permission, and its drives say the same to other systems.
pub fn is_held(error: &io::Error) -> bool {
    is_busy(error) || error.kind() == ErrorKind::PermissionDenied
}

pub(crate) fn is_unsupported(error: &io::Error) -> bool {
    error.kind() == ErrorKind::Unsupported
        || error.raw_os_error().is_some_and(|code| UNSUPPORTED.contains(&code))
}

/// Repeats `attempt` for a moment while its file is held.
pub(crate) fn patiently<T>(attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    retry(is_held, attempt)
}

/// Opens a file, and waits a moment if it is busy. A want of permission is reported at once.
pub fn open(options: &OpenOptions, path: &Path) -> io::Result<File> {
    retry(is_busy, || options.open(path))
}

/// [`fs::read`], which waits a moment for a file that is busy.
pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    retry(is_busy, || fs::read(path))
}

/// The same as [`read`], for no more than the first `max_bytes`.
pub fn read_head(path: &Path, max_bytes: u64) -> io::Result<Vec<u8>> {
    let mut head = Vec::new();
    open(File::options().read(true), path)?.take(max_bytes).read_to_end(&mut head)?;
    Ok(head)
}

fn retry<T>(
    may_pass: fn(&io::Error) -> bool,
    attempt: impl FnMut() -> io::Result<T>,
) -> io::Result<T> {
    attempt.retry(PATIENCE).when(may_pass).call().map_err(|error| {
        if !(cfg!(windows) && may_pass(&error)) {
            return error;
        }
        // The words of Windows, "Access is denied", send a user to look at the permissions.
        io::Error::new(ErrorKind::ResourceBusy, format!("{error}; is it open in another program?"))
    })
}

/// Fails at once if another program keeps the file from being written or replaced.
pub fn check_free(path: &Path) -> io::Result<()> {
    let mut options = File::options();
    options.append(true);
    #[cfg(windows)]
    {
        const GENERIC_WRITE_AND_DELETE: u32 = 0x4001_0000;
        std::os::windows::fs::OpenOptionsExt::access_mode(&mut options, GENERIC_WRITE_AND_DELETE);
    }
    match options.open(path) {
        Err(error) if is_held(&error) => Err(error),
        _ => Ok(()),
    }
}

/// [`fs::rename`], which waits a moment for a file that another program holds.
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    patiently(|| fs::rename(from, to))
}

/// Waits until the file is on the disk, if its drive can tell.
pub fn flush(file: &File) -> io::Result<()> {
    file.sync_all().or_else(unless_unsupported)
}

/// Locks the file until it is closed, if its drive has locks. Gives `false` if it is locked already.
pub fn try_lock(file: &File) -> io::Result<bool> {
    match file.try_lock() {
        Ok(()) => Ok(true),
        Err(TryLockError::WouldBlock) => Ok(false),
        Err(TryLockError::Error(error)) => unless_unsupported(error).map(|()| true),
    }
}

fn unless_unsupported(error: io::Error) -> io::Result<()> {
    if is_unsupported(&error) { Ok(()) } else { Err(error) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_held_file_is_tried_again() {
        for (kind, attempts) in [(ErrorKind::ResourceBusy, 3), (ErrorKind::StorageFull, 1)] {
            let mut made = 0;
            let result = patiently(|| {
                made += 1;
                if made < 3 { Err(kind.into()) } else { Ok(()) }
            });
            assert_eq!((made, result.is_ok()), (attempts, attempts == 3));
        }
    }

    #[test]
    fn a_failing_disk_is_not_taken_for_one_that_cannot_flush() {
        assert!(unless_unsupported(io::Error::from_raw_os_error(UNSUPPORTED[0])).is_ok());
        // EIO on Unix, and a denial of access on Windows.
        assert!(unless_unsupported(io::Error::from_raw_os_error(5)).is_err());
    }
}
