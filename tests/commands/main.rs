//! The commands, run as programs, and the storage that they write through.

mod checking;
mod exact_answer;
mod lessons;
mod optimizing;
mod overwriting;
mod pictures;
#[cfg(unix)]
#[path = "../support/pty.rs"]
mod pty;
mod queries;
mod records;
mod recovery_store;
mod round_trip;
mod saving;
mod signals;
#[path = "../solutions/mod.rs"]
mod solutions;
mod suite;
#[path = "../support/mod.rs"]
mod support;
