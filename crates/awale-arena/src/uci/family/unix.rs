//! A process group, led by a shell that kills it however we end.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::{self, Child, Command, ExitStatus, Stdio};

use nix::sys::signal::{Signal, killpg};
use nix::unistd::Pid;

/// Its input ends when we do, unless a fork of ours holds that open, so it also looks for us each second.
const WATCHDOG: &str =
    "(while kill -0 $PPID; do sleep 1; done; kill -s KILL 0) & read line; kill -s KILL 0";

pub struct Family {
    head: Child,
    watchdog: Option<Child>,
    /// Our own process, which a fork of it is not.
    parent: u32,
}

impl Family {
    pub fn spawn(mut command: Command) -> io::Result<Self> {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", WATCHDOG]).process_group(0);
        shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        let mut watchdog = shell.spawn().ok();
        command.process_group(watchdog.as_ref().map_or(0, |watchdog| watchdog.id() as i32));
        let head = command.spawn().inspect_err(|_| kill_group(&mut watchdog))?;
        Ok(Self { head, watchdog, parent: process::id() })
    }

    /// How the first process ended, if it has.
    pub fn status(&mut self) -> Option<ExitStatus> {
        self.head.try_wait().ok()?
    }

    pub fn kill(&mut self) {
        if self.parent == process::id() {
            kill_group(&mut self.watchdog);
            let _ = self.head.kill();
            let _ = self.head.wait();
        }
    }
}

/// Closing the watchdog's input would not do: a fork may hold that open too, and the whole group is
/// stopped if one of it reads the terminal, as `ssh` does for a password.
fn kill_group(watchdog: &mut Option<Child>) {
    if let Some(mut watchdog) = watchdog.take() {
        let _ = killpg(Pid::from_raw(watchdog.id() as i32), Signal::SIGKILL);
        let _ = watchdog.wait();
    }
}
