//! What the client does when the server or the network misbehaves.

mod cancellation;
mod creates;
mod errors;
mod outcomes;
mod redirects;
mod retries;
mod retry_after;
mod secrets;
mod sizes;
mod timeouts;
