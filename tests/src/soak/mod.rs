//! Many tasks share one client against a fake that fails one request in five.
//!
//! A seed fixes each task's choices and the series of faults, but not how the two interleave.

mod appends;
mod report;
mod tenants;
mod workload;

use std::error::Error;
use std::sync::Arc;
use std::time::Duration;

use anthropic_memory_stores_fake::Fake;
use fastrand::Rng;
use futures_util::future::try_join_all;
use tokio::time::error::Elapsed;
use tokio::time::timeout;

use crate::loopback::builder_for;
pub use report::{MemorySample, Report, Tally};
use workload::Workload;

const TASKS: usize = 64;
const FAULT_RATE: f64 = 0.2;
const MEMORY_SAMPLES: usize = 10;

/// A step that takes this long is hanging.
const PATIENCE: Duration = Duration::from_secs(300);

/// Runs until `calls` calls have started. A whole listing counts as one.
pub async fn run(calls: usize, seed: u64) -> Result<Report, Box<dyn Error>> {
    let fake = Fake::start()?;
    fake.record_requests(false);
    fake.fail_randomly(seed, FAULT_RATE);
    let client = builder_for(fake.url()).build()?;
    let workload = Arc::new(Workload::new(fake, client, calls.div_ceil(MEMORY_SAMPLES)));

    let mut seeds = Rng::with_seed(seed);
    let tasks = (0..TASKS).map(|_| {
        let (workload, mut random) = (workload.clone(), seeds.fork());
        tokio::spawn(async move {
            while workload.tally().calls < calls {
                timeout(PATIENCE, workload.step(&mut random)).await?;
            }
            Ok::<_, Elapsed>(())
        })
    });
    for outcome in try_join_all(tasks).await? {
        outcome?;
    }
    Ok(workload.report())
}
