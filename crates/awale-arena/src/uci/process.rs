//! A child process that is spoken to in lines, can never block us, and never outlives us.

use std::io::{self, BufReader, Write};
use std::process::{Command, ExitStatus};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use awale_env::spec;

use super::family::Family;
use super::read_line;

/// Lines read ahead of their use. The child waits beyond that, so a flood takes no memory.
const BUFFERED_LINES: usize = 64;
/// How long a child has to end by itself.
const TIME_TO_EXIT: Duration = Duration::from_millis(250);
/// How long its error output may stay open once it is dead. Only a stray descendant holds it so.
const TIME_TO_FALL_SILENT: Duration = Duration::from_secs(5);

/// macOS cannot make a pipe private at once, so a child that starts just then would inherit it.
static SPAWNING: Mutex<()> = Mutex::new(());

pub struct Process {
    /// The child with all that it starts, as a launcher script would. They end when we do, even if we
    /// are killed, and they are spared the user's Ctrl-C, which would otherwise count as a crash.
    family: Family,
    input: Sender<String>,
    output: Receiver<Vec<u8>>,
    last_complaint: Arc<Mutex<String>>,
}

impl Process {
    pub fn spawn(program: &str, arguments: &[String]) -> io::Result<Self> {
        let _alone = cfg!(target_vendor = "apple").then(|| SPAWNING.lock());
        let (its_stdin, mut stdin) = io::pipe()?;
        let ((stdout, its_stdout), (stderr, its_stderr)) = (io::pipe()?, io::pipe()?);
        let mut command = Command::new(program);
        command.args(arguments).stdin(its_stdin).stdout(its_stdout).stderr(its_stderr);
        let family = Family::spawn(command)?;
        let (mut stdout, mut stderr) = (BufReader::new(stdout), BufReader::new(stderr));
        let (input, to_write) = mpsc::channel::<String>();
        let (read, output) = mpsc::sync_channel(BUFFERED_LINES);
        let process = Self { family, input, output, last_complaint: Arc::default() };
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
        // Its last words may still be on their way, and end when its whole family has.
        self.family.kill();
        wait_until(TIME_TO_FALL_SILENT, || {
            (Arc::strong_count(&self.last_complaint) == 1).then_some(())
        });
        match self.last_complaint.lock().expect("no panic").as_str() {
            "" => fate,
            complaint => format!("{fate} after saying `{complaint}`"),
        }
    }

    fn wait_briefly(&mut self) -> Option<ExitStatus> {
        wait_until(TIME_TO_EXIT, || self.family.status())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.send("quit");
        self.wait_briefly();
        self.family.kill();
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
