//! Long work runs on a crew of threads while the calling thread waits without the GIL. That thread
//! watches for Ctrl-C and makes the work's calls into Python, so that they see its state.
//!
//! Rayon's global pool is never used: its threads would be missing after a fork.

use std::cell::{Cell, OnceCell};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::error::{Raised, Result, whole};

const SIGNAL_POLL: Duration = Duration::from_millis(50);
const MAX_THREADS: usize = 1024;

thread_local! {
    /// On a calling thread, its last crew. A call from inside a callback finds none, and hires one.
    static IDLE: Cell<Option<Crew>> = const { Cell::new(None) };
    /// On a crew's thread, the way to its caller.
    static CALLER: OnceCell<Caller> = const { OnceCell::new() };
}

type Errand = Box<dyn FnOnce(Python<'_>) -> PyResult<()> + Send>;

enum Message {
    Errand(Errand),
    Done,
}

/// The Python thread that some work was started from.
#[derive(Clone)]
pub struct Caller(Sender<Message>);

impl Caller {
    pub fn current() -> Self {
        CALLER.with(|caller| caller.get().cloned()).expect("a thread of a crew")
    }

    /// Runs `errand` there. Gives `None` once Python has raised, which also raises the stop flag.
    pub fn call<T: Send + 'static>(
        &self,
        errand: impl FnOnce(Python<'_>) -> PyResult<T> + Send + 'static,
    ) -> Option<T> {
        let (reply, answer) = mpsc::sync_channel(1);
        let errand: Errand = Box::new(move |py| errand(py).map(|value| drop(reply.send(value))));
        self.0.send(Message::Errand(errand)).ok()?;
        answer.recv().ok()
    }
}

struct Crew {
    process: u32,
    /// As asked for: 0 is one for each core.
    threads: usize,
    /// `None` only while being dropped.
    pool: Option<ThreadPool>,
    caller: Caller,
    messages: Receiver<Message>,
}

impl Crew {
    fn hire(threads: usize) -> Result<Self> {
        let process = std::process::id();
        if let Some(idle) = IDLE.take().filter(|c| (c.process, c.threads) == (process, threads)) {
            return Ok(idle);
        }
        let (sender, messages) = mpsc::channel();
        let (caller, theirs) = (Caller(sender.clone()), Caller(sender));
        let pool = ThreadPoolBuilder::new()
            .num_threads(threads)
            .start_handler(move |_| drop(CALLER.with(|caller| caller.set(theirs.clone()))))
            .build()
            .map_err(|error| Raised::runtime(format!("cannot start threads: {error}")))?;
        Ok(Self { process, threads, pool: Some(pool), caller, messages })
    }

    fn pool(&self) -> &ThreadPool {
        self.pool.as_ref().expect("a crew that is not being dropped")
    }
}

impl Drop for Crew {
    fn drop(&mut self) {
        // Its threads stayed in the parent, perhaps holding locks that dropping would wait for.
        if self.process != std::process::id() {
            std::mem::forget(self.pool.take());
        }
    }
}

/// Runs `work` on so many threads, or on one for each core. An exception from a signal or from a
/// callback raises the flag that `work` gets, and is raised here once `work` has returned.
pub fn supervise<T: Send + 'static>(
    py: Python<'_>,
    threads: Option<i128>,
    work: impl FnOnce(&Arc<AtomicBool>) -> Result<T> + Send + 'static,
) -> Result<T> {
    let threads = threads.map_or(Ok(0), |threads| whole("threads", threads, 1..=MAX_THREADS))?;
    let (mut crew, stop) = (Crew::hire(threads)?, Arc::new(AtomicBool::new(false)));
    let (report, outcome) = mpsc::sync_channel(1);
    let (caller, flag) = (crew.caller.clone(), Arc::clone(&stop));
    crew.pool().spawn(move || {
        let _ = report.send(catch_unwind(AssertUnwindSafe(|| work(&flag))));
        let _ = caller.0.send(Message::Done);
    });

    let mut exception = None;
    loop {
        let messages = &mut crew.messages;
        let attended = match py.detach(move || messages.recv_timeout(SIGNAL_POLL)) {
            Ok(Message::Done) => break,
            Ok(Message::Errand(errand)) if exception.is_none() => errand(py),
            _ => Ok(()),
        };
        if let Err(raised) = attended.and_then(|()| py.check_signals()) {
            stop.store(true, Ordering::Relaxed);
            if exception.is_some() {
                // A second Ctrl-C does not wait: the work winds down by itself.
                return Err(raised.into());
            }
            exception = Some(raised);
        }
    }
    IDLE.set(Some(crew));
    match (exception, outcome.recv()) {
        (Some(exception), _) => Err(exception.into()),
        (None, Ok(Ok(result))) => result,
        (None, _) => Err(Raised::runtime("awale crashed; its message is on standard error")),
    }
}

/// Runs brief `work` with rayon on one thread for each core.
pub fn in_parallel<T: Send>(work: impl FnOnce() -> T + Send) -> Result<T> {
    let crew = Crew::hire(0)?;
    let result = crew.pool().install(work);
    IDLE.set(Some(crew));
    Ok(result)
}
