//! What one run cost, and how that is measured. The memory figures need Linux.

use std::fs;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;
use serde::{Deserialize, Serialize};

/// The outcome of one run.
#[derive(Clone, Copy, Default, Deserialize, Serialize)]
pub struct Sample {
    /// User and system time of all threads.
    pub cpu: Duration,
    /// Elapsed time.
    pub wall: Duration,
    /// Peak resident memory.
    pub memory_kib: u64,
    /// How many items came back, or how many calls succeeded.
    pub count: u64,
    /// A hash of those items that does not depend on their order.
    pub checksum: u64,
    /// How many requests the server saw. The driver fills this in.
    pub requests: usize,
}

impl Sample {
    /// Measures `work` in this process. Memory is the growth of heap and stacks over their size
    /// at the start.
    pub fn of_work(work: impl FnOnce() -> Result<()>) -> Result<Self> {
        fs::write("/proc/self/clear_refs", "5").context("cannot reset the peak of memory")?;
        let data_before = memory_kib("RssAnon:")?;
        let (cpu_before, start) = (cpu(UsageWho::RUSAGE_SELF)?, Instant::now());
        work()?;
        let (wall, cpu) = (start.elapsed(), cpu(UsageWho::RUSAGE_SELF)? - cpu_before);
        let code = memory_kib("RssFile:")?;
        let memory_kib = memory_kib("VmHWM:")?.saturating_sub(code + data_before);
        Ok(Self {
            cpu,
            wall,
            memory_kib,
            ..Self::default()
        })
    }

    /// Measures every child that has ended, with its descendants. Memory is that of the largest.
    pub fn of_children(wall: Duration) -> Result<Self> {
        let memory_kib = getrusage(UsageWho::RUSAGE_CHILDREN)?.max_rss().try_into()?;
        Ok(Self {
            cpu: cpu(UsageWho::RUSAGE_CHILDREN)?,
            wall,
            memory_kib,
            ..Self::default()
        })
    }

    /// Hands the sample to the driver.
    pub fn print(&self) -> Result<()> {
        println!("{}", serde_json::to_string(self)?);
        Ok(())
    }
}

fn cpu(who: UsageWho) -> Result<Duration> {
    let usage = getrusage(who)?;
    let total = usage.user_time() + usage.system_time();
    Ok(Duration::from_micros(total.num_microseconds().try_into()?))
}

// getrusage will not do here: a new process inherits its parent's peak.
fn memory_kib(field: &str) -> Result<u64> {
    let status = fs::read_to_string("/proc/self/status")?;
    let mut words = status.split_whitespace().skip_while(|word| *word != field);
    Ok(words
        .nth(1)
        .with_context(|| format!("the kernel does not report {field}"))?
        .parse()?)
}
