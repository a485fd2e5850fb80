//! Connections, and everything that can go wrong on one.

mod answer;
mod decision;
mod exchange;
mod fault;
mod rate_limit;
mod request_log;
mod server;
mod state;

pub use answer::ReplyDraft;
pub use fault::Fault;
pub use rate_limit::RateLimit;
pub use request_log::RecordedRequest;
pub(crate) use server::Server;
pub(crate) use state::SharedState;
