//! The sides of a row, and the order in which they take turns.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use bench::sample::Sample;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Side {
    Ours,
    /// What the row compares us with.
    Rival,
    /// The same requests with nothing decoded.
    Floor,
}

pub type Samples = BTreeMap<Side, Vec<Sample>>;

/// Each round starts with another side, so that drift and warm caches favour none.
pub fn interleave(
    sides: &[Side],
    runs: u16,
    mut run: impl FnMut(Side) -> Result<Sample>,
) -> Result<Samples> {
    let mut samples = Samples::new();
    let mut order = sides.to_vec();
    for _ in 0..runs {
        for &side in &order {
            let sample = run(side).with_context(|| format!("on the side {side:?}"))?;
            samples.entry(side).or_default().push(sample);
        }
        order.rotate_left(1);
    }
    Ok(samples)
}
