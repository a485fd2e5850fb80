//! Checks the spec, and what the fake only guesses, against a server.
//!
//! The operations go through the generated client. The fake's doubts are mostly about requests that the client refuses
//! to send, so those go out as plain HTTP.

mod inspect;
mod life_cycle;
mod read_doubts;
mod report;
mod scratch;
mod session;
mod write_doubts;

use std::error::Error;

pub use report::Report;
use scratch::ScratchStore;
use session::Session;

/// The server to check, and how to get in.
pub struct Target {
    /// Its base URL.
    pub base_url: String,
    /// An API key.
    pub key: String,
    /// The workspace to act in, for a key that spans several.
    pub workspace: Option<String>,
}

/// What a run may do.
#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    /// It sends only `GET` requests.
    Read,
    /// It also creates one store, changes that, and deletes it.
    Write,
}

/// Runs the checks until they end or `interruption` does, and then deletes the store that they made.
///
/// An error means that the server cannot be reached, or does not take the key. Nothing was changed then.
pub async fn run(
    target: Target,
    access: Access,
    interruption: impl Future<Output = ()>,
) -> Result<Report, Box<dyn Error>> {
    let mut session = Session::new(target, access)?;
    let newest = life_cycle::list_stores(&mut session).await?;
    if access == Access::Read {
        let checks = async {
            read_doubts::of_workspace(&mut session).await;
            if let Some(store) = &newest {
                life_cycle::read(&mut session, store).await;
                read_doubts::of_store(&mut session, store).await;
            }
        };
        tokio::select! { () = checks => {}, () = interruption => {} }
        return Ok(session.report);
    }

    // The create is never cut short, or the store might appear after the search for it.
    let scratch = ScratchStore::create(&mut session).await;
    let checks = async {
        read_doubts::of_workspace(&mut session).await;
        if let Some(store) = &scratch.id {
            life_cycle::write(&mut session, store).await;
        }
    };
    tokio::select! { () = checks => {}, () = interruption => {} }
    scratch.delete(&mut session).await;
    Ok(session.report)
}
