//! Ctrl-C as a flag that long commands watch.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

/// The error of a command that was stopped. It holds what to tell the user.
#[derive(Debug)]
pub struct Interrupted(pub String);

impl Interrupted {
    /// What a shell reports for a process that Ctrl-C ended.
    pub const EXIT_CODE: u8 = 130;
}

impl std::fmt::Display for Interrupted {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Interrupted {}

/// From now on, Ctrl-C or a request to terminate sets this flag. A second one ends the process.
pub fn flag() -> Arc<AtomicBool> {
    static FLAG: OnceLock<Arc<AtomicBool>> = OnceLock::new();
    let install = || {
        let flag = Arc::new(AtomicBool::new(false));
        let raised = Arc::clone(&flag);
        let restore_hangup = keep_ignored_hangup();
        // Without a handler the signal simply ends the process, which loses nothing stored.
        let _ = ctrlc::set_handler(move || {
            if raised.swap(true, Ordering::Relaxed) {
                std::process::exit(Interrupted::EXIT_CODE.into());
            }
        });
        restore_hangup();
        flag
    };
    Arc::clone(FLAG.get_or_init(install))
}

/// `nohup` ignores hang-ups so that a run outlives its terminal, and ctrlc takes them over. The
/// function returned gives them back.
fn keep_ignored_hangup() -> impl FnOnce() {
    // SAFETY: ignoring a signal installs no code of ours, and it is sound at any time.
    #[cfg(unix)]
    let ignore = || unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) } == libc::SIG_IGN;
    #[cfg(not(unix))]
    let ignore = || false;
    let was_ignored = ignore();
    move || {
        if was_ignored {
            ignore();
        }
    }
}
