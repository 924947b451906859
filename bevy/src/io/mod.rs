//! Reads and writes the store off the frame, as jobs that run one at a time.

#[cfg_attr(all(target_family = "wasm", target_os = "unknown"), path = "host/browser.rs")]
#[cfg_attr(not(all(target_family = "wasm", target_os = "unknown")), path = "host/native.rs")]
mod host;
mod queue;
mod worker;

pub(crate) use host::{CAN_WAIT, OnHide};
pub(crate) use queue::JobQueue;
pub(crate) use worker::{Attached, Done, Job, TIMEOUT, Worker};
