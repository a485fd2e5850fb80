//! Decides whether and when to repeat a request. It performs no I/O and reads no clock.

pub mod budget;
pub mod policy;
pub mod retry_after;
pub mod rules;
pub mod throttle;
