//! Long work runs on a pool of threads while the calling thread waits without the GIL. That thread
//! watches for Ctrl-C and makes the work's calls into Python, so that they see its state.
//!
//! Rayon's global pool is never used: its threads would be missing after a fork.

use std::cell::{Cell, RefCell};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use pyo3::call::PyCallArgs;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::error::{Raised, Result, warn, whole};

const SIGNAL_POLL: Duration = Duration::from_millis(50);
const MAX_THREADS: usize = 1024;

thread_local! {
    /// On a calling thread, its last pool. A call from inside a callback finds none, and starts one.
    static IDLE: Cell<Option<Pool>> = const { Cell::new(None) };
    static CALLER: RefCell<Caller> = const { RefCell::new(Caller(None)) };
}

type Callback = Box<dyn FnOnce(Python<'_>) -> Result<()> + Send>;

enum Message {
    Callback(Callback),
    Done,
}

/// The Python thread that some work was started from. Outside a pool, that is this thread.
#[derive(Clone)]
pub struct Caller(Option<Sender<Message>>);

impl Caller {
    pub fn current() -> Self {
        CALLER.with_borrow(Self::clone)
    }

    /// Runs `callback` there. On a pool its error can be ignored, since [`supervise`] raises that.
    pub fn call<T: Send + 'static>(
        &self,
        callback: impl FnOnce(Python<'_>) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let Some(messages) = &self.0 else { return Python::attach(callback) };
        let (reply, answer) = mpsc::sync_channel(1);
        let callback: Callback =
            Box::new(move |py| callback(py).map(|value| drop(reply.send(value))));
        let _ = messages.send(Message::Callback(callback));
        answer.recv().map_err(Raised::runtime)
    }

    /// Calls a Python function there, and drops its answer.
    pub fn tell<A>(&self, function: &Arc<Py<PyAny>>, arguments: A) -> Result<()>
    where
        A: for<'py> PyCallArgs<'py> + Send + 'static,
    {
        let function = Arc::clone(function);
        self.call(move |py| Ok(function.call1(py, arguments).map(drop)?))
    }

    /// Issues a `UserWarning` there.
    pub fn warn(&self, text: String) {
        let _ = self.call(move |py| warn(py, [text]));
    }
}

struct Pool {
    process: u32,
    /// As asked for: 0 is one for each core.
    threads: usize,
    /// `None` only while being dropped.
    rayon: Option<ThreadPool>,
    sender: Sender<Message>,
    messages: Receiver<Message>,
}

impl Pool {
    fn acquire(threads: usize) -> Result<Self> {
        let process = std::process::id();
        if let Some(idle) = IDLE.take().filter(|c| (c.process, c.threads) == (process, threads)) {
            return Ok(idle);
        }
        let (sender, messages) = mpsc::channel();
        let caller = Caller(Some(sender.clone()));
        let rayon = ThreadPoolBuilder::new()
            .num_threads(threads)
            .start_handler(move |_| CALLER.set(caller.clone()))
            .build()
            .map_err(|error| Raised::runtime(format!("cannot start threads: {error}")))?;
        Ok(Self { process, threads, rayon: Some(rayon), sender, messages })
    }

    fn rayon(&self) -> &ThreadPool {
        self.rayon.as_ref().expect("a pool that is not being dropped")
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        // Its threads stayed in the parent, perhaps holding locks that dropping would wait for.
        if self.process != std::process::id() {
            std::mem::forget(self.rayon.take());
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
    let mut pool = Pool::acquire(threads)?;
    let stop = Arc::new(AtomicBool::new(false));
    let (report, outcome) = mpsc::sync_channel(1);
    let (sender, flag) = (pool.sender.clone(), Arc::clone(&stop));
    pool.rayon().spawn(move || {
        let _ = report.send(catch_unwind(AssertUnwindSafe(|| work(&flag))));
        let _ = sender.send(Message::Done);
    });

    let mut exception = None;
    loop {
        let messages = &mut pool.messages;
        let handled = match py.detach(move || messages.recv_timeout(SIGNAL_POLL)) {
            Ok(Message::Done) => break,
            Ok(Message::Callback(callback)) if exception.is_none() => callback(py),
            _ => Ok(()),
        };
        if let Err(raised) = handled.and_then(|()| Ok(py.check_signals()?)) {
            stop.store(true, Ordering::Relaxed);
            if exception.is_some() {
                // A second Ctrl-C does not wait: the work winds down by itself.
                return Err(raised);
            }
            exception = Some(raised);
        }
    }
    IDLE.set(Some(pool));
    match (exception, outcome.recv()) {
        (Some(exception), _) => Err(exception),
        (None, Ok(Ok(result))) => result,
        (None, _) => Err(Raised::runtime("awale crashed; its message is on standard error")),
    }
}

/// Runs brief `work` with rayon on one thread for each core.
pub fn in_parallel<T: Send>(work: impl FnOnce() -> T + Send) -> Result<T> {
    let pool = Pool::acquire(0)?;
    let result = pool.rayon().install(work);
    IDLE.set(Some(pool));
    Ok(result)
}
