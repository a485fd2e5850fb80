//! Code that the integration tests and the examples share.

#[cfg(doctest)]
mod compile_errors;
pub mod live;
pub mod loopback;
#[cfg(doctest)]
mod manual;
pub mod resident;
pub mod soak;
