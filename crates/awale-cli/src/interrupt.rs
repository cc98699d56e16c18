//! Ctrl-C as a flag that long commands watch.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

/// The error of a command that was stopped. It holds what to tell the user.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Interrupted(pub String);

/// What a shell reports for a process that Ctrl-C ended.
pub const EXIT_CODE: u8 = 130;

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
                std::process::exit(EXIT_CODE.into());
            }
        });
        restore_hangup();
        flag
    };
    Arc::clone(FLAG.get_or_init(install))
}

/// [`flag`], as the answer of an observer.
pub fn watch() -> impl Fn() -> ControlFlow<()> {
    let stop = flag();
    move || match stop.load(Ordering::Relaxed) {
        true => ControlFlow::Break(()),
        false => ControlFlow::Continue(()),
    }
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
