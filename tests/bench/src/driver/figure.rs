//! Turns samples into figures, and keeps them so that groups can be run apart.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use bench::sample::Sample;
use serde::{Deserialize, Serialize};

use crate::process::in_checkout;
use crate::rows::{Group, Row};
use crate::side::{Samples, Side};

#[derive(Clone, Copy)]
pub enum Metric {
    CpuPerItem,
    Cpu,
    Wall,
    Memory,
    Requests,
    Successes,
    RequestsPerSuccess,
    /// Leaves out the calls that a rate limit admits at once, which would flatter a short run.
    SuccessRate {
        burst: u32,
    },
}

impl Metric {
    fn label(self) -> &'static str {
        match self {
            Self::CpuPerItem => "CPU each (µs)",
            Self::Cpu => "CPU (s)",
            Self::Wall => "wall (s)",
            Self::Memory => "peak memory (MiB)",
            Self::Requests => "requests",
            Self::Successes => "calls that succeed",
            Self::RequestsPerSuccess => "requests for each success",
            Self::SuccessRate { .. } => "successes a second",
        }
    }

    fn of(self, sample: &Sample) -> f64 {
        let count = sample.count as f64;
        match self {
            Self::CpuPerItem => sample.cpu.as_secs_f64() * 1e6 / count,
            Self::Cpu => sample.cpu.as_secs_f64(),
            Self::Wall => sample.wall.as_secs_f64(),
            Self::Memory => sample.memory_kib as f64 / 1024.0,
            Self::Requests => sample.requests as f64,
            Self::Successes => count,
            Self::RequestsPerSuccess => sample.requests as f64 / count,
            Self::SuccessRate { burst } => (count - f64::from(burst)) / sample.wall.as_secs_f64(),
        }
    }

    fn median(self, samples: &[Sample]) -> f64 {
        let mut values: Vec<_> = samples.iter().map(|sample| self.of(sample)).collect();
        values.sort_by(f64::total_cmp);
        values[(values.len() - 1) / 2].midpoint(values[values.len() / 2])
    }

    /// Above 1 where we do better.
    fn ratio(self, ours: f64, rival: f64) -> f64 {
        match self {
            Self::Successes | Self::SuccessRate { .. } => ours / rival,
            _ => rival / ours,
        }
    }
}

/// One metric of one row.
#[derive(Deserialize, Serialize)]
pub struct Figure {
    pub label: String,
    pub ours: f64,
    pub rival: Option<f64>,
    pub floor: Option<f64>,
    pub ratio: Option<f64>,
}

impl Figure {
    pub fn of_row(row: &Row, samples: &Samples) -> Vec<Self> {
        let figure = |metric: &Metric| {
            let median = |side| samples.get(&side).map(|samples| metric.median(samples));
            let ours = metric.median(&samples[&Side::Ours]);
            let rival = median(Side::Rival);
            let ratio = rival.map(|rival| metric.ratio(ours, rival));
            Self {
                label: format!("{}: {}", row.title, metric.label()),
                ours,
                rival,
                floor: median(Side::Floor),
                ratio: ratio.filter(|ratio| ratio.is_finite()),
            }
        };
        row.metrics.iter().map(figure).collect()
    }
}

/// The figures of one group.
pub struct Section {
    pub group: Group,
    pub figures: Vec<Figure>,
}

impl Section {
    pub fn append(sections: &mut Vec<Self>, group: Group, figures: Vec<Figure>) {
        match sections.iter_mut().find(|section| section.group == group) {
            Some(section) => section.figures.extend(figures),
            None => sections.push(Self { group, figures }),
        }
    }
}

pub fn save(row: &Row, figures: &[Figure]) -> Result<()> {
    fs::create_dir_all(in_checkout(SAVED_FOLDER))?;
    Ok(fs::write(saved_file(row), serde_json::to_string(figures)?)?)
}

pub fn load(row: &Row) -> Result<Vec<Figure>> {
    let text = fs::read_to_string(saved_file(row)).context("it has no saved figures; run it")?;
    Ok(serde_json::from_str(&text)?)
}

const SAVED_FOLDER: &str = "target/bench/figures";

fn saved_file(row: &Row) -> PathBuf {
    in_checkout(SAVED_FOLDER).join(format!("{}.json", row.name.replace('/', "-")))
}
