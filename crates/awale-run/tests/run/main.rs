//! The files of a run, and those written beside them.

mod files;
mod metrics;
mod metrics_log;
