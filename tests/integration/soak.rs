//! A short soak run. The `soak` example makes long ones.

use std::error::Error;

use crate::support::Subprocess;

#[tokio::main]
async fn soak_and_check() -> Result<(), Box<dyn Error>> {
    let report = tests::soak::run(2000, 4).await?;
    let tally = &report.tally;
    assert!(report.is_sound(), "{report}");
    assert!(
        (15..=25).contains(&(100 * report.faults / report.requests)),
        "{report}"
    );
    assert!(tally.complete_listings > tally.failed_listings, "{report}");
    assert!(tally.nested_loops > 0, "{report}");
    assert!(tally.failed_creates > 0, "{report}");
    assert!(tally.unknown_appends > 0, "{report}");
    assert!(tally.appends > tally.unknown_appends, "{report}");
    // Only Linux reports memory. Pools and buffers fill during the first half.
    if cfg!(target_os = "linux") {
        assert!(tally.memory.len() >= 10, "{report}");
        let halfway = tally.memory[tally.memory.len() / 2 - 1];
        let end = tally.memory[tally.memory.len() - 1];
        assert!(end.mib < halfway.mib * 1.5, "{report}");
    }
    Ok(())
}

/// In a process of its own, so that the memory of other tests is not counted.
#[test]
fn listings_are_complete_or_fail_and_no_write_is_duplicated() {
    Subprocess::of(soak_and_check).alone().succeeds();
}
