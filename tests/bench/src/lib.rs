//! What the benchmark's driver and its contenders share.
//!
//! The driver seeds a local server and starts each contender as a process of its own, with a
//! `Job` as its argument. The contender does the work and prints a `Sample`.
#![cfg(feature = "shared")]

pub mod features;
pub mod job;
pub mod sample;
mod tally;
pub mod workload;
