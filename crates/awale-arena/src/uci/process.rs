//! A child process that is spoken to in lines, can never block us, and never outlives us.

use std::io::{self, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use awale_env::spec;

use super::{on_one_line, read_line};

/// Lines read ahead of their use. The child waits beyond that, so a flood takes no memory.
const BUFFERED_LINES: usize = 64;
/// How long a child has to end by itself.
const TIME_TO_EXIT: Duration = Duration::from_millis(250);
/// How long its error output may stay open once it is dead. Only a stray descendant holds it so.
const TIME_TO_FALL_SILENT: Duration = Duration::from_secs(5);

pub struct Process {
    child: Child,
    watchdog: Option<Child>,
    input: Sender<String>,
    output: Receiver<Vec<u8>>,
    last_complaint: Arc<Mutex<String>>,
}

impl Process {
    pub fn spawn(program: &str, arguments: &[String]) -> io::Result<Self> {
        let mut command = Command::new(program);
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut watchdog = watch(&mut command);
        let mut child = command.spawn().inspect_err(|_| release(&mut watchdog))?;

        let mut stdin = child.stdin.take().expect("a pipe");
        let mut stdout = BufReader::new(child.stdout.take().expect("a pipe"));
        let mut stderr = BufReader::new(child.stderr.take().expect("a pipe"));
        let (input, to_write) = mpsc::channel::<String>();
        let (read, output) = mpsc::sync_channel(BUFFERED_LINES);
        let process = Self { child, watchdog, input, output, last_complaint: Arc::default() };
        let last_complaint = Arc::clone(&process.last_complaint);

        thread::Builder::new()
            .spawn(move || to_write.iter().try_for_each(|line| stdin.write_all(line.as_bytes())))?;
        thread::Builder::new().spawn(move || {
            while let Ok(Some(line)) = read_line(&mut stdout)
                && read.send(line).is_ok()
            {}
        })?;
        thread::Builder::new().spawn(move || {
            while let Ok(Some(line)) = read_line(&mut stderr) {
                let line = String::from_utf8_lossy(&line);
                // An indented line is part of a stack trace, which says less than its heading.
                if !line.starts_with(char::is_whitespace) {
                    *last_complaint.lock().expect("no panic") = spec::excerpt(line.trim());
                }
            }
        })?;
        Ok(process)
    }

    /// Sends a line. If the child is gone, the next read says so.
    pub fn send(&self, line: &str) {
        let _ = self.input.send(format!("{line}\n"));
    }

    pub fn receive(&self, wait: Duration) -> Result<Vec<u8>, RecvTimeoutError> {
        self.output.recv_timeout(wait)
    }

    /// Drops the lines that nobody asked for.
    pub fn discard_pending(&self) {
        self.output.try_iter().take(BUFFERED_LINES).for_each(drop);
    }

    /// What became of a child whose output has ended. It is dead afterwards.
    pub fn obituary(&mut self) -> String {
        let fate = match self.wait_briefly() {
            Some(status) => format!("ended ({status})"),
            None => "closed its output".to_owned(),
        };
        // Its last words may still be on their way, and end when its whole group has.
        self.kill();
        wait_until(TIME_TO_FALL_SILENT, || {
            (Arc::strong_count(&self.last_complaint) == 1).then_some(())
        });
        match self.last_complaint.lock().expect("no panic").as_str() {
            "" => fate,
            complaint => format!("{fate} after saying `{}`", on_one_line(complaint)),
        }
    }

    fn wait_briefly(&mut self) -> Option<std::process::ExitStatus> {
        wait_until(TIME_TO_EXIT, || self.child.try_wait().ok().flatten())
    }

    fn kill(&mut self) {
        release(&mut self.watchdog);
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.send("quit");
        self.wait_briefly();
        self.kill();
    }
}

fn wait_until<T>(patience: Duration, mut ready: impl FnMut() -> Option<T>) -> Option<T> {
    let start = Instant::now();
    loop {
        match ready() {
            None if start.elapsed() < patience => thread::sleep(Duration::from_millis(2)),
            result => return result,
        }
    }
}

/// Puts `command` in a new process group, led by a shell that kills that group when its input ends.
///
/// The input ends however we do, even by SIGKILL, and the group takes in whatever a launcher script
/// starts. Outside our own group, the child is also spared the user's Ctrl-C, which would
/// otherwise count as its crash.
#[cfg(unix)]
fn watch(command: &mut Command) -> Option<Child> {
    use std::os::unix::process::CommandExt;

    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", "read line; kill -s KILL 0"]).process_group(0);
    let watchdog = shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn();
    command.process_group(watchdog.as_ref().map_or(0, |watchdog| watchdog.id() as i32));
    watchdog.ok()
}

#[cfg(not(unix))]
fn watch(_: &mut Command) -> Option<Child> {
    None
}

fn release(watchdog: &mut Option<Child>) {
    // Waiting closes its input first.
    let _ = watchdog.take().map(|mut watchdog| watchdog.wait());
}
