//! Runs 64 tasks on one client against a fake that fails one request in five.

use std::error::Error;

/// Usage: `soak [CALLS]`
#[tokio::main]
pub async fn main() -> Result<(), Box<dyn Error>> {
    let calls = std::env::args()
        .nth(1)
        .map_or(Ok(10_000), |calls| calls.parse());
    let report = tests::soak::run(calls.or(Err("usage: soak [CALLS]"))?, 1).await?;
    print!("{report}");
    if !report.is_sound() {
        return Err("a listing, a create or an append went wrong".into());
    }
    Ok(())
}
